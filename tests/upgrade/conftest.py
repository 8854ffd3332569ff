import psycopg
import pytest

from duebook.local.auth import schema
from duebook.local.postgres import AUTH_ROLE


@pytest.fixture(scope="session")
def new_project(postgres):
    """Gives the admin URL of a database as a new Supabase project has it."""

    def make():
        url = postgres.new_database()
        with psycopg.connect(postgres.as_role(url, AUTH_ROLE)) as auth:
            schema.install(auth)
        return url

    return make
