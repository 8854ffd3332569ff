"""Every export can be imported again, and other programs can read it."""

import csv
import io
from collections import namedtuple
from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

import icalendar
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from duebook.domain.repeats.series import next_occurrence, start_series
from duebook.domain.text import fold, one_line
from duebook.domain.todo import Comment, Todo, TodoList
from duebook.formats.apps import format_module
from duebook.formats.pipeline.export_context import ExportContext
from tests.formats.helpers import BERLIN, NOW, ZONES, Read, account_in, described

FORMATS = ("json", "csv", "markdown", "ics", "todotxt")
_PIECES = [
    *("a", "é", "搬", " ", "  ", "=1", "+x", "-", "@b", "'", '"', ",", ";", "\\", "#t", "%20", "<b>", "[", "]", "7"),
    *("x ", "(A) ", "due:2027-01-01", "📅 2027-01-01", "🔁 ", "⏫", "[due:: x]", "- [ ] ", ":", "/", "```", "Total"),
    *("#🏖️", "- 💬 ", "<!-- section -->", "2027-01-01T10:00 ", "→", "someday"),
]
_RULES = [
    "FREQ=DAILY",
    "FREQ=WEEKLY;INTERVAL=2;BYDAY=MO,FR",
    "FREQ=MONTHLY;BYDAY=TU;BYSETPOS=-1",
    "FREQ=YEARLY;COUNT=4",
]

Held = namedtuple("Held", "workspace todos comments", defaults=[()])


def exported(held, name):
    return "".join(format_module(name).write(ExportContext(*held))).encode()


lines = st.lists(st.sampled_from(_PIECES), min_size=1, max_size=5).map("".join).map(one_line).filter(bool)
days = st.dates(date(2020, 1, 1), date(2035, 1, 1))
times = st.integers(0, 5_000_000).map(lambda minutes: datetime(2024, 1, 1, tzinfo=UTC) + timedelta(minutes=minutes))


@st.composite
def accounts(draw):
    names = draw(st.lists(lines, max_size=2, unique_by=fold))
    lists = [TodoList(str(number), name) for number, name in enumerate(["Inbox", *names])]
    todos, comments, section = [], [], draw(lines)
    for number in range(draw(st.integers(1, 4))):
        parent = draw(st.sampled_from([None, *todos]))
        due = draw(st.none() | days | times)
        todo = Todo(
            id=f"id{number}",
            list_id=parent.list_id if parent else draw(st.sampled_from(lists)).id,
            parent_id=parent and parent.id,
            title=draw(lines),
            due_on=due if type(due) is date else None,
            due_at=due if type(due) is datetime else None,
            deadline=draw(st.none() | days),
            start=draw(st.none() | days),
            priority=draw(st.sampled_from([None, "high", "medium", "low"])),
            tags=tuple(draw(st.lists(lines, max_size=3, unique_by=fold))),
            notes="\n\n  ".join(draw(st.lists(lines, max_size=3))) or None,
            repeat=draw(st.sampled_from([None, *_RULES])),
            remind=draw(st.none() | st.integers(1, 5_000)),
            minutes=draw(st.none() | st.integers(1, 5_000)),
            assignee_id=draw(st.sampled_from([None, "user-1"])),
            completed_at=(parent and parent.completed_at) or draw(st.sampled_from([None, NOW - timedelta(9)])),
            section=parent.section if parent else draw(st.sampled_from([None, section])),
            remind_at=tuple(sorted(draw(st.sets(times, max_size=2)))),
            streak=draw(st.integers(0, 2)),
        )
        todo.cancelled = bool(todo.completed_at) and draw(st.booleans())
        todo.someday = not todo.start and draw(st.booleans())
        siblings = [each.id for each in todos if (each.list_id, each.parent_id) == (todo.list_id, todo.parent_id)]
        todo.blocked_by = tuple(siblings[: draw(st.integers(0, 2))])
        for minutes in range(draw(st.integers(0, 2))):
            text = "\n\n ".join(draw(st.lists(lines, min_size=1, max_size=2)))
            comments.append(Comment("", todo.id, text, "user-1", NOW - timedelta(minutes=9 - minutes)))
        if todo.repeat:
            todo.repeat_from_completion = draw(st.booleans())
            start_series(todo, NOW.date(), ZoneInfo(draw(st.sampled_from(ZONES))))
        todos.append(todo)
    return Held(account_in(draw(st.sampled_from(ZONES)), lists), todos, comments)


