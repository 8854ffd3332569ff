"""The exports of planners and outliners, with their projects, nesting, order and links."""

import json

import pytest

from tests.formats import samples
from tests.formats.helpers import Read, calendar


def test_omnifocus():
    read = Read(samples.OMNIFOCUS)
    assert [todo.pop("list") for todo in read.todos] == ["Boat", "Boat", "Boat", "Novel"]
    assert read.todos == [
        {"title": "Scrub the café deck", "due": "2026-11-02T17:00", "minutes": 45, "completed_on": "2026-11-01"},
        {
            "title": "Refit",
            "start": "2027-01-10",
            "priority": "high",
            "tags": ["Yard", "Money"],
            "notes": "Ask for a quote",
        },
        {"title": "Order rope", "parent": "Refit"},
        {"title": "Outline it", "start": "someday"},
    ]
    assert read.warnings == ""


def test_an_omnifocus_perspective_has_headings_for_parents():
    header = samples.OMNIFOCUS.partition("\n")[0]
    read = Read(f"{header}\n1,Yesterday\n1.1,Action,Tune,,Piano,,,,2027-01-01 09:00:00 +0000,,0,,\n")
    assert read.only == {"title": "Tune", "list": "Piano", "completed_on": "2027-01-01"}
    assert "Yesterday" in read.warnings


def test_asana():
    read = Read(samples.ASANA)
    assert [todo.pop("list") for todo in read.todos] == ["Fair"] * 3
    assert read.todos == [
        {"title": "Pick a café", "section": "Planning", "completed_on": "2026-12-20"},
        {
            "title": "Send invitations",
            "section": "Outreach",
            "start": "2027-01-10",
            "due": "2027-01-20",
            "blocked_by": ["Pick a café"],
            "priority": "high",
            "tags": ["mail", "print", "Office"],
            "notes": "By post\nAssignee: Kim",
        },
        {"title": "Buy stamps", "section": "Outreach", "parent": "Send invitations"},
    ]
    assert read.imported.todos[0].source_id == "asana:1209000000001"


def test_a_parent_that_is_named_by_title_is_the_nearest_above():
    read = Read("title,parent,notes\nWeek,,one\nShop,Week,\nWeek,,two\nCook,Week,\n")
    first, shop, second, cook = read.imported.todos
    assert (shop.parent_id, cook.parent_id) == (first.id, second.id)


def test_notion():
    read = Read(samples.NOTION)
    assert [todo.pop("list") for todo in read.todos] == ["Flat"] * 3
    assert read.todos == [
        {
            "title": "Tile the café",
            "start": "2027-02-01",
            "due": "2027-02-05",
            "priority": "high",
            "blocked_by": ["Measure, twice"],
        },
        {"title": "Measure, twice", "due": "2027-01-19T15:00", "priority": "low"},
        {"title": "Grout", "due": "2027-01-01", "parent": "Tile the café", "completed_on": "2027-01-02"},
    ]


def test_a_span_within_a_day_is_a_time_and_a_duration():
    read = Read('Thing,Date\nCall,"May 5, 2027 9:00 AM (GMT+1) → 10:30 AM"\n', file_name=f"Calls {'e' * 32}.csv")
    assert read.only == {"title": "Call", "list": "Calls", "due": "2027-05-05T10:00", "minutes": 90}


def test_trello():
    read = Read(samples.TRELLO)
    assert [todo.pop("list") for todo in read.todos] == ["Wedding"] * 5
    assert [todo.pop("section") for todo in read.todos] == ["Up next"] * 4 + ["Done"]
    assert read.todos == [
        {
            "title": "Order cake",
            "due": "2027-03-01T12:00",
            "remind": 60,
            "tags": ["red"],
            "notes": "Lemon",
            "comments": ["Kim Lee: Any bakers?", "Kim Lee: Found one"],
        },
        {"title": "Taste", "parent": "Order cake", "completed_on": "2027-01-02"},
        {"title": "Pay", "parent": "Order cake"},
        {"title": "Book the café", "notes": "Assignee: Kim Lee"},
        {"title": "Set a date", "completed_on": "2026-12-05"},
    ]


