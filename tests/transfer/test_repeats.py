"""A repeat's state through exports and imports."""

from datetime import date, datetime
from itertools import islice
from zoneinfo import ZoneInfo

import icalendar
import pytest
from dateutil.rrule import rrulestr

from duebook.domain.file_formats import EXPORT_FILE_TYPES
from tests.formats.helpers import BERLIN, Read, calendar
from tests.support.calls import add, complete, find, get, share

PILLS = {"due": "2027-01-04T14:00", "repeat": "FREQ=DAILY;BYHOUR=8,14", "skip_dates": ["2027-01-05/2027-01-06"]}


@pytest.mark.parametrize("name", EXPORT_FILE_TYPES)
def test_a_count_from_completion_goes_on_after_an_early_tick(new_user, export_of, name):
    old, new = new_user(BERLIN), new_user(BERLIN)
    complete(old, add(old, "Descale", due="+20d", repeat="FREQ=WEEKLY;COUNT=3", repeat_from="completion"))
    new.call("import_todos", text=export_of(old, name))
    (second,) = find(new, status="open")
    assert complete(new, complete(new, second["id"])["id"]) is None


@pytest.mark.parametrize("name", EXPORT_FILE_TYPES)
def test_hours_skipped_dates_and_whom_to_remind_come_back(new_user, export_of, name):
    old, new = new_user(BERLIN), new_user(BERLIN)
    share(old, "Home", new_user(name="Ben"))
    add(old, "Pills", list="Home", if_missed="keep", notify=["me", "Ben"], **PILLS)
    (todo,) = new.call("import_todos", text=export_of(old, name)).tasks
    assert new.sql("select if_missed, notify::text[] from duebook.todos") == [("keep", [new.id])]
    assert (get(new, todo["id"])["skip_dates"], todo["notes"]) == (PILLS["skip_dates"], "Also remind: Ben")
    assert complete(new, todo["id"])["due"].startswith("2027-01-07T08:00")


def test_another_app_leaves_out_the_skipped_dates(new_user, export_of):
    add(user := new_user(BERLIN), "Pills", **PILLS)
    (todo,) = icalendar.Calendar.from_ical(export_of(user, "ics")).walk("VTODO")
    rule = rrulestr(todo["RRULE"].to_ical().decode(), dtstart=todo.start, forceset=True)
    for skipped in todo.exdates:
        rule.exdate(skipped)
    assert list(islice(rule, 2)) == [datetime(2027, 1, *at, tzinfo=ZoneInfo(BERLIN)) for at in ((4, 14), (7, 8))]


def test_an_exdate_of_one_of_several_hours_does_not_skip_the_day():
    lines = "SUMMARY:a\nDUE:20270104T080000\nRRULE:FREQ=DAILY;BYHOUR=8,20\n"
    todo = Read(calendar(f"{lines}EXDATE:20270105T080000,20270106T080000,20270106T200000")).only
    assert (todo["skip_dates"], todo["notes"]) == (["2027-01-06/2027-01-06"], "Skips one of its times on: 2027-01-05")


@pytest.mark.parametrize("day", ["15/02/2027", "15 Feb 2027", "46433"])
def test_one_skipped_date_as_a_spreadsheet_saves_it(day):
    assert Read(f"title,repeat,skip_dates\na,daily,{day}\n").only["skip_dates"] == ["2027-02-15/2027-02-15"]


def test_fields_of_a_repeat_that_cannot_apply_are_kept_in_the_notes():
    once, repeating = Read(
        "title,repeat,if_missed,skip_dates\na,,keep,2027-02-01\nb,daily,never,2027-02-09/2027\n"
    ).todos
    assert once == {"title": "a", "notes": "If missed: keep\nSkip dates: 2027-02-01"}
    assert repeating["notes"] == "If missed: never\nSkip dates: 2027-02-09/2027"


def test_dates_before_an_import_are_neither_owed_nor_missed(new_user):
    user = new_user(BERLIN)
    (rent,) = user.call("import_todos", text="title,due,repeat\nRent,2026-03-01,monthly\n").tasks
    assert rent["due"] == "2026-03-01" and "missed" not in get(user, rent["id"])
    assert date.fromisoformat(complete(user, rent["id"])["due"]) == date(2027, 2, 1)


def test_a_backup_keeps_what_was_owed_and_what_was_excused(new_user, export_of, clock):
    old, new = new_user(BERLIN), new_user(BERLIN)
    rent = add(old, "Rent", list="Flat", due="2026-11-01", repeat="FREQ=MONTHLY")
    old.call("save_list", list="Flat", start="2027-02-10")
    clock.set("2027-03-05T12:00Z")
    assert get(old, rent)["missed"] == 3
    backup = export_of(old)
    clock.set("2027-05-05T12:00Z")
    (todo,) = new.call("import_todos", text=backup).tasks
    assert get(new, todo["id"])["missed"] == 3
    dues = [(todo := complete(new, todo["id"]))["due"] for _ in range(4)]
    assert dues == ["2026-12-01", "2027-01-01", "2027-03-01", "2027-06-01"]
