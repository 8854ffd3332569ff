from concurrent.futures import ThreadPoolExecutor
from urllib.parse import quote

import psycopg
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from duebook.db import migrations as migrations
from duebook.db.migrations import LOGIN_ROLE, all_migrations, migrate, pending_migrations
from duebook.domain.errors import SetupError
from duebook.local.auth import schema
from duebook.local.postgres import ADMIN_ROLE, AUTH_ROLE, local_postgres
from duebook.local.setup import local_database


def with_auth_tables(auth_url):
    with psycopg.connect(auth_url) as auth:
        schema.install(auth)


def rows(url, query):
    with psycopg.connect(url) as connection:
        return connection.execute(query).fetchall()


def pending(url):
    with psycopg.connect(url) as connection:
        return pending_migrations(connection)


@pytest.fixture
def project(postgres):
    """The admin URL of a database as a new Supabase project has it."""
    url = postgres.new_database()
    with_auth_tables(postgres.as_role(url, AUTH_ROLE))
    return url


def test_several_runs_at_once_apply_each_migration_once(postgres, project):
    assert pending(project) == all_migrations()
    with ThreadPoolExecutor(4) as threads:
        runs = threads.map(lambda _: migrate(project, postgres.password(LOGIN_ROLE), "https://a.test/mcp"), range(4))
    assert sorted((migration for run in runs for migration in run), key=str) == all_migrations()
    assert pending(project) == []
    ledger = rows(project, "select version, name from supabase_migrations.schema_migrations order by 1")
    assert ledger == [(each.version, each.name) for each in all_migrations()]
    assert rows(project, "select audience from duebook.deployment") == [("https://a.test/mcp",)]


def test_a_second_database_shares_the_login_role_and_its_limits(postgres, project):
    second = postgres.new_database()
    with_auth_tables(postgres.as_role(second, AUTH_ROLE))
    for url in (project, second):
        migrate(url, postgres.password(LOGIN_ROLE))

    server = postgres.as_role(second, LOGIN_ROLE)
    limits = ("statement_timeout", "lock_timeout", "idle_in_transaction_session_timeout", "jit")
    assert [rows(server, f"show {name}")[0][0] for name in limits] == ["10s", "5s", "30s", "off"]
    membership = "select pg_has_role('authenticated', 'set'), pg_has_role('authenticated', 'usage')"
    assert rows(server, membership) == [(True, False)]


def test_public_may_execute_nothing_and_the_operators_defaults_are_untouched(postgres, project):
    migrate(project, postgres.password(LOGIN_ROLE))
    open_to_all = """
        select proname from pg_proc
        where pronamespace = 'duebook'::regnamespace and has_function_privilege('public', oid, 'execute')
    """
    assert rows(project, open_to_all) == []
    assert rows(project, "select from pg_default_acl where defaclnamespace = 0") == []


def test_a_failing_migration_is_named_and_changes_nothing(postgres):
    without_auth = postgres.new_database()
    with pytest.raises(SetupError, match=r"access_token_hook failed.*auth\.sessions"):
        migrate(without_auth, postgres.password(LOGIN_ROLE))
    assert rows(without_auth, "select to_regclass('duebook.deployment')") == [(None,)]
    assert pending(without_auth) == all_migrations()[1:]


def test_an_install_without_migrations_is_an_error(tmp_path, monkeypatch):
    monkeypatch.setattr(migrations, "MIGRATIONS", tmp_path)
    with pytest.raises(SetupError, match="no migrations"):
        all_migrations()


def test_the_command_sets_the_password_and_audience_each_time(cli):
    with local_postgres(cli.data) as postgres:
        with_auth_tables(postgres.url(AUTH_ROLE))
        outputs = []
        for password, origin in [("first", "https://a.test"), ("p@ss 'wörd'/%s", "https://b.test")]:
            login = f"postgresql://{LOGIN_ROLE}:{quote(password, safe='')}@127.0.0.1:{postgres.port}/duebook"
            admin = postgres.url(ADMIN_ROLE)
            outputs += [cli.run("migrate", DUEBOOK_ADMIN_DATABASE_URL=admin, DATABASE_URL=login, PUBLIC_URL=origin)]
            assert rows(login, "select current_user") == [(LOGIN_ROLE,)]
            assert rows(admin, "select audience from duebook.deployment") == [(f"{origin}/mcp",)]
    assert [done.stdout.count("Applied") for done in outputs] == [len(all_migrations()), 0]


def test_any_password_logs_in(tmp_path):
    with local_database(tmp_path) as postgres:

        @settings(max_examples=15)
        @given(st.text(st.characters(codec="utf-8", exclude_characters="\0"), min_size=1))
        def logs_in(password):
            migrate(postgres.url(ADMIN_ROLE), password)
            with psycopg.connect(postgres.url(LOGIN_ROLE), password=password) as connection:
                assert connection.info.user == LOGIN_ROLE

        logs_in()


def test_the_command_names_each_mistake(cli, postgres, project):
    assert "DUEBOOK_ADMIN_DATABASE_URL is not set" in cli.refused("migrate")
    env = {"DUEBOOK_ADMIN_DATABASE_URL": project, "DATABASE_URL": project, "PUBLIC_URL": "https://a.test"}
    assert f"must log in as {LOGIN_ROLE}" in cli.refused("migrate", **env)
    env["DATABASE_URL"] = postgres.url(LOGIN_ROLE)
    env["DUEBOOK_ADMIN_DATABASE_URL"] = project.replace(postgres.password(ADMIN_ROLE), "mistyped")
    line = cli.refused("migrate", **env)
    assert "password authentication failed" in line and "mistyped" not in line
