"""The issues of the beads tracker."""

import json

import pytest

from duebook.domain.errors import Refused
from tests.formats import samples
from tests.formats.helpers import ZONES, Read, zipped


def lines(*issues):
    return "".join(json.dumps({"title": "Saw", "issue_type": "task"} | issue) + "\n" for issue in issues)


@pytest.mark.parametrize("zone", ZONES)
def test_a_plan_keeps_its_subtasks_blockers_and_comments(zone):
    read = Read(samples.BEADS, zone)
    assert (read.format, {todo.pop("list") for todo in read.todos}) == ("beads", {"tide-app"})
    charts, curve, levels, leap = read.todos
    assert charts == {
        "title": "Café charts",
        "notes": "For the harbour.\n\n## Design\nOne SVG\n\n## Acceptance criteria\nIt prints\n\nId: tide-app-4k",
        "priority": "high",
        "tags": ["ui", "epic", "in_progress"],
        "due": "2027-02-01",
    }
    assert curve == {
        "title": "Draw the curve",
        "notes": "Id: tide-app-4k.2",
        "priority": "high",
        "minutes": 90,
        "parent": "Café charts",
        "blocked_by": ["Fetch the levels"],
        "comments": ["kim: Use splines"],
    }
    assert (levels["parent"], levels["comments"]) == ("Café charts", ["Closed: Cached for a day"])
    assert levels["completed_on"] == ("2026-11-21" if zone == "Pacific/Auckland" else "2026-11-20")
    assert (leap["start"], leap["priority"], leap["tags"], "blocked_by" in leap) == ("someday", "low", ["bug"], False)
    assert leap["notes"] == "Link (discovered-from): tide-app-4k.1\nexternal_ref: gh-9\nId: tide-app-z9"
    assert read.imported.lists[0].notes == "units: Always metres"
    assert "deleted in the other app are left out (1 todo: A mistake)" in read.warnings


def test_an_array_and_a_zip_give_the_same():
    array = json.dumps([json.loads(line) for line in samples.BEADS.splitlines()], indent=2)
    assert Read(array).todos == Read(zipped({"issues.jsonl": samples.BEADS})).todos == Read(samples.BEADS).todos


def test_the_last_line_of_an_id_counts_and_templates_are_left_out():
    read = Read(lines({"id": "a-1"}, {"id": "a-1", "title": "Sand"}, {"id": "a-2", "is_template": True}))
    assert read.only["title"] == "Sand" and "the last is taken" in read.warnings and "Templates" in read.warnings


def test_the_list_is_named_after_the_project_even_if_most_issues_are_steps_of_workflows():
    read = Read(lines({"id": "shed-wisp-1"}, {"id": "shed-wisp-2"}, {"id": "shed-mol-3"}))
    assert {todo["list"] for todo in read.todos} == {"shed"}


def test_two_projects_that_count_from_one_share_no_id():
    reads = [Read(lines({"id": "bd-1", "created_at": f"2026-0{month}-01T10:00:00Z"})) for month in (1, 2)]
    assert len({read.imported.todos[0].source_id for read in reads}) == 2


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (lines({"id": "a-1"}, {"id": "a-2", "labels": 3}), "at record 2"),
        (lines({"id": "a-1"}) + "<<<<<<< HEAD\n" + lines({"id": "a-2"}), "not valid JSON"),
    ],
)
def test_a_damaged_file_is_refused(text, said):
    with pytest.raises(Refused, match=said):
        Read(text)
