"""Applies `migrations/`, recording them in the ledger that the Supabase CLI also uses."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import psycopg
from psycopg.rows import tuple_row

from duebook.db.login_password import set_login_password
from duebook.db.schema_version import MIGRATIONS
from duebook.domain.errors import SetupError

LOGIN_ROLE = "duebook_server"

# Reads queue behind a migration that waits for a table, so it waits only a moment, and then lets them by.
_LOCK_TIMEOUT = "200ms"
_ATTEMPTS, _PAUSE_SECONDS = 30, 1

_CREATE_LEDGER = """
    create schema if not exists supabase_migrations;
    create table if not exists supabase_migrations.schema_migrations (
      version text primary key, statements text[], name text
    )
"""
_RECORD = "insert into supabase_migrations.schema_migrations (version, name, statements) values (%s, %s, %s)"


@dataclass(frozen=True, slots=True)
class Migration:
    version: str
    name: str
    sql: str

    def __str__(self) -> str:
        return f"{self.version}_{self.name}"


def all_migrations() -> list[Migration]:
    paths = sorted(MIGRATIONS.glob("[0-9]*_*.sql"))
    migrations = [Migration(*path.stem.partition("_")[::2], path.read_text(encoding="utf-8")) for path in paths]
    if not migrations:
        raise SetupError(f"There are no migrations in {MIGRATIONS}. Install Duebook again.")
    return migrations


def pending_migrations(connection: psycopg.Connection[object]) -> list[Migration]:
    """Those that this database lacks, oldest first. Changes nothing."""
    applied = _applied_versions(connection)
    return [migration for migration in all_migrations() if migration.version not in applied]


def migrate(admin_url: str, login_password: str, audience: str | None = None) -> list[Migration]:
    """Brings the database up to date, and returns what that applied.

    Each migration is a transaction of its own, so that its locks are short.
    `audience` is the /mcp URL that tokens are issued for; None leaves the recorded one.
    """
    try:
        # Locks end with their transaction and nothing is prepared, so this works through a transaction pooler too.
        with psycopg.connect(admin_url, autocommit=True, prepare_threshold=None, connect_timeout=10) as connection:
            with _migration_lock(connection):
                connection.execute(_CREATE_LEDGER)
                pending = pending_migrations(connection)
            applied = [migration for migration in pending if _apply_with_retries(connection, migration)]
            with _migration_lock(connection):
                set_login_password(connection, admin_url, LOGIN_ROLE, login_password)
                if audience is not None:
                    connection.execute("delete from duebook.deployment where true")
                    connection.execute("insert into duebook.deployment (audience) values (%s)", [audience])
    except psycopg.Error as error:
        raise SetupError(f"Could not migrate the database: {_first_line(error)}") from error
    return applied


@contextmanager
def _migration_lock(connection: psycopg.Connection[object]) -> Iterator[None]:
    with connection.transaction():
        connection.execute("select pg_advisory_xact_lock(hashtext('duebook migrate'))")
        yield


def _applied_versions(connection: psycopg.Connection[object]) -> set[str]:
    cursor = connection.cursor(row_factory=tuple_row)
    if cursor.execute("select to_regclass('supabase_migrations.schema_migrations')").fetchone() == (None,):
        return set()
    return {version for (version,) in cursor.execute("select version from supabase_migrations.schema_migrations")}


def _apply_with_retries(connection: psycopg.Connection[object], migration: Migration) -> bool:
    """False if another `migrate` got there first."""
    for _ in range(_ATTEMPTS):
        try:
            with _migration_lock(connection):
                if migration.version in _applied_versions(connection):
                    return False
                connection.execute("select set_config('lock_timeout', %s, true)", [_LOCK_TIMEOUT])
                connection.execute(migration.sql.encode())
                connection.execute(_RECORD, [migration.version, migration.name, [migration.sql]])
            return True
        except (psycopg.errors.LockNotAvailable, psycopg.errors.DeadlockDetected):
            time.sleep(_PAUSE_SECONDS)
        except psycopg.Error as error:
            raise SetupError(f"Migration {migration} failed, and changed nothing: {_first_line(error)}") from error
    raise SetupError(
        f"Migration {migration} gave up rather than hold up reads, as a long transaction is using its tables. "
        "It changed nothing. Run `duebook migrate` again when that has ended."
    )


def _first_line(error: psycopg.Error) -> str:
    return str(error).partition("\n")[0]
