"""What a file says about a project itself: its notes, its folder and its start."""

from datetime import date

import pytest

from duebook.domain import limits
from tests.formats.helpers import Read, calendar, zipped

TODOIST = (
    "TYPE,CONTENT,DESCRIPTION,INDENT\nnote,Budget is 900,,\nsection,Frame,Oak only,\ntask,Saw,,1\nnote,Sharpen it,,\n"
)
TRELLO = '{"name":"Shed","desc":"By May","lists":[{"id":"l"}],"cards":[{"name":"Saw","idList":"l","idBoard":"b"}]}'
MARKDOWN = "# Shed\nBy May.\n\nOak only.\n## Why\nTools rust.\n## Frame\n- [ ] Saw\n  Sharpen it\n\nThen rest.\n"
ORG = "* Shed\nBy May.\n** Frame\nOak only.\n*** TODO Saw\nSharpen it\n"
TASKPAPER = "Shed: @due(2027-05-01)\n\tBy May.\n\tFrame: @defer(2027-02-01)\n\t\t- Saw\n"
ICALENDAR = calendar("SUMMARY:Saw").replace("2.0\n", "2.0\nX-WR-CALNAME:Shed\nX-WR-CALDESC:Oak\\, by May\n")
PAGE_ID = "0123456789abcdef" * 2
NOTION = zipped(
    {
        f"Tasks {PAGE_ID}.csv": "Name,Status,Project\nSaw,Not started,Shed\n",
        f"Projects/Shed {PAGE_ID}.md": "# Shed\n\nOwner: Robin\n\nBy May.\n",
    }
)
OMNIFOCUS = """\
Task ID,Type,Name,Project,Start Date,Due Date,Flagged,Notes,Tags
1,Folder,Home,,,,0,,
1.1,Folder,Outside,,,,0,,
1.1.1,Project,Shed,,2027-02-28 23:00:00 +0000,2027-05-01 15:00:00 +0000,1,By May.,Yard
1.1.1.1,Action,Saw,Shed,,,0,,
2,Project,Novel,,,,0,,
"""


def notes_of(read):
    return {each.name: each.notes for each in read.imported.lists}


@pytest.mark.parametrize(
    ("content", "notes"),
    [
        (TODOIST, "Budget is 900\n\n## Frame\nOak only"),
        (TRELLO, "By May"),
        (MARKDOWN, "By May.\n\nOak only.\n\n## Why\nTools rust.\n\n## Frame\nThen rest."),
        (ORG, "By May.\n\n## Frame\nOak only."),
        (TASKPAPER, "Due: 2027-05-01\nBy May.\n\n## Frame\nStart: 2027-02-01"),
        (ICALENDAR, "Oak, by May"),
        (NOTION, "By May."),
    ],
    ids=["todoist", "trello", "markdown", "org", "taskpaper", "ics", "notion"],
)
def test_a_projects_text_is_its_lists_notes(content, notes):
    read = Read(content, file_name="Shed")
    assert (notes_of(read), read.only["title"], read.warnings) == ({"Shed": notes}, "Saw", "")


def test_an_omnifocus_project_keeps_its_folder_its_start_and_the_rest():
    shed, novel = Read(OMNIFOCUS).imported.lists
    assert (shed.folder, shed.start, novel.folder) == ("Home / Outside", date(2027, 3, 1), None)
    assert shed.notes == "By May.\nFlagged\nTags: Yard\nDue: 2027-05-01 17:00"


def test_ticktick_lists_keep_their_folders():
    read = Read("Folder Name,List Name,Title,Is All Day\nHome,Shed,Saw,\nWork,shed,Order,\n,Books,Read,\n")
    folders = {each.name: each.folder for each in read.imported.lists}
    assert (folders, read.warnings) == ({"Shed": "Home", "shed (Work)": "Work", "Books": None}, "")


def test_text_alone_makes_no_list():
    read = Read("Here it is:\n# Intro\nHello\n# Shed\n- [ ] Saw\n")
    assert notes_of(read) == {"Shed": None}
    assert "(1 line: Here it is:)" in read.warnings and "left out (1 heading: Intro)" in read.warnings


def test_in_one_list_each_projects_notes_stand_under_its_name():
    read = Read("# Shed\nBy May\n- [ ] Saw\n# Pond\nNo fish\n- [ ] Dig\n", into_list="Garden")
    assert notes_of(read) == {"Garden": "# Shed\nBy May\n# Pond\nNo fish"}
    assert "folders and starts of the file's own lists are left out" in Read(OMNIFOCUS, into_list="Garden").warnings


def test_long_notes_go_on_in_a_todo():
    read = Read(f"# Shed\n{'a' * limits.NOTES_CHARACTERS}bc\n- [ ] Saw\n")
    assert notes_of(read) == {"Shed": "a" * limits.NOTES_CHARACTERS}
    assert read.todos[1] == {"title": "Notes of the list, continued", "list": "Shed", "notes": "bc"}
