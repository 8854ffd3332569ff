"""What completing a repeating todo leads to. Today is Saturday 2027-01-02 unless a test says otherwise."""

from datetime import UTC, date, datetime
from zoneinfo import ZoneInfo

import pytest

from duebook.domain.errors import Refused
from duebook.domain.repeats.series import later_times, next_occurrence, start_series
from duebook.domain.todo import Todo
from tests.domain.repeating import Repeating

NEW_YORK = "America/New_York"


@pytest.mark.parametrize(
    ("rule", "due", "following"),
    [
        ("FREQ=WEEKLY", "2027-01-02", ["2027-01-09", "2027-01-16"]),
        ("FREQ=DAILY", "2026-12-30", ["2027-01-03"]),
        ("FREQ=DAILY;INTERVAL=10", "1900-01-01", ["2027-01-05"]),
        ("FREQ=MONTHLY", "2027-01-30", ["2027-02-28", "2027-03-30"]),
        ("FREQ=MONTHLY", "2027-01-31", ["2027-02-28", "2027-03-31", "2027-04-30"]),
        ("FREQ=MONTHLY;BYMONTHDAY=31", "2027-02-28", ["2027-03-31", "2027-04-30"]),
        ("FREQ=MONTHLY;BYMONTHDAY=30,31", "2027-01-31", ["2027-02-28", "2027-03-30", "2027-03-31"]),
        ("FREQ=MONTHLY;BYMONTHDAY=-1", "2028-01-31", ["2028-02-29", "2028-03-31"]),
        ("FREQ=MONTHLY;BYMONTHDAY=-31", "2027-01-01", ["2027-02-01", "2027-03-01"]),
        ("FREQ=MONTHLY;BYMONTHDAY=31;BYDAY=FR", "2027-01-02", ["2027-12-31"]),
        ("FREQ=MONTHLY;BYDAY=5SA", "2027-01-30", ["2027-05-29"]),
        ("FREQ=MONTHLY;BYDAY=MO,TU,WE,TH,FR;BYSETPOS=-1", "2027-01-29", ["2027-02-26", "2027-03-31"]),
        ("FREQ=MONTHLY;BYDAY=1MO,FR", "2027-01-01", ["2027-01-04", "2027-01-08"]),
        ("FREQ=YEARLY", "2028-02-29", ["2029-02-28", "2030-02-28", "2031-02-28", "2032-02-29"]),
        ("FREQ=YEARLY;BYMONTH=2;BYMONTHDAY=29", "2027-02-28", ["2028-02-29", "2029-02-28"]),
        ("FREQ=YEARLY;BYWEEKNO=20", "2027-05-18", ["2028-05-16"]),
        ("FREQ=WEEKLY;BYDAY=MO", "2027-01-06", ["2027-01-11", "2027-01-18"]),
        ("FREQ=WEEKLY;INTERVAL=2;BYDAY=TU,SU", "2027-01-05", ["2027-01-10", "2027-01-19"]),
        ("FREQ=WEEKLY;INTERVAL=2;BYDAY=TU,SU;WKST=SU", "2027-01-05", ["2027-01-17", "2027-01-19"]),
        ("FREQ=DAILY;COUNT=1", "2027-01-02", [None]),
        ("FREQ=DAILY;COUNT=3", "2027-01-02", ["2027-01-03", "2027-01-04", None]),
        ("FREQ=DAILY;COUNT=5", "2026-12-30", ["2027-01-03", None]),
        ("FREQ=DAILY;COUNT=4", "2026-12-30", [None]),
        ("FREQ=WEEKLY;BYDAY=MO;COUNT=2", "2027-01-06", ["2027-01-11", None]),
        ("FREQ=DAILY;UNTIL=20270103", "2027-01-02", ["2027-01-03", None]),
        ("FREQ=DAILY;UNTIL=20261231", "2026-12-30", [None]),
        ("FREQ=DAILY", "2999-12-30", ["2999-12-31", None]),
        ("FREQ=YEARLY;INTERVAL=5000", "2999-01-01", [None]),
    ],
)
def test_completing_today_again_and_again(rule, due, following):
    todo = Repeating(rule, due)
    assert todo.due == due
    assert [todo.complete() for _ in following] == following


@pytest.mark.parametrize(
    ("rule", "due"),
    [
        ("FREQ=DAILY", "2027-01-02"),
        ("FREQ=WEEKLY;BYDAY=TU,FR", "2027-01-05"),
        ("FREQ=WEEKLY;BYDAY=SA", "2027-01-02"),
        ("FREQ=MONTHLY;BYMONTHDAY=1", "2027-02-01"),
        ("FREQ=WEEKLY;BYDAY=MO;BYHOUR=9;BYMINUTE=30", "2027-01-04T09:30"),
    ],
)
def test_without_a_due_it_starts_on_the_rules_first_date(rule, due):
    assert Repeating(rule, zone=NEW_YORK).due == due


