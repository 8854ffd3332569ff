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
