"""The hash of an occurrence. The literal values are what each release's own code gives."""

import pytest
from msgspec import convert

from duebook.domain.repeats.hashing import tree_hash
from duebook.domain.todo import Todo

FIRST_RELEASE = [
    {
        "id": "aaaaaaaaaa",
        "list_id": "llllllllll",
        "title": "Bins ü",
        "due_at": "2027-01-09T17:00:00Z",
        "deadline": "2027-01-12",
        "start": "2027-01-08",
        "priority": "high",
        "tags": ["home"],
        "notes": "Glass",
        "repeat": "FREQ=WEEKLY",
        "repeat_from_completion": True,
        "series": {
            "first": "2027-01-02",
            "scheduled": "2027-01-09",
            "number": 2,
            "at": "18:00:00",
            "zone": "Europe/Berlin",
        },
        "remind": 5,
        "minutes": 10,
        "assignee_id": "ann",
        "due_shift": 1,
        "start_shift": 2,
        "added_at": "2027-01-02T12:00:00.123456Z",
        "position": 7,
    },
    {
        "id": "bbbbbbbbbb",
        "list_id": "llllllllll",
        "title": "Paper",
        "due_on": "2027-01-09",
        "parent_id": "aaaaaaaaaa",
        "completed_at": "2027-01-03T12:00:00Z",
        "trashed_at": "2027-01-04T12:00:00Z",
        "next_id": "cccccccccc",
        "next_digest": "0123456789abcdef",
        "added_by": "ann",
        "added_at": "2027-01-02T12:00:00Z",
    },
]
SECOND_RELEASE = [
    FIRST_RELEASE[0],
    FIRST_RELEASE[1]
    | {
        "began_by": "ann",
        "remind_at": ["2027-01-09T08:00:00Z"],
        "section": "Out",
        "section_rank": "1",
        "rank": "2.5",
        "blocked_by": ["dddddddddd"],
        "rotation": ["ann", "ben"],
        "turn": 1,
        "cancelled": True,
        "someday": True,
        "streak": 3,
        "comment_count": 2,
    },
]


@pytest.mark.parametrize(
    ("rows", "stored"), [(FIRST_RELEASE, "1a9da3ae64d18eb7"), (SECOND_RELEASE, "08acc3f59e19af86")]
)
def test_what_a_release_stored_is_recognised(rows, stored):
    todos = convert(rows, list[Todo])
    assert tree_hash(todos) == tree_hash(reversed(todos)) == stored
    todos[1].title = "Card"
    assert tree_hash(todos) != stored
