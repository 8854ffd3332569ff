"""The local database, ready for use: Postgres running, with Auth's tables and every migration."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import psycopg

from duebook.db.migrations import LOGIN_ROLE, migrate
from duebook.local.auth import schema
from duebook.local.auth.rows import Connection
from duebook.local.postgres import ADMIN_ROLE, AUTH_ROLE, DATABASE, LocalPostgres, local_postgres


def connect_as_auth(postgres: LocalPostgres, database: str = DATABASE) -> Connection:
    return psycopg.connect(postgres.url(AUTH_ROLE, database), autocommit=True)


def bring_up_to_date(postgres: LocalPostgres, audience: str | None = None, database: str = DATABASE) -> None:
    with connect_as_auth(postgres, database) as auth:
        schema.install(auth)
    migrate(postgres.url(ADMIN_ROLE, database), postgres.password(LOGIN_ROLE), audience)


@contextmanager
def local_database(data_folder: Path) -> Iterator[LocalPostgres]:
    with local_postgres(data_folder) as postgres:
        bring_up_to_date(postgres)
        yield postgres
