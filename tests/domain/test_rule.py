"""Reading repeat rules, and saying them in words."""

from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from duebook.domain.errors import Refused
from duebook.domain.repeats.rule import describe_repeat, parse_rule


@pytest.mark.parametrize(
    ("sent", "stored"),
    [
        ("FREQ=WEEKLY;BYDAY=FR,MO;INTERVAL=1", "FREQ=WEEKLY;BYDAY=FR,MO;INTERVAL=1"),
        ("RRULE:FREQ=DAILY", "FREQ=DAILY"),
        (" rrule:freq=weekly; byday=mo, we;\n", "FREQ=WEEKLY;BYDAY=MO,WE"),
        ("COUNT=3;FREQ=YEARLY", "FREQ=YEARLY;COUNT=3"),
        ("FREQ=DAILY;UNTIL=2027-03-01", "FREQ=DAILY;UNTIL=20270301"),
        ("FREQ=DAILY;UNTIL=2027-03-01T09:00:00Z", "FREQ=DAILY;UNTIL=20270301T090000Z"),
    ],
)
def test_a_rule_is_stored_as_written_but_tidied(sent, stored):
    assert parse_rule(sent).text == stored


@pytest.mark.parametrize(
    ("rule", "advice"),
    [
        ("every monday", "FREQ=WEEKLY;BYDAY=MO"),
        ("", "FREQ=DAILY, WEEKLY"),
        ("BYDAY=MO", "FREQ=DAILY, WEEKLY"),
        ("FREQ=HOURLY", "BYHOUR=8,20"),
        ("FREQ=SECONDLY;COUNT=3", "BYHOUR=8,20"),
        ("FREQ=DAILY;BYHOUR=9,24", "from 0 to 23"),
        ("FREQ=DAILY;BYHOUR=24", "0 to 23"),
        ("FREQ=DAILY;BYMINUTE=30", "in `due`"),
        ("FREQ=DAILY;BYHOUR=9;BYSECOND=30", "in `due`"),
        ("DTSTART:20270104\nRRULE:FREQ=DAILY", "first date as `due`"),
        ("FREQ=DAILY;EXDATE=20270105", "skip_dates"),
        ("FREQ=DAILY;FREQ=WEEKLY", "FREQ twice"),
        ("FREQ=DAILY;INTERVAL=0", "INTERVAL takes one number from 1"),
        ("FREQ=DAILY;INTERVAL=٣", "INTERVAL takes one number from 1"),
        ("FREQ=DAILY;COUNT=10001", "1 to 10000"),
        ("FREQ=DAILY;UNTIL=20270230", "UNTIL takes a day"),
        ("FREQ=WEEKLY;BYDAY=MONDAY", "MO, TU"),
        ("FREQ=MONTHLY;BYDAY=0MO", "MO, TU"),
        ("FREQ=WEEKLY;WKST=1MO", "MO, TU"),
        ("FREQ=WEEKLY;BYDAY=2TU", "INTERVAL=2"),
        ("FREQ=WEEKLY;BYMONTHDAY=3", "FREQ=MONTHLY"),
        ("FREQ=MONTHLY;BYMONTHDAY=0", "1 to 31"),
        ("FREQ=MONTHLY;BYMONTHDAY=32", "1 to 31"),
        ("FREQ=YEARLY;BYMONTH=-1", "1 to 12"),
        ("FREQ=MONTHLY;BYWEEKNO=3", "FREQ=YEARLY"),
        ("FREQ=YEARLY;BYMONTH=2;BYMONTHDAY=30", "never fires.*BYMONTHDAY=-1"),
        ("FREQ=DAILY;BYMONTH=4,6;BYMONTHDAY=31", "never fires"),
        ("FREQ=DAILY;BYDAY=" + "MO," * 200 + "TU", "500 characters"),
    ],
)
def test_a_refusal_says_what_to_send(rule, advice):
    with pytest.raises(Refused, match=advice):
        parse_rule(rule)


@pytest.mark.parametrize(
    ("rule", "words"),
    [
        ("FREQ=DAILY", "every day"),
        ("FREQ=WEEKLY;INTERVAL=2;BYDAY=FR,MO", "every 2 weeks on Mon, Fri"),
        ("FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR", "every week on weekdays"),
        ("FREQ=MONTHLY;BYDAY=2TU,-1FR", "every month on the 2nd Tue, the last Fri"),
        ("FREQ=MONTHLY;BYMONTHDAY=-1,1,11,22", "every month on the 1st, 11th, 22nd, last day"),
        ("FREQ=MONTHLY;BYDAY=FR;BYMONTHDAY=13", "every month on Fri if it is the 13th"),
        ("FREQ=MONTHLY;BYDAY=MO,TU,WE,TH,FR;BYSETPOS=-2", "every month on weekdays (only the 2nd to last)"),
        ("FREQ=YEARLY;BYMONTH=11;BYDAY=4TH", "every year on the 4th Thu in Nov"),
        ("FREQ=YEARLY;BYMONTHDAY=3", "every year on the 3rd of each month"),
        ("FREQ=YEARLY;BYYEARDAY=256", "every year on its 256th day"),
        ("FREQ=YEARLY;BYWEEKNO=20;BYDAY=MO", "every year on Mon in its 20th week"),
        ("FREQ=DAILY;BYHOUR=0;BYSECOND=0;COUNT=5", "every day at 00:00, 5 times"),
        ("FREQ=DAILY;UNTIL=20270301T235959Z", "every day until 2027-03-01"),
    ],
)
def test_a_rule_in_words(rule, words):
    assert describe_repeat(rule, False) == words


def test_the_words_say_when_it_counts_from_completion():
    assert describe_repeat("FREQ=MONTHLY;INTERVAL=3", True) == "every 3 months after completion"


names = st.sampled_from(["INTERVAL", "COUNT", "UNTIL", "BYDAY", "BYMONTHDAY", "BYMONTH", "BYSETPOS", "WKST", "BYHOUR"])
values = st.text("0123456789+-,:TZMO=;", max_size=16) | st.text(max_size=5) | st.integers(-40, 40).map(str)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.sampled_from(["DAILY", "MONTHLY", "YEARLY"]), st.dictionaries(names, values, max_size=2))
def test_any_text_is_refused_or_stored_in_a_form_that_reads_the_same(frequency, parts):
    rule = None
    with suppress(Refused):
        rule = parse_rule(f"FREQ={frequency};" + ";".join(f"{name}={value}" for name, value in parts.items()))
    if rule:
        assert parse_rule(rule.text) == rule
        assert rule.text.isascii() and describe_repeat(rule.text, False).startswith("every ")