def test_every_other_tuesday_starts_on_the_coming_one():
    todo = Repeating("FREQ=WEEKLY;INTERVAL=2;BYDAY=TU")
    assert [todo.due, todo.complete()] == ["2027-01-05", "2027-01-19"]


@pytest.mark.parametrize(
    ("rule", "due"),
    [
        ("FREQ=DAILY;UNTIL=20270101", None),
        ("FREQ=WEEKLY;BYDAY=FR;UNTIL=20270105", None),
        ("FREQ=DAILY;UNTIL=20270105", "2027-01-06"),
        ("FREQ=MONTHLY;BYDAY=1MO;BYMONTHDAY=20", None),
        ("FREQ=MONTHLY;BYDAY=6MO", None),
        ("FREQ=WEEKLY;BYDAY=MO;BYSETPOS=2", "2027-01-04"),
        ("FREQ=DAILY;INTERVAL=7;BYDAY=TU", "2027-01-04"),
        ("FREQ=MONTHLY;INTERVAL=12;BYMONTH=3", "2027-01-04"),
    ],
)
def test_a_rule_that_never_fires_is_refused(rule, due):
    with pytest.raises(Refused, match="never fires"):
        Repeating(rule, due)


@pytest.mark.parametrize(
    ("moved_to", "following", "days_moved"),
    [("2027-01-08", "2027-01-11", 7), ("2027-01-02", "2027-01-11", 7), ("2027-01-11", "2027-01-18", 14)],
)
def test_moving_one_occurrence_does_not_move_the_series(moved_to, following, days_moved):
    todo = Repeating("FREQ=WEEKLY", "2027-01-04").move(moved_to)
    assert (todo.complete(), todo.days_moved) == (following, days_moved)


@pytest.mark.parametrize("moved_to", ["2027-01-05T17:00", "2027-01-05", None])
def test_the_series_keeps_its_time_when_one_due_is_changed_or_cleared(moved_to):
    assert Repeating("FREQ=WEEKLY", "2027-01-04T09:00").move(moved_to).complete() == "2027-01-11T09:00"


def test_a_time_on_one_occurrence_leaves_an_all_day_series_all_day():
    assert Repeating("FREQ=DAILY", "2027-01-04", zone=NEW_YORK).move("2027-01-04T23:00").complete() == "2027-01-05"


def test_the_rules_own_time_is_the_series_time():
    assert Repeating("FREQ=DAILY;BYHOUR=9", "2027-01-04", zone=NEW_YORK).due == "2027-01-04T09:00"
    todo = Repeating("FREQ=DAILY;BYHOUR=9", "2027-01-04T15:00", zone=NEW_YORK)
    assert [todo.due, todo.complete()] == ["2027-01-04T15:00", "2027-01-05T09:00"]


@pytest.mark.parametrize(
    ("zone", "due", "following"),
    [
        (NEW_YORK, "2027-03-13T09:00", ["2027-03-14T09:00", "2027-03-15T09:00"]),
        (NEW_YORK, "2027-03-13T02:30", ["2027-03-14T03:30", "2027-03-15T02:30"]),
        (NEW_YORK, "2027-03-14T02:30", ["2027-03-15T02:30"]),
        ("Australia/Lord_Howe", "2027-10-02T02:15", ["2027-10-03T02:45", "2027-10-04T02:15"]),
        ("America/Nuuk", "2027-03-26T23:30", ["2027-03-28T00:30", "2027-03-28T23:30"]),
        ("Pacific/Apia", "2011-12-29T09:00", ["2011-12-31T09:00", "2012-01-01T09:00"]),
    ],
)
def test_the_time_of_day_holds_across_clock_changes(zone, due, following):
    todo = Repeating("FREQ=DAILY", due, zone=zone)
    assert [todo.complete("2011-01-01") for _ in following] == following


def test_a_time_that_occurs_twice_is_the_first():
    todo = Repeating("FREQ=DAILY", "2027-11-06T01:30", zone=NEW_YORK)
    todo.complete()
    assert todo.todo.due_at == datetime(2027, 11, 7, 5, 30, tzinfo=UTC)


def test_today_is_the_users_day_not_the_servers():
    assert Repeating("FREQ=DAILY", "2027-01-01", zone="America/Toronto").complete("2027-01-01T21:00") == "2027-01-02"


def test_a_timed_series_keeps_its_zone_when_the_user_moves():
    todo = Repeating("FREQ=WEEKLY;BYDAY=SA,SU", "2027-03-13T20:00", zone=NEW_YORK)
    todo.zone = ZoneInfo("Asia/Tokyo")
    assert todo.due == "2027-03-14T10:00"
    assert todo.complete("2027-03-14T10:00") == "2027-03-15T09:00"  # Sunday 20:00 in New York, now on summer time


