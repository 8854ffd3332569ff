"""Arguments as models send them, and the errors that they get."""

import json

import pytest

from tests.support.calls import add, edit, edit_refused, find, get, list_names, titles
from tests.support.user import RpcError


@pytest.mark.parametrize("blank", [None, "", [], {}])
def test_padding_erases_nothing(user, blank):
    todo = add(user, "Old", due="today", notes="Keep", tags=["a"], priority="low", minutes=5, remind=5, list="Work")
    before = get(user, todo)
    (schema,) = [tool["inputSchema"] for tool in user.rpc("tools/list")["tools"] if tool["name"] == "update_todos"]
    padding = dict.fromkeys(schema["properties"]["changes"]["items"]["properties"], blank)
    user.call("update_todos", changes=[{**padding, "id": todo, "title": "x"}], preview=blank)
    assert get(user, todo) == {**before, "title": "x"}


def test_zero_and_false_mean_not_given(user):
    todo = add(user, "Milk", due="+6d", minutes=5, remind=5)
    assert "change" not in edit(user, todo, minutes=0, remind=0, shift_days=0).data
    assert len(user.call("list_todos", overdue=False, undated=False, limit=0).tasks) == 1
    assert len(user.call("get_agenda", days=0, review=False).tasks) == 1


@pytest.mark.parametrize("where", [None, {}, "{}", {"query": "", "tags": [], "overdue": False}, {"ids": [""]}])
def test_an_empty_where_is_never_everything(user, where):
    add(user, "Milk")
    assert "where" in user.refused("delete_todos", where=where)
    assert "where" in user.refused("update_todos", changes=[{"where": where, "status": "completed"}])
    assert titles(user, status="open") == ["Milk"]


def test_json_text_is_read_only_where_the_schema_wants_no_string(user):
    todos = [{"title": "[1]", "tags": '["a"]', "minutes": "5", "notes": '{"a": 1}'}, {"title": "null"}]
    first, second = user.call("add_todos", todos=json.dumps(todos)).tasks
    assert (first["title"], first["tags"], first["minutes"], first["notes"]) == ("[1]", ["a"], 5, '{"a": 1}')
    assert second["title"] == "null"
    assert len(user.call("list_todos", limit="1", undated="true").tasks) == 1
    assert user.call("delete_todos", where='{"tags": ["a"]}', preview="true").data["total"] == 1
    assert len(find(user)) == 2


def test_enum_values_ignore_case(user):
    todo = add(user, "Milk", priority="HIGH", due="today")
    (done,) = edit(user, todo, status="Completed", clear=["DUE"]).tasks
    assert (done["priority"], done["completed"], "due" in done) == ("high", True, False)


@pytest.mark.parametrize(
    ("tool", "arguments", "named"),
    [
        ("add_todo", {"title": "Milk", "dueDate": "today"}, ["dueDate", "`due`", "deadline"]),
        ("add_todos", {"todos": [{"title": "A"}, {"title": "B", "labels": []}]}, ["todos[1]", "labels", "tags"]),
        ("update_todos", {"changes": [{"where": {"project": "x"}}]}, ["changes[0].where", "project", "list"]),
        ("update_todos", {"changes": [{"id": "x", "tags": ["a"]}]}, ["add_tags", "remove_tags"]),
        ("add_todos", {"todos": [{"title": "A"}, {"title": "B", "due": "soon"}]}, ["todos[1].due", "tomorrow"]),
        ("add_todo", {}, ["title"]),
        ("add_todo", {"title": " \n "}, ["title"]),
        ("add_todo", {"title": "a\x00b"}, ["title"]),
        ("add_todo", {"title": "A", "minutes": -5}, ["minutes"]),
        ("add_todo", {"title": "A", "minutes": 1.5}, ["minutes"]),
        ("add_todo", {"title": "A", "tags": "home"}, ["tags", "array"]),
        ("add_todo", {"title": "A", "repeat_from": "completion"}, ["repeat"]),
        ("add_todo", {"title": "A", "assignee": "Zed"}, ["Zed", "Ana"]),
        ("add_todos", {"todos": []}, ["todos"]),
        ("complete_todo", {}, ["id", "title"]),
        ("list_todos", {"cursor": "nonsense"}, ["cursor"]),
        ("list_changes", {"cursor": "nonsense"}, ["cursor"]),
        ("share_list", {"role": "viewer"}, ["list"]),
        ("save_list", {}, ["list"]),
    ],
)
def test_an_error_names_the_item_the_field_and_the_way_out(user, tool, arguments, named):
    error = user.refused(tool, **arguments)
    assert [words for words in named if words not in error] == [], error
    assert len(error) < 500 and "\n" not in error
    assert titles(user) == []


def test_every_tool_refuses_an_unknown_argument(user):
    for tool in user.rpc("tools/list")["tools"]:
        error = user.refused(tool["name"], bogus=1)
        assert all(name in error for name in ["bogus", *tool["inputSchema"]["properties"]])


def test_an_unknown_tool_is_a_protocol_error(user):
    with pytest.raises(RpcError, match="add_todo"):
        user.call("add_task", title="Milk")


def test_a_batch_is_all_or_nothing(user):
    todo = add(user, "Milk")
    changes = [{"id": todo, "title": "Changed", "list": "New"}, {"id": "missing", "title": "x"}]
    assert "changes[1]" in user.refused("update_todos", changes=changes)
    assert "todos[1]" in user.refused("add_todos", todos=[{"title": "A", "list": "New"}, {"title": "B", "parent": "x"}])
    assert "missing" in user.refused("delete_todos", ids=[todo, "missing"])
    assert (titles(user), list_names(user)) == (["Milk"], ["Inbox"])


def test_anothers_todo_is_not_found_like_one_that_does_not_exist(user, other):
    theirs = add(other, "Secret")

    def answers(todo):
        texts = [
            edit_refused(user, todo, title="x"),
            user.refused("complete_todo", id=todo),
            user.refused("delete_todos", ids=[todo]),
            user.refused("add_todo", title="x", parent=todo),
            user.refused("list_changes", id=todo),
        ]
        assert all("not found" in text for text in texts)
        return [text.replace(todo, "ID") for text in [*texts, user.call("list_todos", ids=[todo]).data["note"]]]

    assert answers(theirs) == answers("abcdefghij")
    assert user.call("list_todos", ids=[theirs]).tasks == []


@pytest.mark.parametrize("flag", ["overdue", "ready", "unassigned", "blocked", "mine"])
def test_a_false_flag_is_never_dropped_silently(user, flag):
    add(user, "Milk", due="yesterday")
    where = {"list": "Inbox", flag: False}
    assert f"where.{flag}" in user.refused("delete_todos", where=where)
    assert f"where.{flag}" in user.refused("update_todos", changes=[{"where": where | {flag: "false"}, "due": "+1d"}])
    assert f"where.{flag}" in user.refused("save_filter", name="A", where=where)
    assert all("Not applied" in user.call(tool, **where).data["note"] for tool in ("list_todos", "show_todos"))


def test_a_client_may_fill_in_every_flag(user):
    add(user, "Milk")
    where = {"list": "Inbox"} | dict.fromkeys(("overdue", "undated", "ready", "mine"), False)
    assert "Not applied" not in user.call("list_todos", **where).text
    assert user.call("delete_todos", where=where).data["total"] == 1
