"""`import_todos`, down to the database."""

import re

import pytest

from duebook.services.file_jobs import LARGE_BYTES
from tests.formats import samples
from tests.formats.helpers import BERLIN, Read
from tests.support.calls import titles

LIST = "# Garden\n- [ ] Dig\n  - [ ] Borrow a spade\n- [x] Rake\n"


@pytest.mark.parametrize("name", samples.BY_FORMAT)
def test_what_was_read_is_what_is_stored(new_user, name):
    user, text = new_user(BERLIN), samples.BY_FORMAT[name]
    reply, read = user.call("import_todos", text=text), Read(text)
    assert reply.data["total"] == len(read.todos)
    assert reply.data["warnings"] == read.imported.warnings
    assert all(warning in reply.text for warning in read.imported.warnings)

    stored = {task["id"]: task for task in user.call("list_todos", status="all").tasks}
    for task, expected in zip(reply.tasks, read.todos, strict=True):
        task = stored[task["id"]]
        if "parent" in task:
            task = task | {"parent": stored[task["parent"]]["title"]}
        expected = {field: value for field, value in expected.items() if field not in ("comments", "blocked_by")}
        assert {field: task.get(field) for field in expected} == expected


def test_an_import_is_one_change_and_one_undo(new_user):
    user = new_user()
    change = user.call("import_todos", text=LIST).data["change"]
    assert [each["change"] for each in user.call("list_changes").data["changes"]] == [change]
    user.call("undo")
    assert titles(user, status="all") == []
    assert [each["name"] for each in user.call("get_agenda").data["lists"]] == ["Inbox"]


def test_sections_comments_links_and_cancelled_todos_come_in_as_such(new_user):
    user = new_user(BERLIN)
    user.call("import_todos", text=samples.TRELLO)
    user.call("import_todos", text="title,status,blocked by,list\nb,,a,Plan\na,,,Plan\nc,cancelled,,Plan\n")
    cake, *_ = wedding = user.call("list_todos", list="Wedding", status="all", sort="plan").tasks
    assert [(task["title"], task.get("section")) for task in wedding if "parent" not in task] == [
        ("Order cake", "Up next"),
        ("Book the café", "Up next"),
        ("Set a date", "Done"),
    ]
    comments = user.call("list_todos", ids=[cake["id"]]).tasks[0]["comments"]
    assert [each["text"] for each in comments] == ["Kim Lee: Any bakers?", "Kim Lee: Found one"]
    b, a, c = user.call("list_todos", list="Plan", status="all", sort="plan").tasks
    assert (b["blocked_by"], c["cancelled"]) == ([a["id"]], True)


def test_the_reply_says_how_many_will_ring(new_user):
    text = "title,due\nPast,2026-01-05 09:00\nSoon,2027-03-04 09:00\nLater,2027-04-04 09:00\nDay,2027-03-04\n"
    assert re.search(r"\b2 [^.]*ring", new_user(BERLIN).call("import_todos", text=text).data["note"])


def test_the_user_states_the_order_of_dates(new_user):
    user, text = new_user(), "title,due\nDescale,2/3/2027\n"
    assert "date_order: dmy or mdy" in user.refused("import_todos", text=text)
    assert user.call("import_todos", text=text, date_order="dmy").tasks[0]["due"] == "2027-03-02"


def test_two_lists_that_differ_only_in_decoration_stay_apart(new_user):
    user = new_user()
    user.call("save_list", name="🛒 Shop")
    assert user.call("import_todos", text="title,list\na,Shop\n").tasks[0]["list"] == "🛒 Shop"
    reply = user.call("import_todos", text="title,list\nb,Shop\nc,🛒 Shop\n")
    assert [task["list"] for task in reply.tasks] == ["Shop", "🛒 Shop"]


def test_a_hinted_zone_is_the_one_that_clock_readings_are_in(new_user):
    arguments = {"text": "title,due\nCall,2027-03-04 09:00\n"}
    hint = {"openai/userLocation": {"timezone": "Asia/Tokyo"}}
    (user := new_user()).rpc("tools/call", {"name": "import_todos", "arguments": arguments, "_meta": hint})
    listed = user.call("list_todos")
    assert (listed.data["timezone"], listed.tasks[0]["due"]) == ("Asia/Tokyo", "2027-03-04T09:00")


def test_a_preview_changes_nothing(new_user):
    user = new_user()
    reply = user.call("import_todos", text=LIST, preview=True)
    assert (reply.data["total"], reply.data.get("change")) == (3, None)
    assert titles(user, status="all") == [] and user.call("list_changes").data["changes"] == []
    assert user.call("import_todos", text=LIST).data["change"]


def test_todos_join_the_list_that_has_their_lists_name(new_user):
    user = new_user()
    user.call("add_todo", title="Weed", list="gárden")
    assert {task["list"] for task in user.call("import_todos", text=LIST).tasks} == {"gárden"}
    user.call("undo")
    assert titles(user, list="Garden", status="all") == ["Weed"]


def test_a_format_and_a_list_can_be_named(new_user):
    reply = new_user().call("import_todos", text="Milk\nEggs", format="TodoTxt", list="Shop")
    assert [(task["title"], task["list"]) for task in reply.tasks] == [("Milk", "Shop"), ("Eggs", "Shop")]


def test_an_imported_repeat_goes_on(new_user):
    user = new_user(BERLIN)
    user.call("import_todos", text=samples.TASKWARRIOR)
    assert user.call("complete_todo", title="Pay the gym").tasks[1]["due"] == "2027-03-31"


def test_a_time_imported_before_the_zone_is_set_keeps_its_clock_reading(new_user):
    user = new_user()
    user.call("import_todos", text="title,due\nCall,2027-03-04 09:00\n")
    user.call("update_settings", timezone="Asia/Tokyo")
    assert user.call("list_todos").tasks[0]["due"] == "2027-03-04T09:00"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"text": "Just a thought."}, "No todos were found"),
        ({"text": "title,due\nFine,2027-01-01\nVague,03/04/2027"}, "Line 3"),
        ({"text": LIST, "format": "xlsx"}, "todoist"),
        ({"text": LIST, "list": "x" * 101}, "limit is 100"),
    ],
)
def test_a_refused_import_stores_nothing(new_user, arguments, cause):
    user = new_user()
    assert cause in user.refused("import_todos", **arguments)
    assert titles(user, status="all") == []


@pytest.mark.slow
def test_a_large_text_goes_through_the_worker_process_both_ways(new_user, browser_of):
    user, count = new_user(), 1_200
    text = "title,due\n" + "".join(f"{number} {'long ' * 50},2027-02-01\n" for number in range(count))
    assert len(text) > LARGE_BYTES
    assert "Line 1202" in user.refused("import_todos", text=text + "Vague,03/04/2027\n")
    reply = user.call("import_todos", text=text)
    assert (reply.data["total"], len(reply.tasks)) == (count, 50)
    assert len(browser_of(user).get("/account/export").json()["todos"]) == count
    assert user.call("undo").data["total"] == count


def test_the_user_says_which_column_is_which(new_user):
    user, text = new_user(), "Zadanie,Termin\nKup mleko,2027-02-03\n"
    assert '"Zadanie", "Termin". Send `columns`' in user.refused("import_todos", text=text)
    (todo,) = user.call("import_todos", text=text, columns=["Zadanie=title", "Termin=due"]).tasks
    assert (todo["title"], todo["due"]) == ("Kup mleko", "2027-02-03")
