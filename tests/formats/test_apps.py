"""Each app's export, with its quirks."""

from zoneinfo import ZoneInfo

import pytest

from duebook.domain.repeats.series import next_occurrence
from tests.formats import samples
from tests.formats.helpers import AUCKLAND, BERLIN, LOS_ANGELES, NOW, ZONES, Read, calendar


@pytest.mark.parametrize("name", samples.BY_FORMAT)
def test_the_format_is_recognised_from_the_content(name):
    assert Read(samples.BY_FORMAT[name]).format == name


@pytest.mark.parametrize(
    ("zone", "due"), [(LOS_ANGELES, "2027-01-02T06:00"), (BERLIN, "2027-01-02T15:00"), (AUCKLAND, "2027-01-03T03:00")]
)
def test_todoist(zone, due):
    read = Read(samples.TODOIST, zone, file_name="House [2203].csv")
    assert [todo.pop("list") for todo in read.todos] == ["House"] * 4
    assert read.todos == [
        {
            "title": "Mow the lawn",
            "due": due,
            "priority": "high",
            "tags": ["garden"],
            "notes": "Front, then back",
            "comments": ["Fuel is in the shed"],
            "repeat": "FREQ=WEEKLY;BYDAY=SA",
            "minutes": 45,
        },
        {"title": "Sharpen the blade", "parent": "Mow the lawn"},
        {
            "title": "File the tax return",
            "due": "2027-04-02",
            "deadline": "2027-04-15",
            "priority": "medium",
            "section": "Paperwork",
            "notes": "Assignee: Kim (8)",
        },
        {
            "title": "Öl wechseln",
            "due": "2027-01-02",
            "priority": "low",
            "section": "Paperwork",
            "repeat": "FREQ=MONTHLY;INTERVAL=6",
        },
    ]
    assert 'A repeat without a date begins on the first day that fits it (2 todos: "Mow' in read.warnings


@pytest.mark.parametrize(
    ("zone", "due"), [(LOS_ANGELES, "2027-02-11T10:00"), (BERLIN, "2027-02-11T19:00"), (AUCKLAND, "2027-02-12T07:00")]
)
def test_ticktick(zone, due):
    pack, charger, passport, check_in, hotel = Read(samples.TICKTICK, zone).todos
    assert pack == {
        "title": "Pack",
        "list": "Trip",
        "due": "2027-02-12",
        "start": "2027-02-10",
        "priority": "high",
        "tags": ["bags", "café"],
        "notes": "Carry-on only",
    }
    assert charger == {"title": "Charger", "list": "Trip", "parent": "Pack"}
    assert passport["parent"] == "Pack" and passport["completed_on"]
    assert check_in == {
        "title": "Check in",
        "list": "Trip",
        "due": due,
        "repeat": "FREQ=WEEKLY;INTERVAL=1",
        "remind": 30,
        "parent": "Pack",
    }
    # Its row names no zone: 11:00 UTC is midnight in New Zealand.
    assert hotel == {"title": "Book the hotel", "due": "2026-12-20", "priority": "medium", "completed_on": "2026-12-20"}


def test_a_new_column_does_not_break_a_ticktick_backup():
    text = '\ufeff"Date: 2027-01-01"\n"Version: 9"\n'
    text += "Mood,Folder Name,List Name,Title,Is All Day,Priority\nsunny,,Work,Plan,,5\n"
    read = Read(text.encode())
    assert read.format == "ticktick"
    assert read.only == {"title": "Plan", "list": "Work", "priority": "high", "notes": "Mood: sunny"}


def test_priorities_do_not_turn_upside_down():
    ticktick = Read("Folder Name,List Name,Title,Is All Day,Priority\n,,a,,0\n,,b,,5\n,,c,,5.0\n")
    todoist = Read("TYPE,CONTENT,PRIORITY,INDENT\ntask,a,4,1\ntask,b,1,1\ntask,c,1.0,1\n")
    for read in (ticktick, todoist):
        assert [todo.get("priority") for todo in read.todos] == [None, "high", "high"]


