"""No field of a todo can be missed by the JSON export, or by its import."""

import json
import re

import pytest
from msgspec import convert, structs

from duebook.domain import limits
from duebook.domain.fields import PLAIN_TEXT_FIELDS
from duebook.domain.todo import Todo
from duebook.formats.apps.duebook_json import LEFT_OUT
from tests.formats.helpers import BERLIN

# These differ between two accounts. The order and the links that they stand for are compared instead.
PLACES = {"position", "rank"}
IDS = {"id", "list_id", "parent_id", "next_id", "blocked_by", "next_digest", "source_id"}
USERS = {"assignee_id", "completed_by", "floating_for", "remind_at_floating_for"}
# Members do not come along, so the names go to the notes.
OF_MEMBERS = {"rotation", "turn"}


def stored(user):
    section = "array_position((select sections from duebook.lists where id = list_id), section)"
    order = f"{section} nulls first, coalesce(rank, position), position"
    rows = user.sql(f"select to_json(t) from duebook.todos t order by {order}")
    return [convert(row, Todo) for (row,) in rows]


def comparable(todos, user):
    place = {todo.id: number for number, todo in enumerate(todos)}
    return [
        {
            name: value
            for name, value in structs.asdict(todo).items()
            if name not in PLACES | IDS | LEFT_OUT | OF_MEMBERS
        }
        | {name: getattr(todo, name) == user.id for name in USERS}
        | {"notify": [each == user.id for each in todo.notify]}
        | {"links": [place.get(each) for each in (todo.parent_id, todo.next_id, *todo.blocked_by)]}
        | {"notes": re.sub("(Assignee|Taking turns): .*\n?", "", todo.notes or "")}
        for todo in todos
    ]


@pytest.fixture
def full_account(new_user):
    """Some todo here has each field set. A new field needs a line, unless it is plain text."""
    user, ben = new_user(name="Robin"), new_user(name="Ben")
    ben.call("join_list", link=user.call("share_list", list="Home", role="editor").data["link"])
    daily = {"due": "today", "repeat": "FREQ=DAILY"}
    todos = [
        {"title": "Run", "start": "today", "deadline": "+9d", "priority": "high", "tags": ["fit"], **daily},
        {
            "title": "Call",
            "due": "tomorrowT09:00",
            "remind": 5,
            "remind_at": ["tomorrowT07:00", "+3h"],
            "assignee": "me",
        },
        {"title": "Rent", "if_missed": "keep", "skip_dates": ["+3d/+5d"], "notify": ["me"], **daily},
        {"title": "Water", "repeat_from": "completion", "notes": "Rain\r\nwater", "minutes": 5, **daily},
        {"title": "Plan", "section": "Later", "start": "someday", "subtasks": ["Think"], "blocked_by": ["Call"]},
        {"title": "Bins", "list": "Home", "rotate": ["Ben", "me"], "notify": ["everyone"], **daily},
        *({"title": title} for title in ("Dropped", "Mistake")),
        {"title": "Claimed", **{field.name: "Some text" for field in PLAIN_TEXT_FIELDS}},
    ]
    user.call("add_todos", todos=todos)
    user.call("import_todos", text='[{"uuid": "1", "description": "Imported"}]')
    for title in ("Run", "Bins"):
        user.call("complete_todo", title=title)
    changes = [
        {"find": "Run", "shift_days": 1},
        {"find": "Dropped", "status": "cancelled", "comment": "Too dear"},
        {"find": "Mistake", "status": "trashed"},
        {"find": "Water", "after": "top", "spent": 20},
    ]
    user.call("update_todos", changes=changes)
    user.call("claim_todo", agent="a1", id="Claimed")
    return user


def test_every_field_of_a_todo_comes_back(full_account, new_user, browser_of):
    before, new = stored(full_account), new_user()
    blank = {
        field.name for field in structs.fields(Todo) if all(getattr(t, field.name) == field.default for t in before)
    }
    assert not blank - {"snoozes", "excused", "lapsed_claim"}, "Give these a value in `full_account`."

    new.call("import_todos", text=browser_of(full_account).get("/account/export").text)
    after = stored(new)
    for now, was in zip(comparable(after, new), comparable(before, full_account), strict=True):
        assert now == was
    assert [todo.source_id for todo in after] == [todo.source_id or f"duebook:{todo.id}" for todo in before]
    assert [todo.notes for todo in after if todo.title == "Bins"][1].startswith("Taking turns: me, Ben")


def test_comments_keep_their_time_and_name_their_author(new_user, browser_of, clock):
    user, ben, new = new_user(BERLIN, "Robin"), new_user(name="Ben"), new_user(BERLIN, "Sam")
    ben.call("join_list", link=user.call("share_list", list="Home", role="editor").data["link"])
    (task,) = user.call("add_todo", title="Paint", list="Home").tasks
    for author, text in ((ben, "Blue?"), (user, "Green")):
        author.call("update_todos", changes=[{"id": task["id"], "comment": text}])
        clock.advance(days=1)
    (imported,) = new.call("import_todos", text=browser_of(user).get("/account/export").text).tasks
    was, now = (
        who.call("list_todos", ids=[t["id"]]).tasks[0]["comments"] for who, t in ((user, task), (new, imported))
    )
    assert [each["text"] for each in now] == ["Ben: Blue?", "Green"]
    assert [each["when"] for each in now] == [each["when"] for each in was]


