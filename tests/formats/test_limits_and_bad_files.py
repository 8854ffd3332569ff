"""What does not fit is kept, and what cannot be read is refused with its cause."""

import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from duebook.domain import limits
from duebook.domain.errors import Refused
from tests.formats import samples
from tests.formats.helpers import Read, calendar


def test_an_over_long_title_is_whole_in_the_notes():
    title = "word " * 200 + "end"
    read = Read(f"title,notes\n{title},more\n")
    assert len(read.only["title"]) == limits.TITLE_CHARACTERS
    assert read.only["notes"] == f"{title}\nmore"
    assert "cut to 500" in read.warnings


def test_over_long_notes_go_on_in_subtasks():
    notes = "".join(f"{number}." for number in range(30_000))
    read = Read(f"title,notes\nEssay,{notes}\n")
    assert "".join(todo["notes"] for todo in read.todos) == notes
    assert max(len(todo["notes"]) for todo in read.todos) == limits.NOTES_CHARACTERS
    assert {todo.get("parent") for todo in read.todos[1:]} == {"Essay"}


def test_tags_past_the_limits_move_to_the_notes():
    tags = [f"t{number}" for number in range(52)]
    todo = Read(f"title,tags\na,{';'.join(['x' * 101, *tags, 'T1'])}\n").only
    assert todo["tags"] == tags[:50]
    assert todo["notes"] == f"Tags: {'x' * 101}, t50, t51"


def test_a_todo_that_lies_too_deep_moves_up():
    read = Read("".join(f"{'  ' * depth}- [ ] level {depth}\n" for depth in range(limits.SUBTASK_DEPTH + 3)))
    deepest = f"level {limits.SUBTASK_DEPTH - 1}"
    assert [todo["parent"] for todo in read.todos[-3:]] == [deepest] * 3
    assert read.todos[-1]["notes"] == f"Parent: level {limits.SUBTASK_DEPTH + 1}"


def test_cycles_and_missing_parents_are_mended():
    read = Read("id,title,parent\n1,a,2\n2,b,1\n3,c,3\n4,d,9\n")
    assert read.todos == [
        {"title": "b", "notes": "Parent: a"},
        {"title": "a", "parent": "b"},
        {"title": "c", "notes": "Parent: c"},
        {"title": "d", "notes": "Parent: 9"},
    ]


def test_a_long_chain_of_parents_needs_no_recursion():
    text = "id,title,parent\n" + "".join(f"{number},t{number},{number + 1}\n" for number in range(3_000))
    assert len(Read(text).imported.todos) == 3_000


def test_a_subtask_lives_in_its_parents_list_and_list_names_ignore_case():
    read = Read("title,list,parent\na,Café,\nb,Other,a\nc,CAFE,\n")
    assert [todo["list"] for todo in read.todos] == ["Café"] * 3


def test_a_named_list_takes_everything_and_the_files_lists_become_tags():
    read = Read("title,list\na,Home\nb,Work\n", into_list="All")
    assert read.todos == [
        {"title": "a", "list": "All", "tags": ["Home"]},
        {"title": "b", "list": "All", "tags": ["Work"]},
    ]


def test_warnings_are_grouped_and_bounded():
    header = ",".join(f"extra {number}" for number in range(100))
    read = Read(f"title,{header}\n" + f"a,{','.join(['y' * 90] * 100)}\n" * 20)
    assert len(read.imported.warnings) == 13 and len(read.warnings) < 4_000
    assert "(20 todos" in read.imported.warnings[1]
    assert "extra 99: y" in read.todos[0]["notes"]


def test_plain_lines_are_todos_when_the_format_is_named():
    assert Read("Buy milk\nCall home\n", format="todotxt").todos == [{"title": "Buy milk"}, {"title": "Call home"}]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "file is empty"),
        ("Dear Sam,\nall is well.\n", "format was not recognised"),
        ("title,due\n", "No todos were found"),
        ("[]", "No todos were found"),
        (calendar(), "No todos were found"),
        (b"PK\x03\x04\x00\x00\x08", "damaged"),
        (b"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR", "not text"),
        ('title,notes\na,b\nc,"open\nd,e\n', "Line 3 has a quotation mark"),
        (samples.TASKWARRIOR[:-20], "not valid JSON"),
        ('[{"description":"a","uuid":' + "[" * 5_000, "not valid JSON"),
        ('{"name": "a package"}', "not an export of"),
        ('{"format": "duebook", "version": 4}', "version 4"),
        ('{"format": "duebook", "version": 1, "todos": [{"title": "a", "dueDate": 1}]}', "dueDate"),
        (samples.ICALENDAR[:-30], "calendar"),
        (f"title,{'h' * 30_000}\n" + "a,b\n" * 2_000, "grow too large"),
        ("- [ ] a\n" * (limits.IMPORT_TODOS + 1), "at most 50,000 todos"),
        ("".join(f"a +p{number}\n" for number in range(limits.LISTS_PER_USER + 1)), "at most 1,000 lists"),
    ],
    ids=lambda value: str(value)[:25],
)
def test_refusals_name_their_cause(content, cause):
    with pytest.raises(Refused, match=cause):
        Read(content)


_NOISE = ["", '"', "\n", ",", ";", "0", "9999", "-", "²", "\\", ":", "null", "T", "Z", "\ud800", "\x00", "[", " ", "="]


@settings(derandomize=True, max_examples=500, deadline=None)
@given(
    st.sampled_from(sorted(samples.BY_FORMAT)),
    st.lists(st.tuples(st.floats(0, 1), st.integers(0, 6), st.sampled_from(_NOISE)), min_size=1, max_size=4),
)
def test_a_damaged_file_is_read_within_the_limits_or_refused(name, damages):
    text = samples.BY_FORMAT[name]
    for where, length, noise in damages:
        start = int(where * len(text))
        text = text[:start] + noise + text[start + length :]
    with contextlib.suppress(Refused):
        for todo in Read(text, format=name).imported.todos:
            assert 0 < len(todo.title) <= limits.TITLE_CHARACTERS
            assert bool(todo.repeat) == bool(todo.series)
