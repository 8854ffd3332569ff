"""An account, exported as JSON and imported into a new one."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.formats.helpers import BERLIN, ZONES
from tests.support.calls import add, edit, share

words = st.text(st.sampled_from(list("aZé搬😀 =\"'\\,;#@")), min_size=1, max_size=6).filter(str.strip)
days = st.sampled_from(["2026-12-30", "2027-01-31", "2027-03-14", "2027-10-31"])
new_todos = st.fixed_dictionaries(
    {"title": words},
    optional={
        "list": st.sampled_from(["Home", "Café"]),
        "due": days | days.map(lambda day: f"{day}T02:30"),
        "deadline": days,
        "start": days,
        "priority": st.sampled_from(["high", "medium", "low"]),
        "tags": st.lists(words, max_size=2),
        "notes": st.lists(words, max_size=3).map("\r\n".join),
        "repeat": st.sampled_from(["FREQ=DAILY", "FREQ=MONTHLY;COUNT=3", "FREQ=WEEKLY;BYDAY=MO,TH"]),
        "remind": st.integers(1, 99),
        "minutes": st.integers(1, 99),
        "assignee": st.just("me"),
        "subtasks": st.lists(words, max_size=2),
    },
)
fates = st.sampled_from(["leave", "complete", "shift", "delete"])


def comparable(text):
    """Ids become places in the file. A pause goes on from the importer's today, which may be another day."""
    export = json.loads(text)
    place = {todo["id"]: number for number, todo in enumerate(export["todos"])}
    links = ("id", "parent", "next", "source_id")
    todos = [todo | {key: place.get(todo.get(key)) for key in links} | {"excused": None} for todo in export["todos"]]
    lists = [each | {"deleted_at": "deleted_at" in each} for each in export["lists"]]
    return export["settings"].get("timezone"), lists, todos


def seen_by(user):
    tasks = [task for status in ("all", "trashed") for task in user.call("list_todos", status=status, limit=200).tasks]
    return [task | {"id": None, "parent": "parent" in task, "assignee": "assignee" in task} for task in tasks]


@settings(max_examples=20)
@given(st.sampled_from([None, *ZONES]), st.lists(st.tuples(new_todos, fates), min_size=1, max_size=5))
def test_a_new_account_gets_equal_todos(new_user, export_of, zone, story):
    old, new = new_user(zone), new_user()
    added = old.call("add_todos", todos=[todo for todo, _ in story]).tasks
    for task, (todo, fate) in zip(added, story, strict=False):
        if fate == "complete":
            old.call("complete_todo", id=task["id"])
        elif fate == "shift" and "due" in todo:
            old.call("update_todos", changes=[{"id": task["id"], "shift_days": 2}])
        elif fate == "delete":
            old.call("delete_todos", ids=[task["id"]])

    exported = export_of(old)
    assert new.call("import_todos", text=exported).data["warnings"] == []
    assert comparable(export_of(new)) == comparable(exported)
    assert seen_by(new) == seen_by(old)


def test_archived_empty_and_deleted_lists_come_along(new_user, export_of):
    old, new = new_user(BERLIN, "Robin"), new_user()
    old.call("add_todos", todos=[{"title": "Kept", "list": "Old"}, {"title": "Lost", "list": "Gone"}])
    old.call("save_list", list="Old", archived=True)
    old.call("save_list", name="Empty")
    old.call("delete_list", list="Gone")

    exported = export_of(old)
    assert json.loads(exported)["settings"] == {"timezone": BERLIN, "display_name": "Robin"}
    new.call("import_todos", text=exported)
    assert comparable(export_of(new)) == comparable(exported)
    assert new.call("get_agenda").data["lists"] == old.call("get_agenda").data["lists"]

    (lost,) = new.call("list_todos", status="trashed").tasks
    assert new.call("update_todos", changes=[{"id": lost["id"], "status": "open"}]).tasks[0]["list"] == "Gone"


def test_a_moved_occurrence_does_not_move_the_imported_series(new_user, export_of):
    old, new = new_user(BERLIN), new_user("Pacific/Auckland")
    (task,) = old.call("add_todo", title="Rent", due="2027-01-31", repeat="FREQ=MONTHLY").tasks
    following = old.call("complete_todo", id=task["id"]).tasks[1]
    old.call("update_todos", changes=[{"id": following["id"], "due": "2027-03-02"}])
    assert new.call("import_todos", text=export_of(old)).data["total"] == 2
    reply = new.call("complete_todo", title="Rent")
    assert reply.tasks[1]["due"] == "2027-03-31"
    assert new.call("list_todos").data["timezone"] == "Pacific/Auckland"


def test_an_old_backups_trash_is_kept_and_its_import_can_be_undone(new_user):
    todos = [{"title": "Old", "trashed_at": "2025-01-01T00:00:00Z"}, {"title": "Open"}]
    user = new_user()
    user.call("import_todos", text=json.dumps({"format": "duebook", "version": 1, "todos": todos}))
    assert [task["title"] for task in user.call("list_todos", status="trashed").tasks] == ["Old"]
    user.call("undo")
    assert user.call("list_todos").tasks == []


def sections_of(user):
    return [each for (each,) in user.sql("select sections from duebook.lists where not inbox")]


@pytest.mark.parametrize("name", ["json", "markdown"])
def test_sections_come_back_in_order_and_empty_ones_too(new_user, export_of, name):
    old, new = new_user(), new_user()
    add(old, "Peas", list="Shop", section="Frozen")
    old.call("save_list", list="Shop", sections=["Fruit", "Frozen", "Dairy"])
    new.call("import_todos", text=export_of(old, name))
    assert sections_of(new) == [["Fruit", "Frozen", "Dairy"]]
    new.call("save_list", list="Shop", remove_sections=["Fruit"])
    new.call("import_todos", text=export_of(old, name))
    assert sections_of(new) == [["Frozen", "Dairy"]]


def test_an_empty_todoist_section_joins_a_list_and_goes_with_the_undo(new_user):
    user, text = new_user(), "TYPE,CONTENT,INDENT\nsection,Later,\nsection,Now,\ntask,Paint,1\n"
    user.call("save_list", list="Home", sections=["Own"])
    user.call("import_todos", text=text, list="Home")
    assert sections_of(user) == [["Own", "Later", "Now"]]
    user.call("undo")
    assert sections_of(user) == [["Own"]]


def test_a_muted_list_stays_muted(new_user, export_of):
    old, new = new_user(), new_user()
    share(new_user(), "Club", old)
    old.call("save_list", list="Club", muted=True)
    new.call("import_todos", text=export_of(old))
    assert [each["name"] for each in new.call("list_lists").data["lists"] if each.get("muted")] == ["Club"]


def test_an_export_holds_nothing_from_before_joining_or_of_another_list(new_user, export_of):
    ann, ben = new_user(), new_user()
    secret = add(ann, "Secret", list="Club")
    add(ann, "Open", list="Club", blocked_by=[secret])
    edit(ann, secret, status="trashed")
    done, following = ann.call("complete_todo", id=add(ann, "Bins", list="Club", repeat="FREQ=DAILY")).tasks
    edit(ann, following["id"], list="Inbox")
    share(ann, "Club", ben)
    text = export_of(ben)
    assert done["id"] in text and not [each for each in ("Secret", secret, following["id"]) if each in text]
