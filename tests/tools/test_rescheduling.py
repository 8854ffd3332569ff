"""What else follows when a date, a zone or a repeat's rule changes."""

import pytest

from tests.support.calls import (
    add,
    complete,
    edit,
    find,
    get,
    note,
    share,
    undo,
)


@pytest.mark.parametrize("start", ["2027-02-01", "someday"])
def test_a_due_before_the_start_clears_that(user, start):
    todo = add(user, "Tyres", start=start)
    reply = edit(user, todo, due="today")
    assert "start" not in reply.tasks[0] and "was cleared" in reply.text
    assert [each["id"] for each in user.call("get_agenda").tasks] == [todo]
    assert undo(user, reply).tasks[0]["start"] == start
    assert edit(user, todo, due="today", start=start).tasks[0]["start"] == start


def test_a_due_before_a_parents_start_says_that_it_stays_hidden(user):
    todo = add(user, "Tiles", parent=add(user, "Bathroom", start="2027-02-01"))
    assert "stays off the agenda until its start, 2027-02-01" in edit(user, todo, due="today").text


def test_a_tick_during_a_hold_goes_to_the_first_date_after_it(user):
    todo = add(user, "Swim", due="2027-01-04", repeat="FREQ=WEEKLY", start="2027-01-20")
    following = complete(user, todo)
    assert (following["due"], following["start"]) == ("2027-01-25", "2027-01-20")


def test_a_subtask_keeps_its_clock_time_when_its_parent_does(new_user):
    user = new_user(timezone="Europe/London")
    parent = add(user, "Morning", due="tomorrowT09:00", repeat="FREQ=DAILY")
    complete(user, add(user, "Stretch", parent=parent, due="tomorrowT09:15"))
    user.call("update_settings", timezone="America/New_York")
    complete(user, parent)
    assert [todo["due"] for todo in find(user, status="open")] == ["2027-01-04T09:00", "2027-01-04T09:15"]


def test_a_subtask_moves_on_the_clocks_of_its_series_whoever_ticks(new_user, other):
    user = new_user(timezone="America/New_York")
    share(user, "Team", other)
    parent = add(user, "Morning", list="Team", due="2027-03-13T09:00", repeat="FREQ=DAILY")
    add(user, "Stretch", parent=parent, due="2027-03-13T09:15")
    complete(other, parent)
    assert [todo["due"] for todo in find(user, status="open")] == ["2027-03-14T09:00", "2027-03-14T09:15"]


def test_the_first_zone_moves_a_clock_reading_but_not_an_instant(new_user):
    user = new_user()
    todo = add(user, "Oven", remind_at=["+3h", "todayT13:00"])
    user.call("update_settings", timezone="Asia/Tokyo")
    assert get(user, todo)["remind_at"] == ["2027-01-02T13:00", "2027-01-03T00:00"]


def test_cancelling_a_completed_todo_keeps_its_day(user):
    todo = add(user, "Call")
    user.call("complete_todo", id=todo, on="-3d")
    (cancelled,) = edit(user, todo, status="cancelled").tasks
    assert (cancelled["cancelled"], cancelled["completed_on"]) == (True, "2026-12-30")


def test_counting_from_completion_moves_the_due_to_follow_the_last_one(user):
    first = add(user, "Filter", due="2026-12-20T09:00", repeat="FREQ=MONTHLY")
    todo = user.call("complete_todo", id=first, on="2026-12-28").tasks[1]["id"]
    reply = edit(user, todo, repeat_from="completion")
    assert reply.tasks[0]["due"] == "2027-01-28T09:00" and "last done on 2026-12-28" in reply.text
    never_done = add(user, "Descale", due="2027-01-20", repeat="FREQ=MONTHLY")
    assert edit(user, never_done, repeat_from="completion").tasks[0]["due"] == "2027-01-20"


@pytest.mark.parametrize(("series", "due", "rule"), [(None, "2027-01-05T09:00", ";BYHOUR=9"), (True, "2027-01-05", "")])
def test_clearing_the_time_is_for_one_occurrence_unless_the_series_is_meant(user, series, due, rule):
    todo = add(user, "Walk", due="2027-01-04", repeat="FREQ=DAILY;BYHOUR=9")
    assert edit(user, todo, clear=["time"], series=series).tasks[0]["due"] == "2027-01-04"
    following = complete(user, todo)
    assert (following["due"], following["repeat"]) == (due, f"FREQ=DAILY{rule}")


@pytest.mark.parametrize("end", ["UNTIL=20270112", "COUNT=2"])
def test_giving_a_series_an_end_does_not_move_it_to_a_moved_occurrence(user, end):
    todo = add(user, "Report", due="2027-01-04T09:00", repeat="FREQ=WEEKLY")
    edit(user, todo, due="2027-01-06T17:00")
    edit(user, todo, repeat=f"FREQ=WEEKLY;{end}")
    following = complete(user, todo)
    assert following["due"] == "2027-01-11T09:00" and complete(user, following["id"]) is None


def test_deadlines_shift_only_when_asked_to(user):
    add(user, "Report", due="+1d", deadline="+2d")
    add(user, "Call", due="+1d")
    moved = user.call("update_todos", changes=[{"where": {"list": "Inbox"}, "shift_deadline": 7}])
    assert [(todo["due"], todo["deadline"]) for todo in moved.tasks] == [("2027-01-03", "2027-01-11")]
    assert "without a deadline" in moved.data["note"]


@pytest.mark.parametrize("change", [{"shift_days": 5}, {"due": "+5d"}, {"deadline": "-1d"}])
def test_a_due_past_its_deadline_is_said(user, change):
    assert "after its deadline" in note(edit(user, add(user, "Tax", due="today", deadline="+2d"), **change))


def test_a_change_of_zone_keeps_a_private_repeats_clock_and_a_single_times_instant(new_user, other):
    user = new_user(timezone="Europe/Berlin")
    share(user, "Home", other)
    pills, call = add(user, "Pills", due="tomorrowT08:00", repeat="FREQ=DAILY"), add(user, "Call", due="tomorrowT08:00")
    bins = add(user, "Bins", due="tomorrowT08:00", repeat="FREQ=DAILY", list="Home")
    moved = user.call("update_settings", timezone="America/New_York")
    assert [get(user, todo)["due"][11:] for todo in (pills, call, bins)] == ["08:00", "02:00", "02:00"]
    assert all(words in note(moved) for words in ("keep their clock time", "same instant", "shared lists"))
    following = complete(user, pills)
    undo(user, moved)
    assert [get(user, todo)["due"][11:] for todo in (following["id"], call, bins)] == ["08:00"] * 3


@pytest.mark.parametrize(("hour", "due"), [(9, "2027-01-03T09:00"), (13, "2027-01-02T13:00")])
def test_a_new_repeat_without_a_due_is_never_overdue_at_once(user, hour, due):
    assert get(user, add(user, "Pill", repeat=f"FREQ=DAILY;BYHOUR={hour}"))["due"] == due


@pytest.mark.parametrize("status", ["completed", "cancelled"])
def test_closing_a_parent_says_that_a_subtasks_repeat_ends(user, status):
    water = add(user, "Water", parent=add(user, "Garden"), repeat="FREQ=DAILY")
    assert f"({water}) ends" in edit(user, "Garden", status=status).data["note"]
