"""Dates and repeats as people write them."""

import pytest

from duebook.domain.import_types import AmbiguousDates
from tests.formats.helpers import Read


def dues(*texts):
    return [todo.get("due") for todo in Read("title;due\n" + "".join(f"a;{text}\n" for text in texts)).todos]


@pytest.mark.parametrize(
    ("text", "due"),
    [
        ("2027-03-04", "2027-03-04"),
        ("2027/3/4", "2027-03-04"),
        ("20270304", "2027-03-04"),
        ("2027-03-04 00:00:00", "2027-03-04"),
        ("2027-03-04T09:30:00Z", "2027-03-04T10:30"),
        ("4.3.2027", "2027-03-04"),
        ("3/14/27 2:05 PM", "2027-03-14T14:05"),
        ("14-03-2027 12:00 am", "2027-03-14"),
        ("3/3/2027", "2027-03-03"),
        ("March 4, 2027", "2027-03-04"),
        ("Thu 4th Mar 2027 at 6pm", "2027-03-04T18:00"),
        ("04-Mar-27", "2027-03-04"),
        ("Jan 1", "2027-01-01"),
        ("Sep 1", "2027-09-01"),
        ("4. März 2027", "2027-03-04"),
        ("2027年3月4日", "2027-03-04"),
        ("2027-03-04 09:30:00 -0500", "2027-03-04T15:30"),
        ("March 4, 2027 9:30 AM (EST)", "2027-03-04T15:30"),
        ("3/14/2027 9:30 (GMT+5:30)", "2027-03-14T05:00"),
        ("tomorrow 9:00", "2027-01-03T09:00"),
        ("Monday", "2027-01-04"),
        ("46450", "2027-03-04"),
        ("2027-03-28 02:30", "2027-03-28T03:30"),
    ],
)
def test_a_date(text, due):
    assert dues(text) == [due]


@pytest.mark.parametrize("text", ["soon", "5", "March", "March 2027", "31/02/2027", "0001-01-01", "9999-12-31", "3/4"])
def test_what_is_no_date_is_kept_and_reported(text):
    read = Read(f"title;due\na;{text}\n")
    assert read.only == {"title": "a", "notes": f"Due: {text}"}
    assert text in read.warnings


def test_the_rest_of_the_file_settles_a_day_that_could_be_read_two_ways():
    assert dues("03/04/2027", "25/04/2027") == ["2027-04-03", "2027-04-25"]
    assert dues("03/04/2027", "04/25/2027") == ["2027-03-04", "2027-04-25"]
    assert Read("title,due,start\na,03/04/2027,25/02/2027\n").only["due"] == "2027-04-03"


@pytest.mark.parametrize(
    ("others", "cause"), [((), "no other date in the file settles it"), (("13/1/2027", "1/13/2027"), "both orders")]
)
def test_an_unsettled_day_is_refused_with_its_line_and_cause(others, cause):
    with pytest.raises(AmbiguousDates, match=f"Line 3: 03/04/2027 .* {cause}"):
        dues("2027-01-01", "03/04/2027", *others)


@pytest.mark.parametrize(("order", "due"), [("dmy", "2027-03-02"), ("mdy", "2027-02-03")])
def test_the_user_states_the_order(order, due):
    read = Read("Subject,Due Date,Reminder On/Off,% Complete\nDescale,2/3/2027,False,0\n", date_order=order)
    assert (read.only["due"], read.imported.date_order, read.warnings) == (due, order, "")


def test_a_date_that_contradicts_the_stated_order_is_reported():
    read = Read("title,due\na,2/3/2027\nb,2/25/2027\n", date_order="dmy")
    assert [todo["due"] for todo in read.todos] == ["2027-03-02", "2027-02-25"]
    assert "cannot be in the stated order" in read.warnings and "2/25/2027" in read.warnings


@pytest.mark.parametrize(
    ("words", "rule", "due"),
    [
        ("daily", "FREQ=DAILY", "2027-01-02"),
        ("every other week", "FREQ=WEEKLY;INTERVAL=2", "2027-01-02"),
        ("every workday at 8", "FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR", "2027-01-04T08:00"),
        ("Every Tue, Fri 7:30pm", "FREQ=WEEKLY;BYDAY=TU,FR", "2027-01-05T19:30"),
        ("every other monday", "FREQ=WEEKLY;INTERVAL=2;BYDAY=MO", "2027-01-04"),
        ("every 1st", "FREQ=MONTHLY;BYMONTHDAY=1", "2027-02-01"),
        ("every last day", "FREQ=MONTHLY;BYMONTHDAY=-1", "2027-01-31"),
        ("every 3rd friday", "FREQ=MONTHLY;BYDAY=3FR", "2027-01-15"),
        ("every month on the 2nd last Friday", "FREQ=MONTHLY;BYDAY=-2FR", "2027-01-22"),
        ("every quarter", "FREQ=MONTHLY;INTERVAL=3", "2027-01-02"),
        ("every jan 27", "FREQ=YEARLY;BYMONTH=1;BYMONTHDAY=27", "2027-01-27"),
        ("every monday starting Mar 3 2027", "FREQ=WEEKLY;BYDAY=MO", "2027-03-08"),
        ("every day until 2027-02-01", "FREQ=DAILY;UNTIL=20270201", "2027-01-02"),
        ("every week for 5 times", "FREQ=WEEKLY;COUNT=5", "2027-01-02"),
        ("RRULE:freq=yearly", "FREQ=YEARLY", "2027-01-02"),
    ],
)
def test_a_repeat(words, rule, due):
    assert Read(f"title;repeat\na;{words}\n").only == {"title": "a", "due": due, "repeat": rule}


@pytest.mark.parametrize("words", ["every! 3 days", "every 3 days when done", "after 3 days"])
def test_a_repeat_from_completion(words):
    todo = Read(f"title;repeat\na;{words}\n").only
    assert (todo["repeat"], todo["repeat_from"]) == ("FREQ=DAILY;INTERVAL=3", "completion")


@pytest.mark.parametrize(
    "words",
    [
        "elke maandag",
        "every 3 hours",
        "every 3 workdays",
        "every 14 jan, 15 apr",
        "every feb 30",
        "FREQ=HOURLY",
        "every 0 days",
    ],
)
def test_a_repeat_that_cannot_be_followed_is_kept_and_reported(words):
    read = Read(f"title;due;repeat\na;2027-01-05;{words}\n")
    assert read.only.keys() == {"title", "due", "notes"} and read.only["notes"].startswith("Repeat: ")
    assert read.only["due"] == "2027-01-05"
    assert "Repeat" in read.warnings


def test_a_clock_reading_floats_while_the_user_has_no_zone():
    floating, fixed = Read("title,due\na,2027-03-04 09:00\nb,2027-03-04T09:00Z\n", zone=None).imported.todos
    assert (floating.floating_for, fixed.floating_for) == ("user-1", None)
