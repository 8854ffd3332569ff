"""Changes that reach todos and lists which the call never names, so that a draft must load them by itself."""

import pytest

from tests.support.calls import add, add_many, complete, edit, find, get, share, summaries, titles, undo


def test_a_move_into_a_new_lists_section_can_be_undone_and_redone(user):
    todo = add(user, "Paint")
    moved = edit(user, todo, list="House", section="Hall")
    undo(user, undo(user, moved))
    assert get(user, todo) == moved.tasks[0]


def test_undo_names_the_deleted_list_that_a_todo_with_a_section_would_go_back_to(user):
    moved = edit(user, add(user, "Paint", list="House", section="Hall"), list="Inbox")
    user.call("delete_list", list="House")
    assert "was deleted" in user.refused("undo", change=moved.data["change"])


@pytest.mark.parametrize("mover", ["user", "other"])
def test_undo_brings_back_no_link_to_a_todo_that_has_left_the_list(user, other, mover):
    share(user, "Home", other)
    mover = {"user": user, "other": other}[mover]
    sand = add(user, "Sand", list="Home")
    paint = add(user, "Paint", list="Home", blocked_by=[sand])
    freed = edit(user, paint, clear=["blocked_by"])
    edit(mover, sand, list="Inbox")
    undo(user, freed)
    assert "blocked_by" not in get(mover, paint) and titles(mover, list="Home", ready=True) == ["Paint"]


def test_undo_brings_back_no_link_that_would_close_a_cycle_through_a_parent(user):
    add_many(user, [{"title": "Hall", "subtasks": ["Sand"]}, {"title": "Paint", "blocked_by": ["Sand"]}])
    freed = edit(user, "Paint", clear=["blocked_by"])
    edit(user, "Hall", blocked_by=["Paint"])
    assert "cycle" in undo(user, freed).data["note"] and titles(user, ready=True) == ["Paint"]


def test_an_author_undoes_what_they_still_can_of_an_old_change_and_so_clears_the_way(user, other, clock):
    share(user, "Home", other)
    share(user, "Club", other)
    bins, dues = add(user, "Bins", list="Home"), add(other, "Dues", list="Club")
    first = edit(user, bins, priority="low")
    second = other.call("update_todos", changes=[{"id": todo, "priority": "high"} for todo in (bins, dues)])
    edit(user, dues, list="Inbox")
    other.call("set_member", list="Club", member="me", role="none")
    clock.advance(hours=2)
    assert "undo cannot revert that" in other.refused("undo")
    assert "no longer edit" in undo(other, second).data["note"]
    assert "priority" not in undo(user, first).tasks[0]


def test_a_change_undone_in_one_members_own_list_counts_as_undone_for_all(user, other, new_user):
    share(user, "Home", other)
    share(user, "Home", third := new_user(name="Cy"))
    bins = add(user, "Bins", list="Home")
    first = edit(user, bins, priority="low")
    second = other.call(
        "update_todos", changes=[{"id": todo, "priority": "high"} for todo in (bins, add(other, "Own"))]
    )
    edit(third, bins, priority="low")
    third.call("set_member", list="Home", member="me", role="none")
    undo(other, second)
    assert "priority" not in undo(user, first).tasks[0]
    assert all(summary.strip() for summary in summaries(user))


def test_a_claim_ends_where_its_holder_can_no_longer_give_it_back(user, other):
    share(user, "Home", other)
    bins = add(user, "Bins", list="Home")
    other.call("claim_todo", agent="one")
    assert "claimed_by" not in edit(user, bins, list="Inbox").tasks[0]


def test_undoing_an_assignment_to_somebody_who_left_gives_the_todo_back(user, other):
    share(user, "Home", other)
    handed = edit(user, add(user, "Bins", list="Home", assignee="me"), assignee="Ben")
    other.call("set_member", list="Home", member="me", role="none")
    assert undo(user, handed).tasks[0]["assignee"] == "Ana"


def test_an_edit_with_nothing_left_to_revert_stops_blocking_once_it_is_undone(user, other):
    share(user, "Home", other)
    bins = add(user, "Bins", list="Home")
    first, second = edit(user, bins, priority="low", minutes=5), edit(user, bins, priority="high")
    edit(other, bins, priority="low")
    other.call("set_member", list="Home", member="me", role="none")
    assert second.data["change"] in user.refused("undo", change=first.data["change"])
    assert "Nothing was left" in undo(user, second).data["note"]
    assert not undo(user, first).tasks[0].keys() & {"priority", "minutes"}


@pytest.mark.parametrize(
    ("where", "changed"),
    [({"parent": "renovation"}, ["Tiles"]), ({"ids": ["Strawberry", "tiles"]}, ["Strawberry", "Tiles"])],
)
def test_a_word_of_ten_letters_names_a_todo_in_a_filter_that_writes(user, where, changed):
    add_many(user, [{"title": "Kitchen renovation", "subtasks": ["Tiles"]}, {"title": "Strawberry"}])
    user.call("update_todos", changes=[{"where": where, "priority": "high"}])
    assert sorted(titles(user, priority="high")) == changed


def test_a_subtask_whose_series_went_on_elsewhere_does_not_repeat_with_its_old_parent(user):
    parent = add(user, "Chores", repeat="FREQ=WEEKLY")
    following = complete(user, add(user, "Water", parent=parent, repeat="FREQ=DAILY"))["id"]
    edit(user, following, clear=["parent"])
    complete(user, parent)
    assert [todo["id"] for todo in find(user, status="open", query="water")] == [following]


def test_an_agent_whose_member_became_a_viewer_is_given_other_work(user, other):
    share(user, "Home", other)
    add(user, "Bins", list="Home")
    other.call("claim_todo", agent="one")
    add(other, "Own")
    user.call("set_member", list="Home", member="Ben", role="viewer")
    assert [todo["title"] for todo in other.call("claim_todo", agent="one").tasks] == ["Own"]


def test_a_deleted_next_occurrence_keeps_its_own_parent_when_the_one_before_is_reopened(user):
    first, chores = add(user, "Bins", repeat="FREQ=WEEKLY"), add(user, "Chores")
    following = complete(user, first)["id"]
    edit(user, following, parent=chores, status="trashed")
    edit(user, first, status="open")
    assert edit(user, following, status="restored").tasks[0]["parent"] == chores
