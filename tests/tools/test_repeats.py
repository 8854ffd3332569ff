import pytest

from tests.support.calls import (
    add,
    complete,
    edit,
    edit_refused,
    find,
    get,
    note,
    share,
    titles,
)


def following_dues(user, todo, count):
    dues = []
    while len(dues) < count and (following := complete(user, todo)):
        todo = following["id"]
        dues.append(following["due"])
    return dues


def test_completing_closes_one_and_makes_the_next(user):
    fields = {"list": "Home", "tags": ["a"], "notes": "n", "priority": "low", "remind": 5, "assignee": "me"}
    todo = add(user, "Bins", due="2027-01-02", repeat="FREQ=WEEKLY", **fields)
    before = get(user, todo)
    reply = user.call("complete_todo", id=todo)
    done, following = reply.tasks
    assert done == {**before, "completed": True, "completed_on": "2027-01-02"}
    assert following == {**before, "id": following["id"], "due": "2027-01-09"} and following["id"] != todo
    assert "every week" in reply.text and find(user) == [following, done]


@pytest.mark.parametrize(
    ("due", "rule", "expected"),
    [
        ("2026-12-30", "FREQ=DAILY", ["2027-01-03", "2027-01-04"]),
        ("2027-02-01", "FREQ=WEEKLY", ["2027-02-08", "2027-02-15"]),
        ("2027-01-30", "FREQ=MONTHLY", ["2027-02-28", "2027-03-30"]),
        ("2028-02-29", "FREQ=YEARLY", ["2029-02-28", "2030-02-28"]),
        ("2027-01-29", "FREQ=MONTHLY;BYDAY=-1FR", ["2027-02-26", "2027-03-26"]),
        ("2027-03-13T09:00", "FREQ=DAILY", ["2027-03-14T09:00", "2027-03-15T09:00"]),
        ("2027-03-13T02:30", "FREQ=DAILY", ["2027-03-14T03:30", "2027-03-15T02:30"]),
        ("2027-01-02", "FREQ=DAILY;COUNT=2", ["2027-01-03"]),
        ("2027-01-02", "FREQ=WEEKLY;UNTIL=20270109", ["2027-01-09"]),
    ],
)
def test_next_dates(new_user, due, rule, expected):
    user = new_user(timezone="America/New_York")
    assert following_dues(user, add(user, "Again", due=due, repeat=rule), 2) == expected
    assert len(titles(user, status="completed")) == 2


def test_a_time_that_occurs_twice_is_the_first(new_user):
    user = new_user(timezone="America/New_York")
    following = complete(user, add(user, "Again", due="2027-11-06T01:30", repeat="FREQ=DAILY"))
    stored = user.sql("select due_at::text from duebook.todos where id = %s", [following["id"]])
    assert stored == [("2027-11-07 05:30:00+00",)]


def test_a_series_keeps_its_zone_whoever_completes_it(new_user, other):
    owner = new_user(timezone="America/New_York")
    share(owner, "Team", other)
    todo = add(owner, "Stand-up", list="Team", due="2027-03-13T09:00", repeat="FREQ=DAILY")
    assert (get(other, todo)["due"], complete(other, todo)["due"]) == ("2027-03-13T14:00", "2027-03-14T13:00")


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({"due": "2027-01-08"}, "2027-01-11T09:00"),
        ({"due": "2027-01-02"}, "2027-01-11T09:00"),
        ({"due": "2027-01-12"}, "2027-01-18T09:00"),
        ({"due": "2027-01-04T17:00"}, "2027-01-11T09:00"),
        ({"shift_days": 2}, "2027-01-11T09:00"),
        ({"clear": ["due"]}, "2027-01-11T09:00"),
        ({"due": "2027-01-08T17:00", "repeat": "FREQ=WEEKLY"}, "2027-01-15T17:00"),
    ],
)
def test_only_setting_repeat_moves_the_series(user, change, expected):
    todo = add(user, "Report", due="2027-01-04T09:00", repeat="FREQ=WEEKLY")
    assert edit(user, todo, **change).tasks[0]["repeat"] == "FREQ=WEEKLY"
    assert complete(user, todo)["due"] == expected


@pytest.mark.parametrize("due", ["2026-11-20", "2027-02-20"])
def test_from_completion_is_one_interval_after_today(user, due):
    todo = add(user, "Filter", due=due, repeat="FREQ=MONTHLY;INTERVAL=3", repeat_from="completion")
    assert complete(user, todo)["due"] == "2027-04-02"


def test_start_and_deadline_move_with_the_series_not_with_a_shift(user):
    todo = add(user, "Rent", due="2027-01-05", start="2027-01-03", deadline="2027-01-08", repeat="FREQ=MONTHLY")
    edit(user, todo, shift_days=2)
    following = complete(user, todo)
    assert [following[field] for field in ("due", "start", "deadline")] == ["2027-02-05", "2027-02-03", "2027-02-08"]