def test_ticktick_lists_of_one_name_in_two_folders_stay_apart():
    read = Read("Folder Name,List Name,Title,Is All Day\nWork,Ideas,a,\nHome,Ideas,b,\n")
    assert [todo["list"] for todo in read.todos] == ["Ideas", "Ideas (Home)"]
    assert "Work" in [each.folder for each in read.imported.lists]


@pytest.mark.parametrize("zone", ZONES)
def test_google_tasks(zone):
    read = Read(samples.GOOGLE, zone)
    assert read.todos == [
        {"title": "Service", "list": "Car", "due": "2027-05-01", "notes": "Ask for Jo"},
        {"title": "Buy wipers", "list": "Car", "parent": "Service"},
        {"title": "Wash", "list": "Car", "completed_on": "2026-12-05"},
        {"title": "Check tyres", "list": "Car", "due": "2027-01-11", "repeat": "FREQ=WEEKLY;INTERVAL=2"},
    ]
    assert [each.name for each in read.imported.lists] == ["Car", "Someday"]
    assert "Sell it" in read.warnings and "Empty todos" in read.warnings


def test_an_older_google_export_has_the_users_own_midnight():
    text = samples.GOOGLE.replace("2027-05-01T00:00:00.000Z", "2027-04-30T22:00:00Z")
    assert Read(text).todos[0]["due"] == "2027-05-01"
    assert "not midnight in your zone" in Read(text, LOS_ANGELES).warnings


def test_taskwarrior():
    read = Read(samples.TASKWARRIOR)
    assert read.todos == [
        {"title": "Pay the gym", "list": "Bills", "due": "2026-12-31", "completed_on": "2026-12-30"},
        {"title": "Pay the gym", "list": "Bills", "due": "2027-02-28", "repeat": "FREQ=MONTHLY"},
        {
            "title": "See the dentist",
            "due": "2027-03-10T09:30",
            "start": "2027-03-01",
            "priority": "high",
            "tags": ["health"],
            "notes": "cost: 80\nBlocked by: Pay the gym",
            "comments": ["Bring the X-ray"],
        },
    ]
    assert str(next_occurrence(read.imported.todos[1], NOW, ZoneInfo(BERLIN)).due_on) == "2027-03-31"


def test_taskwarriors_midnight_is_a_day_only_where_it_is_midnight():
    assert Read(samples.TASKWARRIOR, LOS_ANGELES).todos[1]["due"] == "2027-02-27T15:00"


def test_taskwarrior_with_one_object_a_line():
    text = '{"uuid":"1","description":"a"},\n{"uuid":"2","description":"b","recur":"3h"}\n'
    assert Read(text).todos == [{"title": "a"}, {"title": "b", "notes": "Repeat: 3h"}]


def test_todotxt():
    assert Read(samples.TODOTXT).todos == [
        {
            "title": "Renew the visa",
            "list": "Travel",
            "due": "2027-02-01",
            "start": "2027-01-15",
            "priority": "high",
            "tags": ["Admin", "phone"],
        },
        {"title": "Wrap gifts", "priority": "medium", "completed_on": "2026-12-24"},
        {
            "title": "Water the fern at 10:30",
            "due": "2027-01-04",
            "notes": "h: 1",
            "repeat": "FREQ=DAILY;INTERVAL=3",
            "repeat_from": "completion",
        },
        {
            "title": "Read https://example.com/a+b and mail me@example.com",
            "due": "2027-01-09",
            "repeat": "FREQ=WEEKLY;INTERVAL=2",
        },
    ]


def test_markdown():
    read = Read(samples.MARKDOWN)
    assert [todo.pop("list") for todo in read.todos] == ["Move"] * 5
    assert read.todos[-1].pop("section") == "Daily"
    assert read.todos == [
        {"title": "Find a van", "due": "2027-01-20", "start": "2027-01-10", "priority": "high", "tags": ["moving"]},
        {"title": "Ask about flat #12", "parent": "Find a van", "completed_on": "2026-12-30"},
        {"title": "Compare prices", "due": "2027-01-12", "notes": "Three quotes", "parent": "Find a van"},
        {"title": "Hire a piano mover", "cancelled": True, "completed_on": "2027-01-02"},
        {"title": "Stretch", "due": "2027-01-03", "repeat": "FREQ=DAILY", "repeat_from": "completion"},
    ]
    assert "Some thoughts first" in read.imported.lists[0].notes


