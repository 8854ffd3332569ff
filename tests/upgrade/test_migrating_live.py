"""`migrate` beside other work, and what `serve` makes of the ledger."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import psycopg
import pytest

from duebook.db import migrations
from duebook.db.migrations import LOGIN_ROLE, Migration, all_migrations, migrate, refuse_schema_behind
from duebook.domain.errors import SetupError
from tests.operations.services import production
from tests.support import wait_until
from tests.upgrade.last_release import EitherUser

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


def test_the_ledger_alone_says_whether_the_schema_is_behind(postgres, project, monkeypatch):
    login = postgres.as_role(project, LOGIN_ROLE)
    refuse_schema_behind(login)
    monkeypatch.setattr(migrations, "all_migrations", lambda: [*all_migrations(), NEXT])
    with pytest.raises(SetupError, match="behind"):
        refuse_schema_behind(login)
    with psycopg.connect(project, autocommit=True) as admin:
        admin.execute(f"insert into {LEDGER} (version) values (%s)", [NEXT.version])  # as `supabase db push` does
        refuse_schema_behind(login)
        admin.execute(f"delete from {LEDGER} where version = %s", [all_migrations()[-1].version])
    for lacking in (login, postgres.as_role(postgres.new_database(), LOGIN_ROLE)):
        with pytest.raises(SetupError, match="behind"):
            refuse_schema_behind(lacking)


@pytest.mark.slow
def test_serve_runs_on_a_schema_that_is_ahead_and_refuses_one_behind(run_stack, cli):
    with run_stack() as stack, psycopg.connect(stack.admin_url, autocommit=True) as admin:
        admin.execute(NEXT.sql)
        admin.execute(f"insert into {LEDGER} (version) values (%s)", [NEXT.version])
        with cli.serving("serve", **production(stack)) as server:
            assert EitherUser(server, stack.token("ann@example.com")).call("add_todo", title="Ahead").tasks
        admin.execute(f"delete from {LEDGER} where version >= %s", [all_migrations()[-1].version])
        assert "Run `duebook migrate`" in cli.refused("serve", **production(stack))
