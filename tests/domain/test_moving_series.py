from datetime import date, time, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from duebook.domain.dates import parse_day, resolve_day
from duebook.domain.errors import Refused
from duebook.domain.repeats.moving import moved_rule
from duebook.domain.repeats.recurrence import count_days, days_from
from duebook.domain.repeats.rule import parse_rule

RULES = [
    *("FREQ=DAILY", "FREQ=WEEKLY", "FREQ=WEEKLY;BYDAY=MO,FR;WKST=SU", "FREQ=MONTHLY", "FREQ=MONTHLY;BYDAY=-1FR"),
    *("FREQ=YEARLY", "FREQ=YEARLY;BYWEEKNO=1,53", "FREQ=MONTHLY;BYDAY=MO,TU;BYSETPOS=2", "FREQ=DAILY;BYMONTH=2"),
]


@pytest.mark.parametrize(
    ("rule", "old", "new", "moved"),
    [
        ("FREQ=WEEKLY", "2027-01-04", "2027-01-05", "FREQ=WEEKLY"),
        ("FREQ=WEEKLY;BYDAY=MO", "2027-01-04", "2027-01-05", "FREQ=WEEKLY;BYDAY=TU"),
        ("FREQ=WEEKLY;INTERVAL=2;BYDAY=MO,FR", "2027-01-04", "2027-01-05", "FREQ=WEEKLY;INTERVAL=2;BYDAY=TU,FR"),
        ("FREQ=WEEKLY;BYDAY=MO,FR", "2027-01-04", "2027-01-08", "FREQ=WEEKLY;BYDAY=MO,FR"),
        ("FREQ=MONTHLY;BYMONTHDAY=1,15", "2027-01-15", "2027-01-20", "FREQ=MONTHLY;BYMONTHDAY=1,20"),
        ("FREQ=MONTHLY;BYMONTHDAY=-1", "2027-01-31", "2027-01-25", "FREQ=MONTHLY;BYMONTHDAY=25"),
        ("FREQ=MONTHLY;BYDAY=2TU", "2027-01-12", "2027-01-21", "FREQ=MONTHLY;BYDAY=3TH"),
        ("FREQ=MONTHLY;BYDAY=-1FR", "2027-01-29", "2027-01-28", "FREQ=MONTHLY;BYDAY=-1TH"),
        ("FREQ=YEARLY;BYMONTH=3;BYMONTHDAY=1", "2027-03-01", "2027-04-02", "FREQ=YEARLY;BYMONTH=4;BYMONTHDAY=2"),
        ("FREQ=DAILY;BYHOUR=8", "2027-01-04", "2027-01-04", "FREQ=DAILY;BYHOUR=21;BYMINUTE=30"),
    ],
)
def test_a_rule_follows_its_occurrence(rule, old, new, moved):
    assert moved_rule(rule, date.fromisoformat(old), date.fromisoformat(new), time(21, 30)) == moved


def test_a_rule_that_cannot_follow_says_what_to_send():
    with pytest.raises(Refused, match="Send a new `repeat`"):
        moved_rule("FREQ=MONTHLY;BYDAY=MO,TU,WE,TH,FR;BYSETPOS=-1", date(2027, 1, 29), date(2027, 1, 13), None)


@settings(max_examples=300)
@given(
    st.sampled_from(RULES),
    st.integers(1, 9),
    st.dates(date(1999, 1, 1), date(2030, 1, 1)),
    st.integers(0, 900),
    st.integers(0, 1500),
)
def test_counting_by_the_year_agrees_with_walking_by_the_day(rule, interval, first, skipped, span):
    pattern, after = parse_rule(rule).pattern, first + timedelta(skipped)
    through, walked = after + timedelta(span), 0
    for day in days_from(pattern, interval, first, after + timedelta(1)):
        if day > through:
            break
        walked += 1
    assert count_days(pattern, interval, first, after, through) == walked


@pytest.mark.parametrize(
    ("text", "today", "past", "day"),
    [
        ("friday", "2027-01-02", False, "2027-01-08"),
        ("Saturday", "2027-01-02", False, "2027-01-09"),
        ("sunday", "2027-01-02", False, "2027-01-03"),
        ("monday", "2027-01-02", True, "2026-12-28"),
        ("saturday", "2027-01-02", True, "2027-01-02"),
        ("+1mo", "2027-01-31", False, "2027-02-28"),
        ("-2mo", "2027-01-31", False, "2026-11-30"),
        ("+1y", "2028-02-29", False, "2029-02-28"),
    ],
)
def test_weekdays_months_and_years(text, today, past, day):
    assert resolve_day(parse_day(text, past=past), date.fromisoformat(today)).isoformat() == day
