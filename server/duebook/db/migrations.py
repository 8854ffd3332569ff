"""Applies `migrations/`, recording them in the ledger that the Supabase CLI also uses."""

from dataclasses import dataclass
from pathlib import Path

import psycopg
from psycopg import sql
from psycopg.rows import tuple_row

import duebook
from duebook.domain.errors import SetupError

LOGIN_ROLE = "duebook_server"

_PACKAGE = Path(duebook.__file__).parent
# A wheel carries the migrations inside the package; a checkout has them at its top.
_FOLDER = _PACKAGE / "migrations" if (_PACKAGE / "migrations").is_dir() else _PACKAGE.parents[1] / "migrations"

_CREATE_LEDGER = """
    create schema if not exists supabase_migrations;
    create table if not exists supabase_migrations.schema_migrations (
      version text primary key, statements text[], name text
    )
"""


@dataclass(frozen=True, slots=True)
class Migration:
    version: str
    name: str
    sql: str

    def __str__(self) -> str:
        return f"{self.version}_{self.name}"


def all_migrations() -> list[Migration]:
    migrations = []
    for path in sorted(_FOLDER.glob("[0-9]*_*.sql")):
        version, name = path.stem.split("_", 1)
        migrations.append(Migration(version, name, path.read_text(encoding="utf-8")))
    if not migrations:
        raise SetupError(f"There are no migrations in {_FOLDER}. Install Duebook again.")
    return migrations


def pending_migrations(connection: psycopg.Connection[object]) -> list[Migration]:
    """Those that this database lacks, oldest first. Changes nothing."""
    cursor = connection.cursor(row_factory=tuple_row)
    applied = set()
    if cursor.execute("select to_regclass('supabase_migrations.schema_migrations')").fetchone() != (None,):
        applied = {
            version for (version,) in cursor.execute("select version from supabase_migrations.schema_migrations")
        }
    return [migration for migration in all_migrations() if migration.version not in applied]


def migrate(admin_url: str, login_password: str, audience: str | None = None) -> list[Migration]:
    """Brings the database up to date, all or nothing, and returns what that applied.

    `audience` is the /mcp URL that tokens are issued for; None leaves the recorded one.
    """
    try:
        # One transaction, its own lock and no prepared statements: this also works through a transaction pooler.
        with psycopg.connect(admin_url, prepare_threshold=None, connect_timeout=10) as connection:
            connection.execute("select pg_advisory_xact_lock(hashtext('duebook migrate'))")
            connection.execute(_CREATE_LEDGER)
            pending = pending_migrations(connection)
            for migration in pending:
                _apply(connection, migration)
            _set_login_password(connection, login_password)
            if audience is not None:
                connection.execute("delete from duebook.deployment")
                connection.execute("insert into duebook.deployment (audience) values (%s)", [audience])
    except psycopg.Error as error:
        raise SetupError(f"Could not migrate the database: {_first_line(error)}") from error
    return pending


def _apply(connection: psycopg.Connection[object], migration: Migration) -> None:
    try:
        connection.execute(migration.sql.encode())
    except psycopg.Error as error:
        raise SetupError(f"Migration {migration} failed, so nothing was changed: {_first_line(error)}") from error
    connection.execute(
        "insert into supabase_migrations.schema_migrations (version, name, statements) values (%s, %s, %s)",
        [migration.version, migration.name, [migration.sql]],
    )


def _set_login_password(connection: psycopg.Connection[object], password: str) -> None:
    # Hashed here, so that the server's statement log never holds the password.
    verifier = connection.pgconn.encrypt_password(password.encode(), LOGIN_ROLE.encode(), b"scram-sha-256")
    connection.execute(sql.SQL("alter role {} password {}").format(sql.Identifier(LOGIN_ROLE), verifier.decode()))


def _first_line(error: psycopg.Error) -> str:
    return str(error).partition("\n")[0]