def test_an_archived_trello_card_is_completed_with_its_checklist_and_says_so():
    board = json.loads(samples.TRELLO)
    board["cards"][2] |= {"closed": True, "dateLastActivity": "2026-12-12T10:00:00Z", "badges": {"comments": 3}}
    read = Read(json.dumps(board))
    assert [todo.get("completed_on") for todo in read.todos[:4]] == ["2026-12-12"] * 3 + [None]
    assert all(words in read.warnings for words in ("archived", "last activity", "older comments", "closed with it"))


def test_a_trello_card_without_its_list_is_reported():
    read = Read(samples.TRELLO.replace('"idList": "done"', '"idList": "gone"'))
    assert "has no section (1 todo: Set a date)" in read.warnings


def test_taskpaper():
    read = Read(samples.TASKPAPER)
    assert [todo.pop("list") for todo in read.todos] == ["Band"] * 5
    assert read.todos == [
        {"title": "Book the café", "completed_on": "2026-11-20"},
        {"title": "Record", "due": "2027-02-10T18:00", "priority": "high", "notes": "Four songs"},
        {"title": "Drums", "tags": ["studio"], "parent": "Record"},
        {"title": "Vocals", "minutes": 90, "parent": "Record", "blocked_by": ["Drums"]},
        {"title": "Print shirts", "section": "Merch", "start": "2027-01-15", "notes": "cost: 80"},
    ]


def test_org_mode():
    read = Read(samples.ORG + "* Ideas\nMaybe a podcast.\n")
    assert [todo.pop("list") for todo in read.todos] == ["Office"] * 5
    assert read.todos == [
        {
            "title": "Write the café report",
            "due": "2027-01-11T09:00",
            "deadline": "2027-01-20",
            "minutes": 90,
            "priority": "high",
            "tags": ["writing", "work"],
            "notes": "Two pages at most.",
            "comments": ["Numbers are in"],
        },
        {"title": "Draft", "parent": "Write the café report", "completed_on": "2027-01-02"},
        {"title": "Proofread", "parent": "Write the café report"},
        {
            "title": "Water plants",
            "section": "Routine",
            "due": "2027-01-04",
            "repeat": "FREQ=DAILY;INTERVAL=3",
            "repeat_from": "completion",
            "tags": ["ping", "work"],
        },
        {"title": "Order toner", "section": "Routine", "tags": ["work"], "completed_on": "2026-12-15"},
    ]
    assert "left out (1 heading: Ideas)" in read.warnings


@pytest.mark.parametrize(
    "text",
    [
        "- [ ] b ⛔ x1\n- [ ] a 🆔 x1\n",
        "title,blocked by\nb,a\na,\n",
        json.dumps([{"uuid": "2", "description": "b", "depends": "1"}, {"uuid": "1", "description": "a"}]),
        calendar("SUMMARY:b\nRELATED-TO;RELTYPE=DEPENDS-ON:1", "UID:1\nSUMMARY:a"),
        "* TODO b\n:PROPERTIES:\n:BLOCKER: ids(x1)\n:END:\n* TODO a\n:PROPERTIES:\n:ID: x1\n:END:\n",
    ],
)
def test_dependencies_carry_over(text):
    assert Read(text).todos == [{"title": "b", "blocked_by": ["a"]}, {"title": "a"}]


@pytest.mark.parametrize(
    "text",
    [
        "Folder Name,List Name,Title,Is All Day,Order\n,,b,,5\n,,a,,-1099511627776\n",
        calendar("SUMMARY:b\nX-APPLE-SORT-ORDER:20", "SUMMARY:a\nX-APPLE-SORT-ORDER:3"),
        json.dumps(
            {
                "kind": "tasks#taskLists",
                "items": [{"items": [{"title": "b", "position": "00002"}, {"title": "a", "position": "00001"}]}],
            }
        ),
    ],
)
def test_the_apps_own_order_carries_over(text):
    assert Read(text).todos == [{"title": "a"}, {"title": "b"}]


def test_a_subtask_that_comes_early_does_not_move_its_parent():
    assert [todo["title"] for todo in Read("title,parent\nsub,b\na,\nb,\nc,\n").todos] == ["a", "b", "sub", "c"]
