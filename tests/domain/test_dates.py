"""Days, times and zones as users give them."""

from datetime import UTC, date, datetime, time, timedelta, timezone
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from duebook.domain.dates import FIRST_DAY, LAST_DAY, instant, known_zone, parse_day, parse_due, resolve_day, zone_names
from duebook.domain.errors import Refused

TODAY = date(2027, 1, 2)


@pytest.mark.parametrize(
    ("text", "day", "at"),
    [
        ("2031-03-14", date(2031, 3, 14), None),
        ("2031-03-14T09:00", date(2031, 3, 14), time(9)),
        ("2031-03-14 09:00:59.5", date(2031, 3, 14), time(9)),
        ("20310314T0900Z", date(2031, 3, 14), time(9, tzinfo=UTC)),
        ("2031-03-14T09:00-05:00", date(2031, 3, 14), time(9, tzinfo=timezone(timedelta(hours=-5)))),
        (" Today ", TODAY, None),
        ("tomorrowT00:00", date(2027, 1, 3), time(0)),
        ("+3d", date(2027, 1, 5), None),
        ("-1d", date(2027, 1, 1), None),
        ("+2wT18:30", date(2027, 1, 16), time(18, 30)),
    ],
)
def test_the_accepted_forms_of_a_due(text, day, at):
    spec = parse_due(text)
    assert (resolve_day(spec.day, TODAY), spec.at) == (day, at)


@pytest.mark.parametrize(
    "text",
    ["next friday", "03/04/2027", "2027-02-30", "2027-01-02T25:00", "2027-01-02T9am", "0", "3d", "+٣d", "+2hT09:00"],
)
def test_any_other_form_is_refused_with_the_accepted_ones(text):
    with pytest.raises(Refused, match=r"2031-03-14.*tomorrow.*\+3d"):
        parse_due(text)


def test_a_day_takes_no_time():
    assert parse_day("2027-01-03") == date(2027, 1, 3)
    with pytest.raises(Refused, match="no time of day"):
        parse_day("2027-01-03T09:00")


@pytest.mark.parametrize("text", ["1899-12-31", "3000-01-01", "0001-01-01", "-9999w"])
def test_a_date_out_of_range_is_refused(text):
    with pytest.raises(Refused, match="between 1900-01-01 and 2999-12-31"):
        resolve_day(parse_day(text), TODAY)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(
    st.text(max_size=12)
    | st.from_regex(r"(today|[+-][0-9]{1,5}[dw]|20[0-9]{6})T[0-9:]{4,5}[0-9:.Z+-]*", fullmatch=True),
    st.sampled_from(sorted(zone_names().values())),
)
def test_any_text_is_refused_or_is_a_moment_in_range(text, zone):
    try:
        spec = parse_due(text)
        day = resolve_day(spec.day, TODAY)
    except Refused:
        return
    assert FIRST_DAY <= day <= LAST_DAY
    assert abs(instant(day, spec.at or time(), ZoneInfo(zone)).date() - day) <= timedelta(1)


@pytest.mark.parametrize(
    ("day", "at", "utc"),
    [
        (date(2027, 3, 14), time(2, 30), "2027-03-14T07:30Z"),  # skipped: 03:30 summer time
        (date(2027, 11, 7), time(1, 30, fold=1), "2027-11-07T05:30Z"),  # doubled: the first
        (date(2027, 1, 2), time(9, tzinfo=UTC), "2027-01-02T09:00Z"),
    ],
)
def test_the_instant_of_a_clock_reading(day, at, utc):
    assert instant(day, at, ZoneInfo("America/New_York")) == datetime.fromisoformat(utc)


@pytest.mark.parametrize(
    ("name", "spelling"),
    [
        (" america/new york ", "America/New_York"),
        ("utc", "UTC"),
        ("Asia/Calcutta", "Asia/Calcutta"),
        ("Mars/Olympus", None),
        ("../zones", None),
        ("Factory", None),
        (5, None),
    ],
)
def test_zone_names_from_outside(name, spelling):
    assert known_zone(name) == spelling