@pytest.mark.parametrize("version", [1, 2, 3])
@pytest.mark.parametrize(
    ("change", "open_copies"), [({}, 1), ({"notes": "The blue one"}, 2), ({"find": "Water", "notes": "Cold"}, 2)]
)
def test_reopening_an_imported_repeat_does_what_it_did_before(new_user, browser_of, version, change, open_copies):
    old, new = new_user(BERLIN), new_user(BERLIN)
    old.call("add_todo", title="Pills", due="todayT20:00", repeat="FREQ=DAILY", subtasks=["Water"])
    old.call("complete_todo", title="Pills")
    if change:
        old.call("update_todos", changes=[{"find": "Pills"} | change])
    export = browser_of(old).get("/account/export").json() | {"version": version}
    for todo in export["todos"] if version == 1 else ():
        todo.pop("next_changed", None)
    new.call("import_todos", text=json.dumps(export))
    for user in (old, new):
        (done,) = user.call("list_todos", status="completed", query="Pills").tasks
        user.call("update_todos", changes=[{"id": done["id"], "status": "open"}])
        assert user.call("list_todos", query="Pills").data["total"] == open_copies


VERSION_1 = """\
{"format":"duebook","version":1,"exported_at":"2027-01-01T08:00:00Z","settings":{"timezone":"Europe/Berlin"},
"lists":[{"name":"Inbox"},{"name":"Old","archived":true},{"name":"Gone","deleted_at":"2027-01-01T07:00:00Z"}],
"todos":[
{"id":"a","title":"Rent","list":"Old","next":"b","due":"2026-12-31T09:00+01:00","repeat":"FREQ=MONTHLY",
"series":{"first":"2026-12-31","scheduled":"2026-12-31","at":"09:00:00","zone":"Europe/Berlin"},
"added_at":"2026-12-01T08:00:00Z","completed_at":"2026-12-31T08:00:00Z"},
{"id":"b","title":"Rent","list":"Old","due":"2027-02-01T09:00+01:00","deadline":"2027-02-03","start":"2027-01-29",
"priority":"high","tags":["money"],"notes":"By transfer","repeat":"FREQ=MONTHLY","repeat_from":"completion",
"series":{"first":"2026-12-31","scheduled":"2027-01-31","number":2,"at":"09:00:00","zone":"Europe/Berlin"},
"due_shift":1,"start_shift":1,"remind":30,"minutes":5,"assignee":"me","added_at":"2026-12-31T08:00:00Z"},
{"id":"c","title":"Check the sum","list":"Old","parent":"b","added_at":"2026-12-31T09:00:00Z"},
{"id":"d","title":"Lost","list":"Gone","added_at":"2026-12-01T08:00:00Z","trashed_at":"2027-01-02T07:00:00Z"}
]}"""


def test_a_version_1_export_opens_whole(new_user, browser_of):
    user = new_user()
    assert user.call("import_todos", text=VERSION_1).data["warnings"] == []
    was, now = json.loads(VERSION_1), browser_of(user).get("/account/export").json()
    old_ids = {todo["id"]: todo.pop("source_id").removeprefix("duebook:") for todo in now["todos"]}
    for todo in now["todos"]:
        todo |= {key: old_ids[todo[key]] for key in ("id", "parent", "next") if key in todo}
    assert now["todos"] == [was["todos"][0] | {"next_changed": True}, *was["todos"][1:]]
    assert now["settings"]["timezone"] == BERLIN
    assert {each["name"]: len(each) for each in now["lists"]} == {"Inbox": 1, "Old": 2, "Gone": 2}


@pytest.mark.slow
def test_an_export_past_the_limits_of_other_files_is_imported(new_user, browser_of):
    todos = [{"title": f"Todo {number}", "notes": "🙂 " + "n" * 400} for number in range(limits.IMPORT_TODOS + 400)]
    content = json.dumps({"format": "duebook", "version": 2, "todos": todos}).encode()
    for _ in range(2):  # what is exported from the first account goes into the second
        assert len(content) > limits.IMPORT_BYTES
        visitor = browser_of(new_user())
        fields = {"csrf_token": visitor.csrf_token, "previewed": "a.json"}
        assert visitor.post(
            "/account/import", data=fields, files={"file": ("a.json", content)}, timeout=200
        ).is_redirect
        content = visitor.get("/account/export", timeout=200).content
    assert [{key: todo[key] for key in ("title", "notes")} for todo in json.loads(content)["todos"]] == todos
