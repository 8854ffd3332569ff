"""The instant at which a thing rings, across the clock changes of every zone."""

import random
from datetime import UTC, datetime, time, timedelta
from functools import cache
from zoneinfo import ZoneInfo

import psycopg
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from duebook.domain.daily_summary import DailySummary, next_step
from duebook.domain.dates import zone_names

ZONES = sorted(set(zone_names().values()))
YEAR = datetime(2027, 1, 10, tzinfo=UTC)
MINUTE, DAY = timedelta(minutes=1), timedelta(days=1)


def reading(moment, zone):
    return moment.astimezone(ZoneInfo(zone)).replace(tzinfo=None)


def offset(moment, zone):
    return moment.astimezone(ZoneInfo(zone)).utcoffset()


@cache
def changes_of(zone):
    """The last minute before each change of a year. A zone that has none gets an ordinary minute."""
    found = []
    for day in range(365):
        early, late = YEAR + day * DAY, YEAR + (day + 1) * DAY
        if offset(early, zone) != offset(late, zone):
            while late - early > MINUTE:
                middle = early + (late - early) // MINUTE // 2 * MINUTE
                early, late = (middle, late) if offset(middle, zone) == offset(early, zone) else (early, middle)
            found.append(early)
    return found or [YEAR]


def right_instant(wanted, zone):
    """From offsets alone: the first instant that shows this reading or, if none does, what the old clocks would."""
    as_utc = wanted.replace(tzinfo=UTC)
    by_old, by_new = (as_utc - offset(as_utc + days * DAY, zone) for days in (-2, 2))
    return min((each for each in (by_old, by_new) if reading(each, zone) == wanted), default=by_old)


def near(change, zone, minutes):
    return reading(change, zone) + minutes * MINUTE


@pytest.fixture(scope="module")
def database(run_stack):
    """A stack with no sender, so that what is scheduled stays to be looked at."""
    with (
        run_stack(duebook_rate_limit="1000000/minute") as stack,
        psycopg.connect(stack.superuser_url, autocommit=True) as connection,
    ):
        yield stack, connection


@pytest.mark.parametrize("minutes", [-121, -60, -59, -30, 0, 1, 30, 60, 61, 121, 480])
def test_the_digest_comes_once_a_day_by_the_clock_in_every_zone(minutes):
    for zone, change in ((each, change) for each in ZONES for change in changes_of(each)):
        first = near(change, zone, minutes) - DAY
        digest, sent = DailySummary("user", first.time(), zone, None, right_instant(first, zone) - MINUTE), []
        for _ in range(4):
            step = next_step(digest, digest.ring_at)
            sent += [(step.day, digest.ring_at)] if step.day else []
            digest = DailySummary("user", digest.at, zone, step.next_day, step.next_at)
        readings = [first + day * DAY for day in range(3)]
        assert sent == [(each.date(), right_instant(each, zone)) for each in readings], zone


@pytest.mark.slow
def test_a_daily_repeat_rings_by_the_clock_in_every_zone(database, clock):
    (stack, connection), dice = database, random.Random(13)
    user = stack.new_user()
    for zone in ZONES:
        user.call("update_settings", timezone=zone)
        for change in changes_of(zone):
            clock.set(change - 3 * DAY)
            first, before = near(change, zone, dice.randint(-70, 70)) - DAY, dice.randint(1, 180)
            fields = {"due": first.isoformat(timespec="minutes"), "remind": before, "repeat": "FREQ=DAILY;COUNT=3"}
            user.call("add_todo", title=f"Pills {change} {zone}", **fields)
            for day in range(3):
                due = right_instant(first + day * DAY, zone)
                waiting = connection.execute("select todo_id, ring_at from duebook.reminders order by 2").fetchall()
                assert [at for _, at in waiting] == [due - before * MINUTE, due], (zone, first, day)
                user.call("complete_todo", id=waiting[0][0])


@settings(max_examples=12)
@given(st.sampled_from([zone for zone in ZONES if len(changes_of(zone)) > 1]), st.integers(0, 1), st.integers(-90, 90))
def test_a_digest_and_a_reminder_arrive_at_that_instant(ringing, zone, which, minutes):
    first = near(changes_of(zone)[which], zone, minutes) - DAY
    ringing.clock.set(right_instant(first, zone) - 5 * MINUTE)
    user = ringing.user(timezone=zone)
    user.call("update_settings", digest=time.isoformat(first.time(), "minutes"))
    user.call("add_todo", title="Pills", due="2020-01-01", remind_at=[(first + DAY).isoformat(timespec="minutes")])
    for day, expected in enumerate([1, 2, 1]):
        arrived = []
        for wait in (-1, 0, 61):
            ringing.at(f"{right_instant(first + day * DAY, zone) + wait * MINUTE:%Y-%m-%dT%H:%M}")
            arrived.append(len(ringing.mail.take(user)))
        assert arrived == [0, expected, 0]
    user.call("update_settings", digest="off")
