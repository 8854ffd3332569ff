"""`migrate` beside other work, and what `serve` makes of the ledger."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import httpx
import psycopg
import pytest

from duebook.db import migrations
from duebook.db.database import Database
from duebook.db.failures import SchemaMismatch
from duebook.db.migrations import LOGIN_ROLE, Migration, all_migrations, migrate
from duebook.domain.dates import system_clock
from duebook.domain.errors import SetupError
from tests.db.helpers import rows_with, with_database
from tests.operations.services import production
from tests.support import wait_until
from tests.support.calls import add

NEXT = Migration("99990101000000", "colours", "alter table duebook.todos add colour text")
LEDGER = "supabase_migrations.schema_migrations"


@pytest.fixture
def project(postgres, new_project):
    migrate(url := new_project(), postgres.password(LOGIN_ROLE))
    return url


def test_migrate_lets_reads_by_and_gives_up_behind_a_long_transaction(postgres, project, monkeypatch):
    monkeypatch.setattr(migrations, "all_migrations", lambda: [*all_migrations(), NEXT])
    monkeypatch.setattr(migrations, "_PAUSE_SECONDS", 0.05)
    with (
        ThreadPoolExecutor(1) as thread,
        closing(psycopg.connect(project)) as long_transaction,
        psycopg.connect(project, autocommit=True, options="-c lock_timeout=5s") as reader,
    ):

        def start_and_read_behind_it():
            run = thread.submit(migrate, project, postgres.password(LOGIN_ROLE))
            waiting = "select from pg_locks where relation = 'duebook.todos'::regclass and not granted"
            wait_until(lambda: reader.execute(waiting).rowcount)
            reader.execute("table duebook.todos")  # queues behind it, and times out unless it steps aside
            return run

        long_transaction.execute("table duebook.todos")
        monkeypatch.setattr(migrations, "_ATTEMPTS", 5)
        run = start_and_read_behind_it()
        while not run.done():
            reader.execute("select pg_sleep(0.01), count(*) from duebook.todos")
        with pytest.raises(SetupError, match=r"colours gave up.*Run `duebook migrate` again"):
            run.result()
        assert migrations.pending_migrations(reader) == [NEXT]

        monkeypatch.setattr(migrations, "_ATTEMPTS", 100)
        run = start_and_read_behind_it()
        long_transaction.rollback()
        assert run.result() == [NEXT]


OTHER_VERSIONS = {
    "ahead": f"insert into {LEDGER} (version) values ('{NEXT.version}')",
    "behind": f"delete from {LEDGER} where version = '{all_migrations()[-1].version}'",
    "before it could be asked": "drop function duebook.require_schema",
}


@pytest.mark.parametrize("other_version", OTHER_VERSIONS.values(), ids=OTHER_VERSIONS)
def test_on_another_schema_a_server_writes_nothing_and_is_not_ready(run_stack, other_version):
    with run_stack() as stack, psycopg.connect(stack.admin_url, autocommit=True) as admin:
        user = stack.new_user("UTC")
        add(user, "Before")
        admin.execute(other_version)
        before = rows_with(stack, "")
        for tool, arguments in [("add_todo", {"title": "After"}), ("share_list", {"list": "Home"}), ("list_todos", {})]:
            assert "Try again" in user.refused(tool, **arguments)
        with pytest.raises(SchemaMismatch):
            with_database(stack, system_clock, Database.purge)
        assert sorted(rows_with(stack, "")) == sorted(before)
        assert [httpx.get(f"{stack.url}/{page}").status_code for page in ("readyz", "healthz")] == [503, 200]


def test_a_write_that_waited_for_a_migration_is_refused(run_stack):
    with run_stack() as stack, ThreadPoolExecutor(1) as thread:
        user = stack.new_user("UTC")
        with psycopg.connect(stack.admin_url) as migration:
            migration.execute(f"lock table duebook.profiles; {OTHER_VERSIONS['ahead']}")
            adding = thread.submit(user.refused, "add_todo", title="Meanwhile")
            wait_until(lambda: migration.execute("select from pg_locks where not granted").rowcount)
        assert "being upgraded" in adding.result()


@pytest.mark.slow
@pytest.mark.parametrize("other_version", OTHER_VERSIONS.values(), ids=OTHER_VERSIONS)
def test_serve_does_not_start_on_another_schema(run_stack, cli, other_version):
    with run_stack() as stack, psycopg.connect(stack.admin_url, autocommit=True) as admin:
        admin.execute(other_version)
        assert "Run `duebook migrate`" in cli.refused("serve", **production(stack))
