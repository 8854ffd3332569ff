"""An import leaves out what the account already has."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from duebook.domain.file_formats import EXPORT_FILE_TYPES
from tests.formats import samples
from tests.formats.helpers import BERLIN, calendar
from tests.support.calls import edit, ids_by_title, share
from tests.transfer.helpers import added
from tests.web.visitor import text_of

GARDEN = "# Garden\n- [ ] Dig 📅 2027-03-01\n  - [ ] Borrow a spade\n- [x] Rake\n"


@pytest.mark.parametrize("name", samples.BY_FORMAT)
def test_the_same_file_adds_nothing_even_weeks_later(new_user, clock, name):
    user, text = new_user(BERLIN), samples.BY_FORMAT[name]
    count = user.call("import_todos", text=text).data["total"]
    clock.advance(days=40)
    again = user.call("import_todos", text=text)
    assert (again.data["total"], again.data["already_there"], again.data.get("change")) == (0, count, None)


def test_a_fresh_export_adds_only_what_is_new_and_the_preview_says_so(new_user):
    user, fresh = new_user(), GARDEN.replace("- [x]", "  - [ ] Mark the bed\n- [x]") + "- [ ] Sow\n"
    dig = user.call("import_todos", text=GARDEN).tasks[0]
    preview = user.call("import_todos", text=fresh, preview=True)
    assert 'Left out 3 todos that you already have: "Dig", "Borrow a spade", "Rake"' in preview.text
    mark, sow = user.call("import_todos", text=fresh).tasks
    assert (mark["title"], mark["parent"], sow["title"]) == ("Mark the bed", dig["id"], "Sow")
    user.call("undo")
    assert user.call("list_todos", status="all").data["total"] == 3


def test_typing_the_lists_name_makes_no_difference(new_user):
    user = new_user()
    user.call("import_todos", text=GARDEN)
    assert added(user, GARDEN, list="garden") == []
    assert added(user, GARDEN, list="Allotment") == ["Dig", "Borrow a spade", "Rake"]


@pytest.mark.parametrize("name", EXPORT_FILE_TYPES)
def test_ones_own_export_adds_nothing(new_user, browser_of, name):
    user = new_user(BERLIN)
    user.call("add_todo", title="Bins", list="Home", due="2027-01-05T07:00", repeat="FREQ=WEEKLY", subtasks=["Glass"])
    user.call("complete_todo", title="Bins")
    user.call("delete_todos", ids=[user.call("add_todo", title="Mistake").tasks[0]["id"]])
    reply = user.call("import_todos", text=browser_of(user).get("/account/export", params={"format": name}).text)
    assert (reply.data["total"], reply.data["already_there"]) == (0, 5 if name == "json" else 4)


def test_a_backup_brings_back_what_was_deleted_since(new_user, browser_of):
    user = new_user()
    kept, lost = user.call("add_todos", todos=[{"title": "Kept"}, {"title": "Lost"}]).tasks
    backup = browser_of(user).get("/account/export").text
    user.call("update_todos", changes=[{"id": kept["id"], "title": "Renamed"}, {"id": lost["id"], "status": "trashed"}])
    assert added(user, backup) == ["Lost"]
    assert added(user, backup) == []


def test_an_id_finds_a_todo_that_was_renamed_completed_and_moved(new_user):
    user, first = new_user(), "UID:7f3a\nSUMMARY:Call\nX-DUEBOOK-LIST:Old"
    (call,) = user.call("import_todos", text=calendar(first)).tasks
    user.call("update_todos", changes=[{"id": call["id"], "title": "Ring", "list": "New", "status": "completed"}])
    user.call("delete_list", list="Old")
    assert added(user, calendar(first)) == []
    assert "Old" not in [each["name"] for each in user.call("list_lists").data["lists"]]

    user.call("import_todos", text=calendar(first, "UID:9c1d\nSUMMARY:Find the number\nRELATED-TO:7f3a"))
    ring, subtask = user.call("list_todos", list="New", sort="plan").tasks
    assert (ring["id"], subtask["parent"]) == (call["id"], call["id"])


def test_a_new_todo_waits_for_one_that_is_already_there(new_user):
    user = new_user()
    (first,) = user.call("import_todos", text="title\nPrime\n").tasks
    (second,) = user.call("import_todos", text="title,blocked by\nPrime,\nPaint,Prime\n").tasks
    assert user.call("list_todos", ids=[second["id"]]).tasks[0]["blocked_by"] == [first["id"]]


@pytest.mark.parametrize("other", ["a,2027-01-06,no,", "a,2027-01-05,no,Work", "A!,2027-01-05,no,"])
def test_another_due_list_or_title_is_another_todo(new_user, other):
    user = new_user()
    user.call("import_todos", text="title,due,done,list\na,2027-01-05,no,\n")
    assert len(added(user, f"title,due,done,list\n{other}\n")) == 1


def test_rows_stay_out_whatever_became_of_their_todos_and_the_preview_says_what(new_user):
    user, text = new_user(), "title,due\nMilk,\nEggs,\nJam,\nTea,2027-02-01\nSalt,\n"
    ids = ids_by_title(user.call("import_todos", text=text))
    edit(user, ids["Milk"], status="completed")
    edit(user, ids["Eggs"], list="Market")
    edit(user, ids["Jam"], title="Honey")
    edit(user, ids["Tea"], due="2027-02-02")
    preview = user.call("import_todos", text=text, preview=True).text
    assert (
        '(4 todos): "Milk" is closed; "Eggs" is in "Market"; "Jam" is called "Honey"; "Tea" has another due' in preview
    )
    assert added(user, text) == added(user, text.replace("2027-02-01", "1 Feb 2027")) == []
    edit(user, ids["Salt"], status="trashed")
    assert added(user, text) == ["Salt"]


@pytest.mark.parametrize("name", samples.BY_FORMAT)
def test_no_format_brings_back_what_was_renamed_and_ticked(new_user, clock, name):
    user, text = new_user(BERLIN), samples.BY_FORMAT[name]
    todos = user.call("import_todos", text=text).tasks
    user.call("update_todos", changes=[{"id": todo["id"], "title": f"{todo['title']}!"} for todo in todos])
    user.call("update_todos", changes=[{"id": todo["id"], "status": "completed"} for todo in todos])
    clock.advance(days=200)
    assert added(user, text) == []


def test_a_tick_in_the_file_is_no_other_row(new_user):
    user = new_user()
    user.call("import_todos", text="- [ ] Mow\n")
    assert '"Mow" is open' in user.call("import_todos", text="- [x] Mow\n").text
    (second,) = user.call("import_todos", text="- [x] Mow\n- [ ] Mow\n").tasks
    assert second["completed"]


def test_a_todo_that_no_row_made_matches_by_what_it_says_now(new_user):
    user = new_user()
    user.call("add_todos", todos=[{"title": "Mow"}, {"title": "Rake"}])
    assert added(user, "- [ ] Mow\n- [x] Rake\n") == ["Rake"]


def test_another_members_row_counts_only_in_its_own_list_and_is_not_exported(new_user, export_of):
    ann, ben = new_user(), new_user()
    share(ann, "Garden", ben)
    ann.call("import_todos", text=GARDEN)
    ann.call("complete_todo", title="Dig")
    (milk,) = ann.call("import_todos", text="- [ ] Milk\n").tasks
    edit(ann, milk["id"], list="Garden")
    assert (added(ben, GARDEN), added(ben, export_of(ben))) == ([], [])
    assert "source_id" not in export_of(ben)
    assert added(ben, "- [ ] Milk\n") == ["Milk"]


def test_row_numbers_are_no_ids(new_user):
    user = new_user()
    user.call("import_todos", text="id,title\n1,Milk\n")
    assert added(user, "id,title\n1,Eggs\n") == ["Eggs"]


def test_after_its_lists_are_deleted_a_file_is_imported_again(new_user):
    user = new_user()
    count = len(added(user, samples.TRELLO))
    user.call("delete_list", list="Wedding")
    assert len(added(user, samples.TRELLO)) == count


def test_equal_text_under_another_name_is_another_list(new_user, browser_of):
    visitor = browser_of(user := new_user())
    for name in ("Spring.csv", "Autumn.csv"):
        fields = {"csrf_token": visitor.csrf_token, "previewed": name}
        done = visitor.post(
            "/account/import", data=fields, files={"file": (name, samples.TODOIST)}, follow_redirects=True
        )
        assert "Imported 4 todos" in text_of(done)
    assert user.call("list_todos", list="Autumn").data["total"] == 4


def test_racing_imports_of_one_file_store_it_once(new_user):
    user = new_user()
    with ThreadPoolExecutor(4) as threads:
        for text in (GARDEN, GARDEN + "- [ ] a\n- [ ] b\n- [ ] c\n"):  # into a new list, then into that one
            totals = threads.map(lambda text: user.call("import_todos", text=text).data["total"], [text] * 4)
            assert sorted(totals) == [0, 0, 0, 3]


def test_a_viewers_import_goes_on_without_that_list(new_user):
    owner, viewer, editor = new_user(), new_user(), new_user()
    for user, role in ((viewer, "viewer"), (editor, "editor")):
        user.call("join_list", link=owner.call("share_list", list="Garden", role=role).data["link"])
    reply = viewer.call("import_todos", text="# Mine\n- [ ] Own\n" + GARDEN)
    assert [task["title"] for task in reply.tasks] == ["Own"]
    assert 'Left out 3 todos of lists that you can only view: "Garden"' in reply.text
    assert "only view" in viewer.refused("import_todos", text=GARDEN, list="Garden")
    assert "is shared" in editor.call("import_todos", text=GARDEN).text
    assert owner.call("list_todos", status="all").data["total"] == 3


def test_somebody_elses_todos_count_for_nothing(new_user, browser_of):
    one, other = new_user(), new_user()
    one.call("import_todos", text=samples.TRELLO)
    backup = json.loads(browser_of(one).get("/account/export").text)
    assert len(added(other, json.dumps(backup))) == len(backup["todos"])


@settings(max_examples=15)
@given(st.lists(st.lists(st.sampled_from("ab"), min_size=1, max_size=4), min_size=2, max_size=3))
def test_todos_match_one_to_one_and_rows_never_match_each_other(new_user, files):
    user = new_user()
    for titles in files:
        user.call("import_todos", text="\n".join(["title", *titles]))
    stored = [task["title"] for task in user.call("list_todos").tasks]
    assert [stored.count(title) for title in "ab"] == [max(file.count(title) for file in files) for title in "ab"]


def test_a_todo_of_a_deleted_list_is_not_said_to_have_moved(new_user, export_of):
    user = new_user()
    user.call("add_todo", title="Tent", list="Trip")
    user.call("delete_list", list="Trip")
    reply = user.call("import_todos", text=export_of(user))
    assert reply.data["note"] == 'Left out 1 todo that you already have: "Tent".'
