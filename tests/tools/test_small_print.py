"""The less obvious halves of what the tools promise."""

import pytest

from tests.support.calls import add, add_many, complete, edit, edit_refused, find, get, share, titles


def test_five_times_to_ring_are_the_most_and_a_snooze_is_none_of_them(user):
    times = [f"tomorrowT0{hour}:00" for hour in range(1, 7)]
    assert "5" in user.refused("add_todo", title="Call", remind_at=times)
    todo = add(user, "Call", remind_at=times[:5])
    assert len(edit(user, todo, snooze="+20min").tasks[0]["remind_at"]) == 5


def test_three_m_is_refused_with_both_meanings_and_a_weekday_is_never_today(user):
    assert all(form in user.refused("add_todo", title="A", due="+3m") for form in ("+3mo", "+3min"))
    assert get(user, add(user, "A", due="saturday", deadline="+1y")).items() >= {
        ("due", "2027-01-09"),
        ("deadline", "2028-01-02"),
    }


def test_blocked_by_replaces_the_set(user):
    first, second = add(user, "First"), add(user, "Second")
    assert edit(user, add(user, "Third", blocked_by=[first]), blocked_by=[second]).tasks[0]["blocked_by"] == [second]


@pytest.mark.parametrize("status", ["completed", "cancelled", "trashed"])
def test_any_closing_of_a_blocker_says_what_became_ready(user, status):
    first = add(user, "First")
    second = add(user, "Second", blocked_by=[first])
    assert edit(user, first, status=status).data["unblocked"] == [second]


def test_a_new_todo_goes_last_though_others_were_placed_from_app(user):
    add_many(user, [{"title": title} for title in "abc"])
    edit(user, "a", after="c"), edit(user, "c", after="top")
    add(user, "d")
    assert titles(user, sort="plan") == [
        todo["title"] for todo in user.call("show_todos", list="Inbox", sort="plan").tasks
    ]
    assert titles(user, sort="plan") == ["c", "b", "a", "d"]


def test_a_rotation_goes_on_from_the_given_assignee(user, other):
    share(user, "Home", other)
    bins = add(user, "Bins", list="Home", repeat="FREQ=WEEKLY", rotate=["me", "Ben"], assignee="Ben")
    assert get(user, bins)["assignee"] == "Ben" and complete(user, bins)["assignee"] == "Ana"


def test_a_copy_in_another_list_keeps_nothing_of_those_who_are_not_in_it(user, other):
    share(user, "Home", other)
    bins = add(user, "Bins", list="Home", repeat="FREQ=WEEKLY", rotate=["Ben", "me"])
    edit(other, bins, comment="Glass too")
    copy = add(user, "Office bins", copy_of=bins, list="Work")
    assert not get(user, copy).keys() & {"assignee", "comments"}
    share(user, "Work", other)
    assert "Ben" not in get(user, copy).get("rotate", ())


def test_the_day_added_shows_only_where_age_was_asked_about(user):
    todo = add(user, "A")
    asked = [{}, {"sort": "plan"}, {"sort": "newest"}, {"ids": [todo]}]
    assert ["added_on" in find(user, **each)[0] for each in asked] == [False, False, True, True]


def test_a_cancelled_occurrence_is_no_completion_and_a_skipped_one_keeps_the_streak(user, clock):
    run = add(user, "Run", due="today", repeat="FREQ=DAILY")
    third = complete(user, complete(user, run)["id"])
    assert third["streak"] == edit(user, third["id"], status="skipped").tasks[0]["streak"] == 2
    edit(user, third["id"], status="cancelled")
    assert len(find(user, completed_from="today")) == 2 and titles(user, status="open") == []


def test_the_trash_comes_newest_first(user):
    ids = [add(user, f"n{n}", due=f"+{n}d") for n in range(3)]
    for todo in (ids[1], ids[0], ids[2]):
        edit(user, todo, status="trashed")
    assert titles(user, status="trashed") == ["n2", "n0", "n1"]


def test_moving_a_monthly_series_moves_its_day_of_the_month(user):
    rent = add(user, "Rent", repeat="FREQ=MONTHLY;BYMONTHDAY=5")
    edit(user, rent, due="2027-01-20", series=True)
    assert complete(user, rent)["due"] == "2027-02-20"


def test_moving_the_series_of_a_closed_occurrence_names_the_open_one(user):
    first = add(user, "Bins", repeat="FREQ=WEEKLY;BYDAY=MO")
    following = complete(user, first)["id"]
    assert following in edit_refused(user, first, due="tuesday", series=True)


def test_a_past_day_works_in_a_change_and_for_a_repeat_from_completion(user):
    filters = add(user, "Filter", due="-5d", repeat="FREQ=WEEKLY", repeat_from="completion")
    done, following = edit(user, filters, status="completed", on="-3d").tasks
    assert (done["completed_on"], following["due"]) == ("2026-12-30", "2027-01-06")


def test_a_subtasks_section_cannot_be_cleared_in_silence(user):
    add(user, "Trip", section="Soon", subtasks=["Pack"])
    assert "parent's section" in edit(user, "Pack", clear=["section"]).data["note"]


def test_a_claim_lasts_an_hour_and_keeps_its_todo_from_being_ready(user, clock):
    add(user, "Step")
    user.call("claim_todo", agent="one")
    clock.advance(minutes=59)
    assert titles(user, ready=True) == []
    clock.advance(minutes=2)
    assert titles(user, ready=True) == ["Step"]


@pytest.mark.parametrize("time", ["", "T07:00"])
def test_ticking_yesterdays_habit_leaves_todays_though_it_was_put_off_to_today(user, time):
    add(user, "Run", due=f"2027-01-01{time}", repeat="FREQ=DAILY")
    user.call("update_todos", changes=[{"where": {"overdue": True}, "due": "today"}])
    ticked = user.call("complete_todo", title="run", on="yesterday")
    assert ticked.tasks[1]["due"] == f"2027-01-02{time}" and "not due" not in ticked.text


def test_a_subtasks_cancelled_series_does_not_come_back_with_its_repeating_parent(user):
    chores = add(user, "Chores", repeat="FREQ=WEEKLY", subtasks=["Dust"])
    add(user, "Water", parent=chores, repeat="FREQ=DAILY")
    user.call("update_todos", changes=[{"where": {"parent": chores}, "status": "cancelled"}])
    complete(user, chores)
    assert titles(user, status="open") == ["Chores", "Dust"]