def one_todo(**fields):
    return Held(account_in(lists=[TodoList("0", "Inbox")]), [Todo("id0", "0", **fields)])


def in_order(todos):
    return sorted(sorted(map(str, todo.items())) for todo in todos)


@pytest.mark.parametrize("name", FORMATS)
@settings(derandomize=True, max_examples=80, deadline=None)
@given(accounts())
def test_an_export_comes_back_equal(name, held):
    zone = held.workspace.profile.timezone
    read = Read(exported(held, name), zone)
    assert (read.format, read.warnings) == (name, "")
    assert in_order(read.todos) == in_order(
        described(todo, held.workspace.lists.values(), held.todos, zone, held.comments) for todo in held.todos
    )
    assert sorted(each.made_at for each in read.imported.comments) == sorted(each.made_at for each in held.comments)
    assert sorted(str(todo.series) for todo in read.imported.todos) == sorted(str(t.series) for t in held.todos)


@settings(derandomize=True, max_examples=40, deadline=None)
@given(accounts())
def test_the_icalendar_library_reads_what_was_written(held):
    data = exported(held, "ics")
    assert max(map(len, data.split(b"\r\n"))) <= 75
    calendar = icalendar.Calendar.from_ical(data)
    assert not calendar.get_missing_tzids()
    by_uid = {str(each["UID"]): each for each in calendar.walk("VTODO")}
    for todo in held.todos:
        found = by_uid[f"{todo.id}@duebook"]
        assert not found.errors
        assert (found["SUMMARY"], found.get("DESCRIPTION")) == (todo.title, todo.notes)
        assert (todo.due_at or todo.due_on) == found.DUE


@pytest.mark.parametrize("title", ["=SUM(A1)", "+1 more", "-5 kg", "@home", "'=already", "＝1"])
def test_a_spreadsheet_sees_no_formula_and_the_title_comes_back(title):
    data = exported(one_todo(title=title, tags=(title,), notes=f" {title}"), "csv")
    (row,) = csv.DictReader(io.StringIO(data.decode("utf-8-sig")))
    assert (row["title"], row["tags"]) == (f"'{title}", f"'{title}")
    assert row["notes"].lstrip().startswith("'")
    assert Read(data).only == {"title": title, "tags": [title], "notes": f" {title}"}


def test_text_cannot_forge_a_line_of_a_calendar():
    data = exported(one_todo(title="a", notes="b\r\nEND:VTODO\rBEGIN:VTODO\nSUMMARY:forged"), "ics")
    assert [each["SUMMARY"] for each in icalendar.Calendar.from_ical(data).walk("VTODO")] == ["a"]


def test_markdown_and_todotxt_look_as_their_apps_write_them():
    held = one_todo(title="Bins", due_on=date(2027, 1, 4), repeat="FREQ=WEEKLY", priority="high", tags=("home",))
    assert exported(held, "markdown").decode() == "# Inbox\n\n- [ ] Bins #home ⏫ 🔁 every week 📅 2027-01-04\n"
    assert exported(held, "todotxt").decode() == "(A) 2027-01-02 Bins @home due:2027-01-04 rec:+1w\n"


@pytest.mark.parametrize("name", FORMATS)
def test_a_counted_series_ends_when_it_would_have(name):
    held = one_todo(title="Dose", due_on=date(2027, 1, 2), repeat="FREQ=DAILY;COUNT=2")
    todo, zone = held.todos[0], ZoneInfo(BERLIN)
    start_series(todo, NOW.date(), zone)
    todo.due_on, _, todo.series, _ = next_occurrence(todo, NOW, zone)
    (back,) = Read(exported(held, name)).imported.todos
    assert (back.due_on, next_occurrence(back, NOW, zone)) == (date(2027, 1, 3), None)


@pytest.mark.parametrize("name", FORMATS)
@pytest.mark.parametrize("due", [datetime(2027, 10, 31, 1, 30, tzinfo=UTC), datetime(2027, 1, 4, 23, tzinfo=UTC)])
def test_a_doubled_hour_and_midnight_come_back_as_the_same_instant(name, due):
    assert Read(exported(one_todo(title="a", due_at=due), name)).imported.todos[0].due_at == due
