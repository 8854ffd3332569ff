"""Changes that are each simple, and must stay right when they meet."""

import pytest

from tests.support.calls import add, add_many, complete, edit, find, get, ids_by_title, titles


@pytest.mark.parametrize("status", ["completed", "skipped"])
def test_a_subtask_that_the_call_moved_away_does_not_follow_its_old_parent(user, status):
    ids = ids_by_title(user.call("add_todo", title="Clean", repeat="FREQ=DAILY", subtasks=["Buy soap"]))
    moved = {"id": ids["Buy soap"], "list": "Shopping", "due": "2027-01-05"}
    user.call("update_todos", changes=[moved, {"id": ids["Clean"], "status": status}])
    assert find(user, list="Shopping", status="all") == [{**moved, "title": "Buy soap", "completed": False}]


@pytest.mark.parametrize("leaving", [{"clear": ["parent"]}, {"list": "Shopping"}, {"parent": "Errands"}])
def test_a_subtask_that_reopens_elsewhere_leaves_its_old_parent_completed(user, leaving):
    add(user, "Errands")
    ids = ids_by_title(user.call("add_todo", title="Clean", repeat="FREQ=DAILY", subtasks=["Buy soap"]))
    successor = complete(user, ids["Clean"])
    assert edit(user, ids["Buy soap"], status="open", **leaving).data["total"] == 1
    assert get(user, ids["Clean"])["completed"]
    assert not get(user, successor["id"])["completed"]


@pytest.mark.parametrize(("wanted", "near"), [("Read ch 12", "Read ch 1-2"), ("Résumé", "Resume")])
def test_a_title_equal_to_the_letter_wins_over_one_that_differs_in_hyphens_or_accents(user, wanted, near):
    add_many(user, [{"title": wanted}, {"title": near}])
    user.call("complete_todo", title=wanted.lower())
    assert titles(user, status="open") == [near]


def test_a_retry_by_title_spares_the_next_occurrence_though_the_completed_one_was_deleted(user):
    first = add(user, "Water", repeat="FREQ=DAILY")
    user.call("complete_todo", title="Water")
    user.call("delete_todos", ids=[first])
    retry = user.call("complete_todo", title="Water")
    assert [todo["id"] for todo in retry.tasks] == [first]
    assert "change" not in retry.data


@pytest.mark.parametrize("field", ["notes", "append_notes"])
def test_filters_cannot_multiply_notes_without_bound(user, field):
    add_many(user, [{"title": f"n{number}"} for number in range(501)])
    change = {"where": {"status": "open"}, field: "x" * 20_000}
    assert "10,000,000" in user.refused("update_todos", changes=[change])
    user.call("complete_todo", title="n500")
    assert user.call("update_todos", changes=[change], preview=True).data["total"] == 500


@pytest.mark.parametrize("order", [1, -1])
def test_trashing_the_rest_spares_what_the_call_names_and_its_family(user, order):
    add_many(
        user, [{"title": "Bike", "subtasks": ["Pump"]}, {"title": "Trip", "subtasks": ["Pack"]}, {"title": "Junk"}]
    )
    changes = [
        {"find": "bike", "list": "Errands"},
        {"find": "pack", "priority": "high"},
        {"where": {"list": "Inbox"}, "status": "trashed"},
    ]
    assert "left these alone" in user.call("update_todos", changes=changes[::order]).text
    assert titles(user, status="trashed") == ["Junk"]


@pytest.mark.parametrize(
    ("where", "change", "stays"),
    [
        ({"list": "Inbox"}, {"list": "Errands"}, False),
        ({"list": "Inbox"}, {"status": "completed"}, False),
        ({"section": "One"}, {"section": "Two"}, False),
        ({"tags": ["x"]}, {"remove_tags": ["x"]}, False),
        ({"tags": ["x"]}, {"add_tags": ["y"]}, True),
        ({"due_to": "+3d"}, {"due": "+4d"}, False),
        ({"due_to": "+3d"}, {"due": "+3d"}, True),
        ({"unassigned": True}, {"assignee": "me"}, False),
    ],
)
def test_a_where_leaves_what_an_earlier_change_took_out_of_it(user, where, change, stays):
    todo = add(user, "Bike", section="One", tags=["x"], due="today")
    user.call("update_todos", changes=[{"where": {"query": "bike"}, **change}, {"where": where, "priority": "low"}])
    assert ("priority" in get(user, todo)) == stays


def test_shifting_says_that_reminders_stay(user):
    add_many(user, [{"title": "Essay", "due": "2027-01-10", "remind_at": ["2027-01-09T20:00"]}])
    shifted = user.call("update_todos", changes=[{"find": "Essay", "shift_days": 2}])
    assert shifted.tasks[0]["remind_at"] == ["2027-01-09T20:00"]
    assert "did not move. Send `remind_at`" in shifted.text


@pytest.mark.parametrize(
    "days, due, remark", [(0, "2027-01-12", "left these alone"), (-7, "2027-01-05", "Shifts do not add up")]
)
def test_an_exception_to_a_shift_is_named(user, days, due, remark):
    add_many(user, [{"title": title, "due": "2027-01-12"} for title in ("Design", "Signing")])
    changes = [{"where": {"list": "Inbox"}, "shift_days": 7}, {"find": "Signing", "shift_days": days}]
    assert remark in user.call("update_todos", changes=changes).text
    assert {todo["title"]: todo["due"] for todo in find(user)} == {"Design": "2027-01-19", "Signing": due}
