"""What holds for every format: done is done, no file passes for another, and nothing is lost or made up in silence."""

import json
from graphlib import TopologicalSorter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from duebook.domain.errors import Refused
from tests.formats import samples
from tests.formats.helpers import Read, calendar


def google(**task):
    return json.dumps({"kind": "tasks#taskLists", "items": [{"items": [{"title": "a"} | task]}]})


@pytest.mark.parametrize(
    "text",
    [
        "title,completion date\na,2026-12-20\n",
        "title,status,completed at\na,,2026-12-20\n",
        "title,done\na,20 December 2026\n",
        "Task ID,Type,Name,Status,Completion Date,Flagged\n1,Action,a,active,2026-12-20 10:00:00 +0000,0\n",
        "Subject,Date Completed,Reminder On/Off,% Complete,Status\na,12/20/2026,False,0,Not Started\n",
        calendar("SUMMARY:a\nCOMPLETED:20261220T100000Z"),
        google(completed="2026-12-20T10:00:00Z"),
        "- a @done(Dec 20)\n",
        "* a\n  CLOSED: [2026-12-20 Sun]\n",
    ],
)
def test_a_completion_date_means_done(text):
    assert Read(text).only == {"title": "a", "completed_on": "2026-12-20"}


@pytest.mark.parametrize("text", ["title,done,completed on\na,no,2026-12-20\n", "- [ ] a ✅ 2026-12-20\n"])
def test_a_file_that_contradicts_its_completion_date_is_reported(text):
    read = Read(text)
    assert read.only == {"title": "a"} and "calls open stays open" in read.warnings


def test_no_open_subtask_lies_under_a_closed_parent():
    read = Read("- [x] a ✅ 2026-12-20\n  - [-] b ❌ 2026-12-19\n    - [ ] c\n")
    assert read.todos == [
        {"title": "a", "notes": "Completed: 2026-12-20"},
        {"title": "b", "parent": "a", "notes": "Cancelled: 2026-12-19"},
        {"title": "c", "parent": "b"},
    ]
    assert "is reopened" in read.warnings


@pytest.mark.parametrize("name", samples.BY_FORMAT)
@pytest.mark.parametrize("file_name", [None, "export.txt", "todo.txt"])
def test_a_misleading_file_name_changes_no_format(name, file_name):
    assert Read(samples.BY_FORMAT[name], file_name=file_name).format == name


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Tasks\n- [ ] Fill in, name, date\n", "markdown"),
        ("(A) Fill in, name, date\n", "todotxt"),
        ('title,notes\na,"first\n- [ ] b"\n', "csv"),
        ('title,notes\na,"first\n* TODO b"\n', "csv"),
        ("Title\nBuy milk, eggs\n", "csv"),
        ("| Task | Due |\n|---|---|\n| a | 2027-01-05 |\n", "csv"),
        ("[ ] a\n", "markdown"),
        ("# Plan\n* TODO later\n- [ ] a\n", "markdown"),
        ("Tasks:\n\t- Fill in, name, date @home\n", "taskpaper"),
        ("* TODO Ask @kim, name, date\n", "org"),
    ],
)
def test_look_alikes_are_told_apart(text, name):
    read = Read(text)
    assert (read.format, len(read.todos)) == (name, 1)


@pytest.mark.parametrize(
    "text",
    [
        "Dear all,\nthe meeting is off.\nAsk @kim why.\nSee you soon,\nSam\n",
        "# Notes\n- met @kim\n- talked about +things\n",
        '<?xml version="1.0"?>\n<opml><outline text="Call @kim"/></opml>\n',
        "BEGIN:VCARD\nFN:Kim\nNOTE: @work\nEND:VCARD\n",
        '[{"uuid": "1", "name": "A device"}]',
    ],
)
def test_what_is_in_no_known_format_is_refused(text):
    with pytest.raises(Refused, match=r"not recognised|cannot be imported|not an export"):
        Read(text)


def test_a_named_format_that_the_file_contradicts_is_reported():
    assert "looks like OmniFocus" in Read(samples.OMNIFOCUS, format="csv").warnings


def with_column(text):
    header, first, rest = text.split("\n", 2)
    return f"{header},Mood\n{first},sunny\n{rest}"


@pytest.mark.parametrize(
    "text",
    [
        "TYPE,CONTENT,INDENT,Mood\ntask,a,1,sunny\n",
        "Task ID,Type,Name,Flagged,Mood\n1,Action,a,0,sunny\n",
        "Subject,Reminder On/Off,% Complete,Mood\na,False,0,sunny\n",
        with_column(samples.ASANA),
        with_column(samples.NOTION),
        google(mood="sunny"),
        json.dumps([{"uuid": "1", "description": "a", "mood": "sunny"}]),
        calendar("SUMMARY:a\nMOOD:sunny"),
        "- [ ] a [mood:: sunny]\n",
        "(A) a mood:sunny\n",
        "- a @mood(sunny)\n",
        "* TODO a\n:PROPERTIES:\n:MOOD: sunny\n:END:\n",
    ],
)
def test_an_unknown_field_is_kept_and_reported(text):
    read = Read(text)
    assert "mood: sunny" in read.todos[0]["notes"].lower() and "sunny" in read.warnings


@pytest.mark.parametrize(
    ("date", "due", "warning"),
    [
        ("Dec 28", "2026-12-28", "without a year"),
        ("every year", "2027-01-02", "A repeat without a date"),
        ("in 5 days", "2027-01-07", "counted from today"),
    ],
)
def test_no_date_is_made_up_in_silence(date, due, warning):
    read = Read(f"TYPE,CONTENT,INDENT,DATE\ntask,a,1,{date}\n")
    assert read.only["due"] == due and warning in read.warnings


def test_a_completion_without_a_date_is_reported():
    assert "closed with no date" in Read("- [x] a\n").warnings


def test_a_start_alone_is_no_due():
    read = Read(calendar("SUMMARY:a\nDTSTART;VALUE=DATE:20261201"))
    assert (read.only, read.warnings) == ({"title": "a", "start": "2026-12-01"}, "")


@pytest.mark.parametrize("tag", ["🏖️holiday", "购物", "छुट्टी", "งานบ้าน", "👨‍👩‍👧", "a/b", "€", "2027年"])
@pytest.mark.parametrize("line", ["- [ ] Plan trip #{}", "Plan trip @{} due:2027-01-05", "- Plan trip @{} @flagged"])
def test_a_tag_in_any_script_or_symbol(line, tag):
    if tag[0].isdecimal() and "due:" in line:  # in todo.txt, "@5" is a time
        tag = f"y{tag}"
    todo = Read(line.format(tag)).only
    assert (todo["title"], todo["tags"]) == ("Plan trip", [tag])


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 9), st.lists(st.integers(0, 7), max_size=3)), min_size=1, max_size=8))
def test_any_links_become_a_plan_that_can_be_finished(rows):
    lines = [
        f'{number},t{number},{parent},"{",".join(map(str, links))}"' for number, (parent, links) in enumerate(rows)
    ]
    todos = {todo.id: todo for todo in Read("\n".join(["id,title,parent,blocked by", *lines])).imported.todos}
    needs = TopologicalSorter()
    for todo in todos.values():
        above = todo
        while above:
            needs.add(todo.id, *above.blocked_by)
            above = todos.get(above.parent_id)
        if todo.parent_id:
            needs.add(todo.parent_id, todo.id)
        # Each link is either made or in the notes.
        assert len(todo.blocked_by) + (todo.notes or "").count("Blocked by") >= len(set(rows[int(todo.title[1:])][1]))
    assert set(needs.static_order()) == todos.keys()
