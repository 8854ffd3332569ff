"""What each database role may do before any policy has a say."""

import json
import re

import psycopg
import pytest
from psycopg.errors import InsufficientPrivilege

from tests.db.helpers import request_of
from tests.support import REPOSITORY
from tests.tools.household import household

TABLES = ("profiles", "lists", "members", "invitations", "todos", "changes", "comments", "tombstones", "my_lists")


@pytest.fixture(scope="module")
def home(new_user):
    return household(new_user)


@pytest.fixture
def login(stack, home):
    with psycopg.connect(stack.server_url, autocommit=True) as connection:
        yield connection


@pytest.fixture(scope="module")
def names(stack):
    with psycopg.connect(stack.superuser_url, autocommit=True) as connection:
        yield lambda query, *params: {name for (name,) in connection.execute(query, params)}


def functions(names, condition, *params):
    return names(f"select proname from pg_proc where pronamespace = 'duebook'::regnamespace and {condition}", *params)


def relations(names, condition, *params):
    return names(f"select relname from pg_class where relnamespace = 'duebook'::regnamespace and {condition}", *params)


def executable_by(names, role):
    return functions(names, "has_function_privilege(%s, oid, 'execute')", role)


def test_every_table_has_row_level_security_and_no_view_goes_round_it(names):
    assert relations(names, "relkind = 'r'") == relations(names, "relrowsecurity") >= set(TABLES) - {"my_lists"}
    assert relations(names, "relkind = 'v'") == relations(names, "'security_invoker=true' = any (reloptions)")


def test_public_and_anonymous_callers_get_nothing(names):
    for role in ("public", "anon"):
        assert executable_by(names, role) == set()
        assert relations(names, "has_table_privilege(%s, oid, 'select, insert, update, delete')", role) == set()


def test_only_the_login_role_runs_what_takes_claims_or_has_no_user(names):
    entrance = {"run_batch", "run_as_user", "become_user", "live_session"}
    its_own = executable_by(names, "duebook_server") - {"knows_zone"}
    assert entrance <= its_own and not executable_by(names, "authenticated") & {*its_own, "access_token_hook"}
    # The rest work without a user, so each checks a secret or a ban itself, with its owner's rights.
    assert its_own - entrance <= functions(names, "prosecdef")


def test_every_function_pins_its_search_path(names):
    assert functions(names, "true") == functions(names, """'search_path=""' = any (proconfig)""")


@pytest.mark.parametrize("table", TABLES)
def test_the_login_role_alone_reads_nothing_even_with_claims(login, home, table):
    login.execute("select set_config('request.jwt.claims', %s, false)", [json.dumps({"sub": home.people["owner"].id})])
    with pytest.raises(InsufficientPrivilege):
        login.execute(f"select * from duebook.{table}")


@pytest.mark.parametrize("claims", [None, "", "{}"])
def test_a_query_with_no_user_yields_nothing(login, claims):
    login.execute("set role authenticated")
    if claims is not None:
        login.execute("select set_config('request.jwt.claims', %s, false)", [claims])
    assert [row for table in TABLES for row in login.execute(f"select * from duebook.{table}")] == []
    assert login.execute("delete from duebook.todos").rowcount == 0


def enter(connection, user_id, session_id):
    connection.execute("select duebook.become_user(%s)", [request_of(user_id, session_id)])


def test_entering_lasts_for_one_transaction(login, home):
    owner = home.people["owner"]
    with login.transaction():
        enter(login, owner.id, owner.session_id)
        assert login.execute("select count(*) from duebook.todos").fetchone() == (4,)
    login.execute("set role authenticated")
    assert login.execute("select count(*) from duebook.todos").fetchone() == (0,)


def test_entering_writes_every_setting_anew(login, home, names):
    sources = names("select prosrc from pg_proc where pronamespace = 'duebook'::regnamespace")
    sources |= names("select definition from pg_views where schemaname = 'duebook'")
    sources |= names("select concat(qual, with_check) from pg_policies where schemaname = 'duebook'")
    settings = set(re.findall(r"(?:current_setting|set_config)\(\s*'(duebook\.\w+)'", "".join(sources)))
    assert {"duebook.now", "duebook.action"} <= settings
    owner = home.people["owner"]
    with login.transaction():
        for name in settings:
            login.execute("select set_config(%s, 'left over', true)", [name])
        enter(login, owner.id, owner.session_id)
        values = {name: login.execute("select current_setting(%s)", [name]).fetchone()[0] for name in settings}
    assert [name for name, value in values.items() if value == "left over"] == []


def test_only_the_auth_folder_reads_auths_tables():
    """Tables may refer to them, by foreign keys."""
    functions = [path for path in (REPOSITORY / "schema").glob("*/*.sql") if path.parent.name != "auth"]
    assert [path.name for path in functions if re.search(r"(from|join|update) auth\.", path.read_text())] == []


def test_entering_takes_the_users_own_session_and_the_login_role(login, home):
    owner, stranger = home.people["owner"], home.people["stranger"]
    with pytest.raises(psycopg.Error, match="session has ended"):
        enter(login, owner.id, stranger.session_id)
    with pytest.raises(InsufficientPrivilege):
        stranger.sql("select duebook.become_user(%s)", [request_of(owner.id, owner.session_id)])


def test_every_policy_for_users_names_the_caller(names):
    unnamed = """
        select tablename || '.' || policyname from pg_policies
        where schemaname = 'duebook' and 'authenticated' = any (roles) and permissive = 'PERMISSIVE'
          and concat(qual, with_check) !~ 'duebook[.](my_list_ids|me)[(]'"""
    assert names(unnamed) == set()


def test_the_entrance_runs_a_function_of_ours_and_nothing_else(login, home):
    owner = home.people["owner"]
    for name in ("pg_sleep", 'me"(); drop table duebook.todos; --', "purge_expired"):
        request = request_of(owner.id, owner.session_id, calls=[[name, {}]])
        with pytest.raises((psycopg.errors.UndefinedFunction, InsufficientPrivilege)):
            login.execute("select duebook.run_as_user(%s)", [request])
