import pytest

from tests.support.calls import (
    add,
    add_many,
    complete,
    edit,
    find,
    get,
    list_names,
    note,
    titles,
    undo,
)


@pytest.mark.parametrize("padding", [{}, {"archived": False}, {"name": "Work"}, {"name": "Work", "archived": False}])
def test_save_list_makes_a_list(user, padding):
    made = user.call("save_list", list="Work", **padding)
    assert list_names(user) == ["Inbox", "Work"]
    undo(user, made)
    assert list_names(user) == ["Inbox"]


def test_renaming_keeps_the_todos(user):
    todo = add(user, "Report", list="work")
    user.call("save_list", list="work", name="Work")
    renamed = user.call("save_list", list="WORK", name="Office")
    assert get(user, todo)["list"] == "Office"
    undo(user, renamed)
    assert get(user, todo)["list"] == "Work"


def test_a_taken_name_or_an_unknown_list_is_refused(user):
    user.call("save_list", list="Work")
    assert "Inbox" in user.refused("save_list", list="Work", name="inbox")
    assert "Work" in user.refused("save_list", list="Wrok", name="Office")
    assert "Work" in user.refused("save_list", list="Wrok", archived=True)


def test_the_inbox_is_fixed(user):
    assert "Inbox" in user.refused("save_list", list="Inbox", name="Mine")
    assert "Inbox" in user.refused("save_list", list="Inbox", archived=True)
    assert "Inbox" in user.refused("delete_list", list="Inbox")
    assert "Inbox" in user.refused("share_list", list="Inbox")


def test_an_archived_list_shows_only_when_named(user):
    todo = add(user, "Report", list="Work", due="-1d")
    user.call("save_list", list="Work", archived=True)
    agenda = user.call("get_agenda").data
    assert (agenda["tasks"], agenda["overdue"], list_names(user)) == ([], 0, ["Inbox"])
    assert titles(user) == titles(user, query="report") == []
    assert user.call("delete_todos", where={"overdue": True}).data["total"] == 0
    assert titles(user, list="Work") == titles(user, ids=[todo]) == ["Report"]
    user.call("save_list", list="Work", archived=False)
    assert titles(user) == ["Report"]


def test_deleting_a_list_trashes_its_todos_and_can_be_undone(user):
    add(user, "Open", list="Work", subtasks=["Sub"])
    complete(user, add(user, "Done", list="Work"))
    user.call("delete_todos", ids=[add(user, "Gone", list="Work")])
    before = find(user, status="all")
    deleted = user.call("delete_list", list="work")
    assert (deleted.data["total"], list_names(user), len(find(user, status="trashed"))) == (3, ["Inbox"], 4)
    undo(user, deleted)
    assert find(user, status="all") == before and titles(user, status="trashed") == ["Gone"]


def test_restoring_a_todo_brings_its_list_back_or_joins_the_namesake(user):
    first, second = add(user, "First", list="Work"), add(user, "Second", list="Home")
    user.call("delete_list", list="Work")
    deleted = user.call("delete_list", list="Home")
    add(user, "New", list="Home")
    assert "Home" in user.refused("undo", change=deleted.data["change"])
    edit(user, first, status="open")
    edit(user, second, status="open")
    assert (titles(user, list="Work"), titles(user, list="Home")) == (["First"], ["Second", "New"])
    assert list_names(user) == ["Inbox", "Home", "Work"]


def test_archiving_counts_the_open_todos_that_it_hides(user):
    add(user, "Invoice", list="Acme")
    assert "hides its 1 open todo" in user.call("save_list", list="Acme", archived=True).text


def test_deleting_a_list_says_how_many_todos_went_where(user):
    add_many(user, [{"title": title, "list": "Shop"} for title in "ab"])
    assert "2 todos went to the trash" in note(user.call("delete_list", list="Shop"))


def test_list_lists_has_archived_ones_and_sections(user):
    add(user, "Step", list="Plan", section="Phase 1")
    user.call("save_list", list="Plan", archived=True)
    assert user.call("list_lists").data["lists"] == [
        {"name": "Inbox", "open": 0, "done": 0, "role": "owner"},
        {"name": "Plan", "open": 1, "done": 0, "role": "owner", "archived": True, "sections": ["Phase 1"]},
    ]