def test_outlook():
    assert Read(samples.OUTLOOK).todos == [
        {
            "title": "Book the café",
            "due": "2027-03-04",
            "priority": "high",
            "tags": ["Office", "Social"],
            "notes": "Ten people\nCompanies: Acme",
            "remind_at": ["2027-03-03T18:00"],
            "minutes": 90,
        },
        {"title": "Sign the lease", "due": "2026-12-18", "completed_on": "2026-12-17"},
    ]


def test_outlook_in_german():
    read = Read(samples.OUTLOOK_IN_GERMAN.encode("cp1252"))
    assert (read.format, read.imported.encoding, read.imported.date_order) == ("outlook", "cp1252", "dmy")
    assert read.todos == [
        {"title": "Büro aufräumen", "due": "2027-04-03", "priority": "high", "tags": ["Büro"], "notes": "Größe prüfen"},
        {"title": "Müll", "due": "2026-12-01", "completed_on": "2026-12-02"},
    ]


def test_spreadsheet():
    assert Read(samples.SPREADSHEET).todos == [
        {
            "title": "Paint the café wall",
            "list": "Home",
            "due": "2027-02-17",
            "priority": "high",
            "tags": ["diy", "weekend"],
            "notes": "Two coats\nin white",
            "minutes": 90,
        },
        {"title": "Call Zoë", "list": "Family", "due": "2027-01-05", "priority": "low", "completed_on": "2027-01-02"},
    ]


def test_icalendar():
    read = Read(samples.ICALENDAR)
    assert [todo.pop("list") for todo in read.todos] == ["Chores"] * 2
    assert read.todos == [
        {
            "title": "Clean the café",
            "due": "2027-01-12T15:00",
            "priority": "high",
            "tags": ["home", "a,b"],
            "notes": "Floors\nand windows\nLocation: Upstairs",
            "remind": 60,
        },
        {
            "title": "Buy soap, unscented",
            "due": "2027-01-10",
            "priority": "low",
            "parent": "Clean the café",
            "completed_on": "2026-12-28",
        },
    ]
    assert "A party" in read.warnings


@pytest.mark.parametrize(
    ("line", "due"),
    [
        ("DUE:20270112T090000Z", "2027-01-12T01:00"),
        ("DUE:20270112T090000", "2027-01-12T09:00"),
        ("DUE:20270112", "2027-01-12"),
        ('DUE;TZID="W. Europe Standard Time":20270112T090000', "2027-01-12T00:00"),
        ("DUE;TZID=/mozilla.org/20050126_1/Asia/Tokyo:20270112T090000", "2027-01-11T16:00"),
        ("DTSTART:20270112T090000\nDURATION:PT2H", "2027-01-12T11:00"),
    ],
)
def test_icalendar_dates(line, due):
    assert Read(calendar(f"SUMMARY:a\n{line}"), LOS_ANGELES).only == {"title": "a", "due": due}


def test_an_icalendar_series_goes_on_after_its_completed_moved_and_excluded_occurrences():
    series, done, moved = Read(
        calendar(
            "UID:s\nSUMMARY:Run\nRRULE:FREQ=DAILY\nDTSTART:20270101\nDUE:20270101\nEXDATE:20270103,20270110",
            "UID:s\nRECURRENCE-ID:20270101\nSTATUS:COMPLETED",
            "UID:s\nSUMMARY:Long run\nRECURRENCE-ID:20270102\nDUE:20270105",
        )
    ).todos
    assert series == {
        "title": "Run",
        "due": "2027-01-04",
        "repeat": "FREQ=DAILY",
        "skip_dates": ["2027-01-10/2027-01-10"],
    }
    assert done == {"title": "Run", "due": "2027-01-01", "completed_on": "2027-01-02"}
    assert moved == {"title": "Long run", "due": "2027-01-05"}
