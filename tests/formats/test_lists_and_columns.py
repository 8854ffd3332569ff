"""What becomes a list or a section, trackers' tables, and columns that the user names."""

import pytest

from duebook.domain.errors import Refused
from duebook.domain.import_types import UnknownColumns
from tests.formats.helpers import ZONES, Read, zipped
from tests.formats.workbooks import xlsx

PLAN = """\
# Kitchen
## Week 1
- [ ] Strip the walls
## Week 2
### Checks
- [ ] Test the sockets
### Work
- [ ] Tile
## Background
## Week 3
### Checks
- [ ] Test the taps
# Garden
- [ ] Mow
"""
JS_DAY = "Wed Mar 03 2027 00:00:00 GMT+0000 (Coordinated Universal Time)"
TURKISH = "Görev;Bitiş;Kim\nSüt al;2027-02-03;Ayşe\nÇöpü çıkar;;Can\n"
NAMED = ("Görev=title", "bitiş=DUE")


def places(read):
    return [(todo.get("list"), todo.get("section")) for todo in read.todos]


def test_the_outermost_heading_is_the_list_and_the_inner_ones_are_sections():
    read = Read(PLAN)
    sections = ["Week 1", "Week 2 / Checks", "Week 2 / Work", "Week 3 / Checks"]
    assert places(read) == [*(("Kitchen", name) for name in sections), ("Garden", None)]
    assert read.warnings == "A heading with no todos under it is left out (1 heading: Background)."


def test_headings_of_one_level_are_lists():
    assert places(Read("- [ ] a\n## Home\n- [ ] b\n## Work\n- [ ] c\n")) == [
        (None, None),
        ("Home", None),
        ("Work", None),
    ]


def test_an_empty_taskpaper_project_is_reported():
    assert "no tasks is left out (1 project: Later)" in Read("Home:\n\t- Paint @flagged\n\tLater:\n").warnings


@pytest.mark.parametrize(
    ("text", "lost"),
    [
        ("Fix bike +Shed id:1\nBuy a tube +Errands p:1\n", "List: Errands"),
        ("id,title,list,parent\n1,Fix bike,Shed,\n2,Buy a tube,Errands,1\n", "List: Errands"),
        ("id,title,list,section,parent\n1,Fix bike,Shed,,\n2,Buy a tube,shed,Town,1\n", "Section: Town"),
    ],
)
def test_a_subtasks_own_list_or_section_is_kept_in_the_notes(text, lost):
    read = Read(text)
    assert read.todos[1] == {"title": "Buy a tube", "list": "Shed", "parent": "Fix bike", "notes": lost}
    assert "gives way to its parent's" in read.warnings


def test_each_plain_file_of_a_zip_is_a_list():
    files = {
        "lists/Home.csv": "title\nPaint\n",
        "Work.csv": "id,title,list,parent\n1,Report,,\n2,Trip,Travel,\n3,Book,,2\n",
        "Ideas.md": "- [ ] Boat\n",
        "todo.txt": "(A) Call\n",
    }
    read = Read(zipped(files))
    assert [todo.get("list") for todo in read.todos] == ["Home", "Work", "Travel", "Travel", "Ideas", None]
    assert read.warnings == ""


@pytest.mark.parametrize("zone", ZONES)
@pytest.mark.parametrize(
    "text",
    [
        "ID,Title,Status,Estimate,Completed,Due Date,Parent issue\n"
        f"K-1,Hang doors,Todo,8,,{JS_DAY},\nK-2,Buy hinges,Done,3,Sat Mar 14 2026 10:30:00 GMT+0000 (GMT),,K-1\n",
        "Summary,Issue id,Status,Estimate,Resolved,Due date,Parent id\n"
        "Hang doors,101,To Do,8,,03/Mar/27 12:00 AM,\nBuy hinges,102,Done,3,14/Mar/26 10:30 AM,,101\n",
        "id,name,state,estimate,completed_at,due_date,parent_story_id\n"
        "7,Hang doors,open,8,,2027-03-03T00:00:00Z,\n8,Buy hinges,closed,3,1773484200000,,7\n",
    ],
    ids=["linear", "jira", "iso"],
)
def test_a_trackers_table(text, zone):
    read = Read(text, zone)
    assert read.todos == [
        {"title": "Hang doors", "due": "2027-03-03", "notes": "Estimate: 8"},
        {"title": "Buy hinges", "parent": "Hang doors", "completed_on": "2026-03-14", "notes": "Estimate: 3"},
    ]
    assert "may be points" in read.warnings


def test_an_estimate_is_a_duration_if_it_has_a_unit_or_the_table_is_no_trackers():
    assert Read("id,title,estimate\n1,a,2h\n").only["minutes"] == 120
    assert Read("id,title,estimate\n1,a,8\n", columns=("Estimate=minutes",)).only["minutes"] == 8
    own = Read("title,estimate\na,20\n")
    assert own.only["minutes"] == 20 and "read as minutes" in own.warnings


def test_a_cancelled_issue_keeps_its_day():
    todo = Read("ID,Title,Status,Canceled\nK-3,Gild,Canceled,2026-03-14\n").only
    assert todo == {"title": "Gild", "cancelled": True, "completed_on": "2026-03-14"}


@pytest.mark.parametrize(
    "content",
    [
        TURKISH,
        "Bu hafta;;\n\n" + TURKISH,
        zipped({"Inbox.csv": TURKISH}),
        xlsx({"Sayfa": [line.split(";") for line in TURKISH.splitlines()]}),
    ],
    ids=["csv", "title row", "zip", "workbook"],
)
def test_the_user_says_which_column_is_which(content):
    with pytest.raises(UnknownColumns) as asked:
        Read(content)
    assert [(each.header, each.example) for each in asked.value.columns] == [
        ("Görev", "Süt al"),
        ("Bitiş", "2027-02-03"),
        ("Kim", "Ayşe"),
    ]
    assert Read(content, columns=NAMED).todos[0] == {"title": "Süt al", "due": "2027-02-03", "notes": "Kim: Ayşe"}


def test_a_named_column_outranks_a_recognised_one():
    text = "name,what,date,status\nAnn,Paint,2027-02-03,x\n"
    todo = Read(text, columns=("what=title", "date=other", "status=ignored")).only
    assert todo == {"title": "Paint", "notes": "name: Ann\ndate: 2027-02-03"}


def test_a_mistaken_mapping_is_named():
    assert "is not in the file (1 column: Btş)" in Read(TURKISH, columns=("Görev=title", "Btş=due")).warnings
    for pair in ("Görev", "Görev=headline", "=title"):
        with pytest.raises(Refused, match="HEADER=FIELD"):
            Read(TURKISH, columns=(pair,))