def test_a_series_made_before_the_user_had_a_zone_follows_their_clocks():
    todo = Todo("id", "list", "title", due_at=datetime(2027, 1, 4, 9, tzinfo=UTC), repeat="FREQ=DAILY")
    start_series(todo, date(2027, 1, 2), None)
    occurrence = next_occurrence(todo, todo.due_at, ZoneInfo("Europe/Berlin"))
    assert occurrence.due_at == datetime(2027, 1, 5, 8, tzinfo=UTC)


@pytest.mark.parametrize(
    ("until", "due", "last"),
    [
        ("20270105T170000Z", "2027-01-02T09:00", "2027-01-05T09:00"),
        ("20270105T165959Z", "2027-01-02T09:00", "2027-01-04T09:00"),
        ("20270105T090000", "2027-01-02T09:00", "2027-01-05T09:00"),
        ("20270105", "2027-01-02T23:00", "2027-01-05T23:00"),
        ("20270105T000000Z", "2027-01-02", "2027-01-05"),
    ],
)
def test_until_is_a_day_or_an_instant(until, due, last):
    assert Repeating(f"FREQ=DAILY;UNTIL={until}", due, zone="America/Los_Angeles").later("2027-12-31")[-1] == last


@pytest.mark.parametrize(
    ("rule", "completed", "following"),
    [
        ("FREQ=MONTHLY;INTERVAL=3", "2027-01-20", "2027-04-20"),
        ("FREQ=MONTHLY", "2027-01-31", "2027-02-28"),
        ("FREQ=YEARLY", "2028-02-29", "2029-02-28"),
        ("FREQ=WEEKLY", "2027-01-02", "2027-01-09"),
        ("FREQ=DAILY;INTERVAL=3;BYDAY=MO,TU,WE,TH,FR", "2027-01-13", "2027-01-18"),
        ("FREQ=MONTHLY;INTERVAL=3;BYMONTHDAY=15", "2027-01-02", "2027-04-15"),
        ("FREQ=WEEKLY;UNTIL=20270120", "2027-01-14", None),
    ],
)
def test_from_completion_it_is_one_interval_after_today(rule, completed, following):
    assert Repeating(rule, "2027-01-11", from_completion=True).complete(completed) == following


def test_from_completion_count_counts_occurrences_however_late():
    todo = Repeating("FREQ=DAILY;COUNT=2", "2026-01-01T08:00", from_completion=True)
    assert [todo.complete(), todo.complete()] == ["2027-01-03T08:00", None]


def test_later_occurrences_reach_through_the_last_day():
    todo = Repeating("FREQ=WEEKLY;INTERVAL=2", "2027-01-08")
    assert todo.later("2027-01-31") == todo.later("2027-01-22") == ["2027-01-22"]
    assert todo.later("2027-01-21") == []


def test_later_occurrences_of_an_overdue_todo_start_after_today():
    assert Repeating("FREQ=DAILY", "2020-01-01").later("2027-01-04") == ["2027-01-03", "2027-01-04"]
    assert Repeating("FREQ=WEEKLY", "2020-01-01", from_completion=True).later("2027-01-10") == ["2027-01-09"]


def test_later_occurrences_from_completion_suppose_that_each_is_done_on_its_day():
    todo = Repeating("FREQ=MONTHLY;COUNT=3", "2027-01-31", from_completion=True)
    assert todo.later("2027-12-31") == ["2027-02-28", "2027-03-28"]


def test_a_todo_that_does_not_repeat_has_no_next_occurrence():
    assert next_occurrence(Todo("id", "list", "title"), datetime(2027, 1, 2, tzinfo=UTC), ZoneInfo("UTC")) is None


@pytest.mark.parametrize(
    ("rule", "moved_to", "from_completion", "rings"),
    [
        ("FREQ=DAILY", "2020-01-01T08:00", False, "2027-01-03T08:00"),
        ("FREQ=DAILY", "2027-01-05T17:00", False, "2027-01-06T08:00"),
        ("FREQ=MONTHLY", "2027-02-05T08:00", False, "2027-03-01T08:00"),
        ("FREQ=DAILY;INTERVAL=10", "2026-12-20T08:00", True, "2027-01-09T08:00"),
        ("FREQ=WEEKLY;BYDAY=MO", "2026-12-23T08:00", True, "2027-01-04T08:00"),
    ],
)
def test_it_rings_again_only_after_its_due_and_from_completion_at_each_interval(rule, moved_to, from_completion, rings):
    todo = Repeating(rule, "2020-01-01T08:00", from_completion=from_completion).move(moved_to)
    assert f"{next(later_times(todo.todo, todo.zone, datetime(2027, 1, 2, 12, tzinfo=UTC))):%Y-%m-%dT%H:%M}" == rings