def test_without_a_due_it_starts_on_the_rules_first_date(user):
    assert get(user, add(user, "Gym", repeat="FREQ=WEEKLY;BYDAY=TU,FR"))["due"] == "2027-01-05"
    assert edit(user, add(user, "Walk"), repeat="FREQ=DAILY").tasks[0]["due"] == "2027-01-02"


@pytest.mark.parametrize(
    "rule", ["FREQ=HOURLY", "FREQ=YEARLY;BYMONTH=2;BYYEARDAY=1", "FREQ=DAILY;UNTIL=20200101", "every Monday"]
)
def test_a_rule_that_is_too_fine_or_never_fires_is_refused(user, rule):
    assert "repeat" in user.refused("add_todo", title="Again", repeat=rule)


def test_skipping_moves_on_and_logs_no_completion(user):
    todo = add(user, "Bins", due="today", repeat="FREQ=WEEKLY;COUNT=2")
    assert [(task["id"], task["due"]) for task in edit(user, todo, status="skipped").tasks] == [(todo, "2027-01-09")]
    assert titles(user, status="completed") == []
    assert "no later date" in edit_refused(user, todo, status="skipped")
    assert "repeating" in edit_refused(user, add(user, "Once"), status="skipped")


def test_skipping_by_filter_passes_over_what_cannot_be_skipped(user):
    add(user, "Once", due="today")
    add(user, "Last", due="today", repeat="FREQ=DAILY;COUNT=1")
    complete(user, add(user, "Bins", due="today", repeat="FREQ=WEEKLY"))
    reply = user.call("update_todos", changes=[{"where": {"status": "all"}, "status": "skipped"}])
    assert [(task["title"], task["due"]) for task in reply.tasks] == [("Bins", "2027-01-16")]
    assert "not skipped" in reply.text


def test_reopening_removes_an_untouched_successor(user):
    todo = add(user, "Bins", due="todayT18:00", repeat="FREQ=WEEKLY", subtasks=["Glass"])
    before = find(user)
    complete(user, todo)
    edit(user, todo, status="open")
    assert find(user, status="all") == before and find(user, status="trashed") == []


def test_setting_the_first_zone_does_not_touch_a_successor(new_user):
    user = new_user()
    todo = add(user, "Bins", due="todayT18:00", repeat="FREQ=WEEKLY")
    complete(user, todo)
    user.call("update_settings", timezone="Asia/Tokyo")
    edit(user, todo, status="open")
    assert [task["id"] for task in find(user)] == [todo]


def test_a_touched_successor_stays_and_is_not_made_twice(user):
    todo = add(user, "Bins", due="today", repeat="FREQ=WEEKLY")
    following = complete(user, todo)["id"]
    edit(user, following, notes="Glass too")
    edit(user, todo, status="open")
    assert len(find(user, status="open")) == 2
    complete(user, todo)
    assert [task["id"] for task in find(user, status="open")] == [following]


def test_a_cancelled_occurrence_is_no_completion_and_a_skipped_one_keeps_the_streak(user, clock):
    run = add(user, "Run", due="today", repeat="FREQ=DAILY")
    third = complete(user, complete(user, run)["id"])
    assert third["streak"] == edit(user, third["id"], status="skipped").tasks[0]["streak"] == 2
    edit(user, third["id"], status="cancelled")
    assert len(find(user, completed_from="today")) == 2 and titles(user, status="open") == []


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


@pytest.mark.parametrize("time", ["", "T07:00"])
def test_ticking_yesterdays_habit_leaves_todays_though_it_was_put_off_to_today(user, time):
    add(user, "Run", due=f"2027-01-01{time}", repeat="FREQ=DAILY")
    user.call("update_todos", changes=[{"where": {"overdue": True}, "due": "today"}])
    ticked = user.call("complete_todo", title="run", on="yesterday")
    assert ticked.tasks[1]["due"] == f"2027-01-02{time}" and "not due" not in ticked.text


def test_moving_one_occurrence_says_so_and_series_moves_them_all(user):
    bins = add(user, "Bins", due="2027-01-04T08:00", repeat="FREQ=WEEKLY;BYDAY=MO;COUNT=3")
    assert "Only this occurrence" in note(edit(user, bins, due="2027-01-05"))
    second = complete(user, bins)
    assert second["due"] == "2027-01-11T08:00"
    moved = edit(user, second["id"], due="2027-01-12T21:00", series=True)
    assert moved.tasks[0]["repeat"] == "FREQ=WEEKLY;BYDAY=TU;COUNT=3" and "Only this" not in note(moved)
    third = complete(user, second["id"])
    assert third["due"] == "2027-01-19T21:00" and complete(user, third["id"]) is None
