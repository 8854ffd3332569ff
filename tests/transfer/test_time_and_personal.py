"""Time entries, who completed a todo, and a user's own filters, order of Today and timer."""

import json

import pytest

from duebook.domain.file_formats import EXPORT_FILE_TYPES
from tests.support.calls import add, edit, share, titles, undo


def backup(**parts):
    return json.dumps({"format": "duebook", "version": 3, "todos": [{"id": "a", "title": "Saw"}], **parts})


def report(user, by):
    return user.call("get_report", **{"from": "-9d", "to": "today", "by": by}).data["rows"]


def test_time_entries_and_completions_come_back_and_are_no_comments(new_user, export_of):
    ann, ben, new = new_user(), new_user(name="Ben"), new_user()
    share(ann, "Shed", ben)
    saw, sand = (add(ann, title, list="Shed") for title in ("Saw", "Sand"))
    edit(ann, saw, spent=90, on="yesterday", comment="Long planks")
    edit(ann, saw, spent=-10, status="completed")
    edit(ben, sand, spent=30, status="completed")
    for name in EXPORT_FILE_TYPES:
        assert ("Long planks" in export_of(ann, name)) == (name == "json")
    assert "Time that others logged now counts as yours" in new.call("import_todos", text=export_of(ann)).text
    assert report(new, "day") == report(ann, "day")
    saw, sand = json.loads(export_of(new))["todos"]
    assert [(each["minutes"], each.get("text")) for each in saw["time_entries"]] == [(90, "Long planks"), (-10, None)]
    assert (saw["completed_by"], "comments" in saw) == ("me", False)
    assert (sand["time_entries"][0]["text"], sand["notes"]) == ("Ben", "Completed by: Ben")
    assert titles(new, completed_by="me", status="completed") == ["Saw"]


@pytest.mark.parametrize(("minutes", "day"), [(0, "2027-01-01"), (10**12, "2027-01-01"), (5, "0001-01-01")])
def test_a_time_entry_out_of_range_goes_to_the_notes(new_user, minutes, day):
    text = backup(todos=[{"title": "Saw", "time_entries": [{"minutes": minutes, "day": day}]}])
    (saw,) = new_user().call("import_todos", text=text).tasks
    assert (saw["notes"], saw.get("spent")) == (f"Time entry: {minutes} minutes on {day}", None)


def test_filters_day_order_and_timer_come_back_and_are_in_nobody_elses_export(new_user, export_of, clock):
    ann, ben, new = new_user(), new_user(), new_user()
    share(ann, "Shed", ben)
    saw, sand = (add(ann, title, list="Shed", due="today") for title in ("Saw", "Sand"))
    add(ann, "Mark", parent=saw)
    ann.call("plan_day", todos=[sand, saw])
    edit(ann, saw, timer="start")
    ann.call("save_filter", name="Soon", where={"list": "Shed", "due_to": "+1mo"})
    ann.call("save_filter", name="Steps", where={"parent": saw})
    assert json.loads(export_of(ben)).keys().isdisjoint({"filters", "day_order", "timer"})

    text = export_of(ann)
    undo(new, new.call("import_todos", text=text))
    assert json.loads(export_of(new)).keys().isdisjoint({"filters", "day_order", "timer"})
    new.call("import_todos", text=text)
    assert (titles(new, filter="Soon"), titles(new, filter="Steps")) == (["Saw", "Sand"], ["Mark"])
    assert [todo["title"] for todo in new.call("show_todos", view="today").tasks][:2] == ["Sand", "Saw"]
    clock.advance(minutes=25)
    assert new.call("update_todos", changes=[{"find": "Saw", "timer": "stop"}]).tasks[0]["spent"] == 25
    assert "change" not in new.call("import_todos", text=text).data


def test_ones_own_filter_and_timer_stay(new_user):
    user = new_user()
    edit(user, add(user, "Own", tags=["a"]), timer="start")
    user.call("save_filter", name="Quick", where={"tags": ["a"]})
    timer = {"todo": "a", "started_at": "2027-01-01T08:00:00Z"}
    reply = user.call("import_todos", text=backup(filters=[{"name": "quick", "where": {}}], timer=timer))
    assert "timer is left out" in reply.text and titles(user, filter="Quick") == ["Own"]


@pytest.mark.parametrize(
    "where",
    [
        {"list": "Gone"},
        {"assignee": "Ben"},
        {"parent": "b"},
        {"zoned": True},
        {"query": "a\0"},
        {"due_to": 10**15},
        {"max_minutes": 10**15},
    ],
)
def test_a_filter_that_cannot_be_kept_is_reported(new_user, where):
    user = new_user()
    reply = user.call("import_todos", text=backup(filters=[{"name": "Odd", "where": where}]))
    assert 'The filter "Odd" is left out' in reply.text and not user.call("list_lists").data.get("filters")


def test_an_unknown_condition_is_refused(new_user):
    text = backup(filters=[{"name": "Odd", "where": {"colour": "red"}}])
    assert 'unknown condition "colour"' in new_user().refused("import_todos", text=text)
