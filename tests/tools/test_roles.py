"""Every tool, for an owner, an editor, a viewer, a removed member and a stranger."""

import json

import pytest

from tests.support.calls import add, attempt, titles, undo
from tests.support.user import RpcError
from tests.tools.household import OWNER, READERS, ROLES, WRITERS, household, stored


def change(**fields):
    return "update_todos", {"changes": [fields]}


def reads(home):
    return [
        *((tool, {}) for tool in ("list_todos", "show_todos", "get_agenda", "list_changes")),
        *((tool, {"list": "Home"}) for tool in ("list_todos", "show_todos", "list_changes")),
        ("list_todos", {"query": "notes"}),
        ("list_todos", {"ids": [home.todo]}),
        ("list_todos", {"parent": home.todo}),
        ("list_todos", {"status": "trashed"}),
        ("get_agenda", {"review": True}),
        ("list_changes", {"id": home.todo}),
        ("list_todos", {"list": "Home", "no_deadline": True, "mine": True}),
        ("get_report", {"from": "today", "by": "tag"}),
    ]


def writes(home, own_todo):
    """Each with the roles that it works for."""
    for_writers = [
        ("add_todo", {"title": "New", "list": "Home"}),
        ("add_todo", {"title": "New", "parent": home.todo}),
        ("add_todos", {"todos": [{"title": "New"}, {"title": "New", "list": "Home", "due": "today"}]}),
        ("import_todos", {"text": "- [ ] New", "list": "Home"}),
        ("complete_todo", {"id": home.todo}),
        ("complete_todo", {"title": "sub"}),
        change(id=home.todo, title="Changed"),
        change(where={"query": "notes"}, priority="high"),
        change(id=home.todo, comment="Seen"),
        change(id=home.todo, section="Soon", after="top"),
        change(id=home.todo, status="cancelled"),
        change(id=home.todo, spent=5),
        ("complete_todo", {"id": home.subtask, "spent": 5}),
        ("plan_day", {"todos": [home.subtask]}),
        ("save_list", {"list": "Home", "append_notes": "More"}),
        ("save_list", {"list": "Home", "sections": ["First"]}),
        ("claim_todo", {"agent": "a", "list": "Home"}),
        ("claim_todo", {"agent": "a", "id": home.subtask, "release": True}),
        change(id=home.trashed, status="restored"),
        change(id=home.trashed, status="open"),
        change(id=home.todo, list="Inbox"),
        change(id=home.subtask, list="Inbox"),
        change(id=home.subtask, parent=own_todo),
        change(id=own_todo, list="Home"),
        change(id=own_todo, parent=home.todo),
        ("delete_todos", {"ids": [home.subtask]}),
        ("delete_todos", {"where": {"query": "notes"}}),
        ("undo", {"change": home.change}),
    ]
    for_the_owner = [
        ("save_list", {"list": "Home", "name": "Flat"}),
        ("save_list", {"list": "Home", "archived": True}),
        ("save_list", {"list": "Home", "start": "someday"}),
        ("delete_list", {"list": "Home"}),
        ("share_list", {"list": "Home"}),
        ("save_list", {"list": "Home", "cancel_invitations": True}),
        ("set_member", {"list": "Home", "member": "viewer", "role": "editor"}),
    ]
    return [*((WRITERS, *call) for call in for_writers), *((OWNER, *call) for call in for_the_owner)]


@pytest.fixture(scope="module")
def unchanged_home(new_user):
    return household(new_user)


@pytest.mark.parametrize("role", ROLES)
def test_who_reads(unchanged_home, role):
    person = unchanged_home.people[role]
    for tool, arguments in reads(unchanged_home):
        assert ("secret" in json.dumps(attempt(person, tool, **arguments))) == (role in READERS), (tool, arguments)
    assert ("viewer" in json.dumps(attempt(person, "list_lists"))) == (role in READERS)
    for uri in ("duebook://agenda", "duebook://lists/Home"):
        try:
            answer = person.rpc("resources/read", {"uri": uri})
        except RpcError as error:
            answer = error.message
        assert ("secret" in json.dumps(answer)) == (role in READERS), uri


@pytest.mark.parametrize("role", ROLES)
def test_who_writes(new_user, role):
    home = household(new_user)
    person = home.people[role]
    for allowed, tool, arguments in writes(home, add(person, "Own")):
        before = stored(home)
        result = attempt(person, tool, **arguments)
        assert (stored(home) != before) == (role in allowed), (tool, arguments, result)
        if role in READERS:
            assert bool(result.get("isError")) == (role not in allowed), (tool, arguments, result)
        else:
            assert "secret" not in json.dumps(result)
        if made := result.get("structuredContent", {}).get("change"):
            person.call("undo", change=made)


@pytest.mark.parametrize("role", ROLES[1:])
def test_who_does_what_is_personal_and_that_the_owner_sees_none_of_it(new_user, role):
    home = household(new_user)
    person, owner = home.people[role], home.people["owner"]
    looks = [(tool, {}) for tool in ("list_lists", "list_changes", "get_agenda")]
    before = [attempt(owner, tool, **arguments)["structuredContent"] for tool, arguments in looks]
    for allowed, tool, arguments in [
        (READERS, "plan_day", {"todos": [home.todo]}),
        (READERS, "save_filter", {"name": "Own", "where": {"list": "Home"}}),
        (READERS, "save_list", {"list": "Home", "folder": "Own", "muted": True}),
        (READERS, "save_list", {"list": "Copy", "copy_of": "Home"}),
        (WRITERS, *change(id=home.todo, timer="start")),
    ]:
        result = attempt(person, tool, **arguments)
        assert bool(result.get("isError")) == (role not in allowed), (tool, arguments, result)
        assert role in READERS or "secret" not in json.dumps(result)
    assert [attempt(owner, tool, **arguments)["structuredContent"] for tool, arguments in looks] == before


@pytest.mark.parametrize("role", ROLES)
def test_who_removes_a_member(new_user, role):
    home = household(new_user)
    result = attempt(home.people[role], "set_member", list="Home", member="editor", role="none")
    assert bool(result.get("isError")) == (role not in ("owner", "editor"))
    assert (titles(home.people["editor"]) == []) == (role in ("owner", "editor"))


def test_an_editor_cannot_undo_what_only_the_owner_may_do(new_user):
    owner, editor = map(household(new_user).people.get, WRITERS)
    for tool, arguments, cause in [("save_list", {"name": "Flat"}, "owner"), ("delete_list", {}, "not found")]:
        made = owner.call(tool, list="Home", **arguments)
        assert cause in editor.refused("undo", change=made.data["change"])
        undo(owner, made)
