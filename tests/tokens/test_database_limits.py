"""The database holds a token to its limits by itself, whatever the server asks of it."""

import json
from contextlib import contextmanager

import psycopg
import pytest

from tests.support.clock import START
from tests.tokens.account import KINDS, account, readable_tables

# Each runs with its owner's rights, so it must keep to a token's limits itself.
THROUGH_MY_LIST_IDS = {
    "my_list_ids",
    "newest_changes",
    "partly_hidden_todos",
    "timed_todos",
    "complete_trash_copies",
    "save_subscription",
    "rename_section_in_filters",
    "add_resource_tombstone",
}
TELLING_NOTHING_OF_A_LIST = {"is_reverted_anywhere", "check_quota", "watch_lists", "record_events"}


@pytest.fixture(scope="module")
def home(new_user):
    return account(new_user)


@pytest.fixture(scope="module")
def holders(stack, home):
    return {kind: stack.personal_token(home.user, kind, **limits) for kind, limits in KINDS.items()}


@contextmanager
def entered(stack, holder):
    """It claims to have no limits. Nothing is committed."""
    caller = {"credential": "personal_token", "user_id": holder.id, "token_id": holder.token_id, "read_only": False}
    with psycopg.connect(stack.server_url) as database, database.transaction(force_rollback=True):
        database.execute("select duebook.become_user(%s)", [json.dumps({"caller": caller, "now": START})])
        yield database


def takes_effect(database, statement):
    try:
        with database.transaction(force_rollback=True):
            return database.execute(statement).rowcount > 0
    except psycopg.Error as error:
        assert error.sqlstate in ("42501", "DB422"), error
        return False


def statements(home):
    """By the rights that they need."""
    ((shop, ben),) = home.user.sql("select id, members -> 1 ->> 'user_id' from duebook.my_lists where name = 'Shop'")

    def call(function, **request):
        return f"select duebook.{function}('{json.dumps(request)}')"

    new_list = json.dumps([{"id": "new", "name": "New", "name_key": "new", "archived": False}])
    return {
        ("full", "one_list"): [
            f"update duebook.todos set title = 'Changed' where id = '{home.todo}'",
            f"delete from duebook.todos where id = '{home.todo}'",
            f"update duebook.lists set notes = 'Changed' where id = '{shop}'",
        ],
        ("full", "one_list", "inbox"): [call("set_viewer_reminders", list_ids=[shop], todos=[])],
        ("full",): [
            f"update duebook.todos set title = 'Changed' where id = '{home.other}'",
            f"update duebook.todos set list_id = '{home.list_id}' where id = '{home.todo}'",
            f"select duebook.create_lists('{new_list}')",
            *(
                f"update duebook.lists set {to} where id = '{shop}'"
                for to in ("name = 'A'", "archived = true", "deleted_at = now()")
            ),
            "update duebook.members set folder = 'Changed'",
            call("empty_trash", list_id=home.list_id),
            "delete from duebook.personal_settings",
        ],
        ("full", "read_only"): [
            "select from duebook.personal_settings",
            f"select from duebook.list_members('{home.list_id}') where members is not null",
            f"select from duebook.members where list_id = '{home.list_id}'",
        ],
        (): [
            call("invite", list_id=shop, role="editor", secret_hash="00"),
            "select where (" + call("cancel_invitations", list_id=home.list_id) + ")::text <> '0'",
            call("open_invitation", secret_hash="00"),
            call("set_role", list_id=shop, member_id=ben, role="viewer"),
            call("end_membership", list_id=shop, member_id=ben),
            call("set_feed", secret_hash="00"),
            call("create_personal_token", name="Another", secret_hash="00", read_only=False, most=100),
            call("disconnect_assistant", id=home.user.session_id),
            call("save_device", session_id=home.user.session_id),
            *map(call, ("delete_account", "list_assistant_connections", "queue_test_message")),
            "update duebook.profiles set display_name = 'Eve'",
            "select id from duebook.personal_tokens",
            "delete from duebook.personal_tokens",
        ],
    }


@pytest.mark.parametrize("kind", KINDS)
def test_what_the_database_lets_each_token_do(stack, home, holders, kind):
    with entered(stack, holders[kind]) as database:
        for kinds, group in statements(home).items():
            for statement in group:
                assert takes_effect(database, statement) == (kind in kinds), statement


@pytest.mark.parametrize("kind", ["one_list", "inbox"])
def test_no_table_shows_a_token_for_one_list_anything_of_another(stack, home, holders, kind):
    with entered(stack, holders[kind]) as database:
        for table in {*readable_tables(database), "my_lists"}:
            # The row of its own membership has its folder, and only my_lists is ever read for that.
            row = "to_jsonb(each) - 'folder' - 'folder_key'" if table == "members" else "each"
            rows = str(database.execute(f"select ({row})::text from duebook.{table} each").fetchall())
            assert [secret for secret in home.secrets if secret in rows] == [], (table, rows)


def test_the_joining_dates_of_other_lists_are_hidden(stack, home, new_user):
    (guest := new_user()).call("join_list", link=home.user.call("share_list", list="hidden list").data["link"])
    for limits, is_seen in (({}, True), ({"only_list": "Inbox"}, False)):
        with entered(stack, stack.personal_token(guest, **limits)) as database:
            assert (
                home.list_id in str(database.execute("select duebook.my_joining_positions()").fetchall())
            ) == is_seen


def test_the_quota_counts_the_lists_that_a_token_cannot_see(stack, holders):
    with entered(stack, holders["one_list"]) as database, pytest.raises(psycopg.Error, match="todos"):
        database.execute("""select duebook.check_quota('{"todos": 4}')""")


def test_every_function_with_its_owners_rights_is_accounted_for(stack, home):
    with psycopg.connect(stack.superuser_url) as database:
        rows = database.execute("""
            select proname from pg_proc where pronamespace = 'duebook'::regnamespace and prosecdef
              and has_function_privilege('authenticated', oid, 'execute')""").fetchall()
    known = THROUGH_MY_LIST_IDS | TELLING_NOTHING_OF_A_LIST | {"my_joining_positions"}
    assert [name for (name,) in rows if name not in known and f"duebook.{name}(" not in str(statements(home))] == []
