import psycopg
import pytest

from duebook.local.auth import schema
from duebook.local.postgres import AUTH_ROLE
from tests.upgrade import last_release


@pytest.fixture(scope="session")
def new_project(postgres):
    """Gives the admin URL of a database as a new Supabase project has it."""

    def make():
        url = postgres.new_database()
        with psycopg.connect(postgres.as_role(url, AUTH_ROLE)) as auth:
            schema.install(auth)
        return url

    return make


@pytest.fixture(scope="session")
def released_program(tmp_path_factory):
    return last_release.install(tmp_path_factory.mktemp("last-release"))
