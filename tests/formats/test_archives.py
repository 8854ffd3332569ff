"""ZIPs and workbooks, taken as they come."""

import csv
import io
from datetime import date, datetime

import pytest

from duebook.domain import limits
from duebook.domain.errors import Refused
from duebook.domain.import_types import AmbiguousDates
from tests.formats import samples
from tests.formats.helpers import Read, zipped
from tests.formats.workbooks import ods, xlsx

TODOIST_HEADER = "TYPE,CONTENT,PRIORITY,INDENT\n"


def test_a_todoist_backup():
    read = Read(
        zipped(
            {
                "Inbox [21].csv": TODOIST_HEADER + "task,Call,4,1\n",
                "🦋 Moths [6X7rM8997g3RQmvh].csv": TODOIST_HEADER + "task,Net,4,1\ntask,Mend it,4,2\n",
                "Empty [23].csv": TODOIST_HEADER,
                "attachments/guests.csv": "Name,Phone\nKim,555\n",
                "__MACOSX/._Inbox [21].csv": b"\0\5\x16\7",
            }
        )
    )
    assert read.format == "todoist"
    assert read.todos == [
        {"title": "Call"},
        {"title": "Net", "list": "🦋 Moths"},
        {"title": "Mend it", "list": "🦋 Moths", "parent": "Net"},
    ]
    assert [each.name for each in read.imported.lists] == ["Inbox", "🦋 Moths", "Empty"]
    assert read.warnings.endswith("left out (1 item: guests.csv).")


def test_a_google_takeout_gives_its_tasks_however_much_else_it_holds():
    takeout = {
        "Takeout/archive_browser.html": "<html>",
        "Takeout/Kontakte/Alle.csv": "Name,Phone\nKim,555\n",
        "Takeout/Verlauf/Records.json": b"[" + b" " * limits.IMPORT_BYTES + b"]",
        "Takeout/Aufgaben/Tasks.json": samples.GOOGLE,
    }
    assert Read(zipped(takeout)).todos == Read(samples.GOOGLE).todos


def test_a_notion_export_gives_each_row_once_with_its_page():
    tasks, projects = f"Home/Tasks {'1' * 32}", f"Home/Projects {'2' * 32}"
    inner = {
        f"{tasks}.csv": "Name,Status\nSand,Not started\n",
        f"{tasks}_all.csv": f"Name,Status,Project\nSand,Not started,Shed (Projects%20x/Shed%20{'3' * 32}.md)\nOil,,\n",
        f"{tasks}/Sand {'4' * 32}.md": "# Sand\n\nStatus: Not started\n\nUse the fine paper.\n",
        f"{projects}_all.csv": "Project name,Status\nShed,Planning\n",
        f"{projects}/Shed {'3' * 32}/Tasks {'5' * 32}.csv": "Name,Status\nSand,Not started\n",
        f"Home/Books {'6' * 32}_all.csv": "Name,Author\nEmma,Austen\n",
    }
    read = Read(zipped({"Export-1-Part-1.zip": zipped(inner)}))
    assert read.todos == [
        {"title": "Sand", "list": "Shed", "notes": "Use the fine paper."},
        {"title": "Oil", "list": "Tasks"},
    ]
    assert read.imported.todos[0].source_id == f"notion:{'4' * 32}"
    assert "Books" in read.warnings and "Projects" in read.warnings


def test_links_stay_within_their_file():
    read = Read(zipped({"a.md": "- [ ] a\n  - [ ] under a\n", "b.md": "- [ ] b\n  - [ ] under b\n"}))
    assert [todo.get("parent") for todo in read.todos] == [None, "a", None, "b"]


@pytest.mark.parametrize("workbook", [xlsx, ods])
def test_a_workbooks_cells_keep_their_meaning(workbook):
    rows = [
        ["My plan"],
        ["Task", "Due", "Done", "Estimate"],
        ["Buy 牛奶, eggs", date(2027, 2, 3), False, 15],
        [1984, datetime(2027, 2, 3, 9, 30), True, 90.0],
    ]
    read = Read(workbook({"Sheet1": rows, "Sheet2": []}))
    assert (read.format, read.imported.encoding) == ("csv", None)
    assert read.todos == [
        {"title": "Buy 牛奶, eggs", "due": "2027-02-03", "minutes": 15},
        {"title": "1984", "due": "2027-02-03T09:30", "minutes": 90, "completed_on": "2027-01-02"},
    ]


def test_excels_own_template():
    rows = [["TASK LIST"], ["MY TASKS", "% COMPLETE", "NOTES"], ["a", 1.0, ""], ["b", 0.5, ""], ["c", 0, ""]]
    assert Read(xlsx({"TASKS": rows})).todos == [
        {"title": "a", "completed_on": "2027-01-02"},
        {"title": "b", "notes": "Progress: 0.5"},
        {"title": "c"},
    ]


def test_each_sheet_of_several_is_a_list():
    sheets = {"Home": [["Task"], ["a"]], "Work": [["Task"], ["b"]], "Old": [["Task"], ["c"]], "Sums": [["@x"], [2]]}
    read = Read(xlsx(sheets, hidden={"Old"}))
    assert read.todos == [{"title": "a", "list": "Home"}, {"title": "b", "list": "Work"}]
    assert "Old; Sums" in read.warnings


@pytest.mark.parametrize("name", ["todoist", "ticktick", "outlook", "omnifocus", "asana", "notion"])
def test_an_apps_csv_that_was_saved_as_a_workbook(name):
    text = samples.BY_FORMAT[name]
    read = Read(xlsx({"Export": list(csv.reader(io.StringIO(text)))}), file_name="House.xlsx")
    assert (read.format, read.todos) == (name, Read(text, file_name="House.csv").todos)


def test_a_refusal_names_the_file_in_the_zip():
    with pytest.raises(AmbiguousDates, match=r'In "b\.csv": Line 2'):
        Read(zipped({"a.csv": "title\na\n", "b.csv": "title,due\nb,3/4/2027\n"}))


HALF = "title\n" + "a" * (limits.IMPORT_BYTES // 2)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: zipped({"a.csv": HALF, "b.csv": HALF}), "at most 20 MB once unpacked"),
        (lambda: zipped({"Export-1.zip": b"\0" * 2 * limits.IMPORT_BYTES}), "at most 20 MB once unpacked"),
        (lambda: xlsx({"a": [["Task"], *[["a" * 30_000]] * 800]}), "at most 20 MB once unpacked"),
        (lambda: zipped({"a.csv": "title\na\n"})[:-30], "damaged"),
        (lambda: zipped({"a.csv": "title\n" + "a\n" * 99}).replace(b"a.csv", b"b.csv", 1), "damaged"),
        (lambda: zipped({"xl/workbook.xml": "<"}), "damaged"),
        (lambda: zipped({"photo.jpg": b"\xff\xd8", "inner.zip": zipped({"a.csv": "title\na\n"})}), "no file of todos"),
        (lambda: xlsx({"a": [["Milk"], ["Eggs"]]}), "title column was not recognised"),
    ],
)
def test_refusals_name_their_cause(make, cause):
    with pytest.raises(Refused, match=cause):
        Read(make())
