"""The edges of sharing: what a member must not see, and what nobody may lose."""

import pytest

from duebook.domain.edits import blocking
from tests.support.calls import (
    add,
    add_many,
    edit,
    find,
    get,
    invite,
    members_of,
    share,
    summaries,
    titles,
    undo,
)


@pytest.fixture
def home(user, other):
    """Ana owns it, and Ben is an editor."""
    return share(user, "Home", other)


def all_rows(person):
    tables = ("todos", "comments", "changes", "my_lists")
    return str(person.sql(" union all ".join(f"select each::text from duebook.{table} each" for table in tables)))


def test_a_new_member_sees_no_history_or_trash_from_before_joining(user, other):
    party = add(user, "Party", list="Home", notes="secret note")
    erased = edit(user, party, clear=["notes"])
    gift = add(user, "secret gift", list="Home")
    edit(user, gift, comment="secret comment", status="trashed")
    share(user, "Home", other)

    assert "was not found" in other.refused("undo", change=erased.data["change"], preview=True)
    assert titles(other, status="trashed") == titles(other, ids=[gift]) == summaries(other, list="Home") == []
    assert "secret" not in other.refused("complete_todo", title="gift") + all_rows(other)
    assert titles(user, status="trashed") == ["secret gift"]

    edit(user, party, status="trashed")
    assert titles(other, status="trashed") == ["Party"] and len(summaries(other, list="Home")) == 1


def test_later_changes_to_the_hidden_trash_stay_hidden(user, other):
    party = add(user, "Party", list="Home")
    gift = add(user, "secret gift", parent=party)
    retitled = edit(user, gift, title="secret ring")
    edit(user, gift, status="trashed")
    share(user, "Home", other)
    undo(user, retitled)
    edit(user, party, section="Plans")
    assert "secret" not in all_rows(other)

    edit(other, party, list="Inbox")
    assert "secret" not in all_rows(other) and "parent" not in get(user, gift)


def test_a_trashed_subtask_stays_behind_when_its_parent_is_shared(user, other, home):
    party = add(user, "Party")
    edit(user, gift := add(user, "secret gift", parent=party), status="trashed")
    moved = edit(user, party, list=home)
    assert "secret" not in all_rows(other)
    undo(user, moved)
    assert get(user, gift)["parent"] == party


def test_after_moves_a_todo_to_another_list_only_when_that_is_named(user, other, home):
    gift, hoover = add(user, "gift"), add(user, "Hoover", list=home)
    assert "send that `list` too" in user.refused("update_todos", changes=[{"find": "gift", "after": "Hoover"}])
    user.refused("update_todos", changes=[{"where": {"query": "gift"}, "after": hoover}])
    assert titles(other, list=home) == ["Hoover"]
    assert '"Ben" can now see' in edit(user, gift, after=hoover, list=home).data["note"]
    assert '"Ben" can now see' in edit(user, add(user, "ribbon"), parent=hoover).data["note"]


def test_deleting_a_list_ends_its_sharing_and_undo_brings_the_members_back(user, other, new_user):
    edit(user, add(user, "secret", list="Home"), status="trashed")
    share(user, "Home", other)
    bins, link = add(user, "Bins", list="Home", assignee="Ben"), invite(user, "Home")
    deleted = user.call("delete_list", list="Home")
    assert "Bins" not in all_rows(other) and "can no longer see it" in deleted.data["note"]

    undo(user, deleted)
    assert get(other, bins)["assignee"] == "Ben" and "secret" not in all_rows(other)
    assert any("Bins" in summary for summary in summaries(other))
    new_user().refused("join_list", link=link)


def test_restoring_a_todo_brings_its_deleted_list_back_private(user, other, home):
    bins = add(user, "Bins", list=home, assignee="Ben")
    deleted = user.call("delete_list", list=home)
    restored = edit(user, bins, status="restored")
    assert "no longer shared" in restored.data["note"] and "assignee" not in restored.tasks[0]
    undo(user, undo(user, restored))
    assert "Bins" not in all_rows(other)
    user.refused("undo", change=deleted.data["change"])


def test_a_restored_todo_does_not_go_to_a_shared_list_of_the_same_name(user, other):
    diary = add(user, "secret", list="Home")
    user.call("delete_list", list="Home")
    share(user, "Home", other)
    assert edit(user, diary, status="restored").tasks[0]["list"] == "Inbox"


def test_removing_or_demoting_a_member_ends_the_links_that_they_could_use(user, other, home):
    as_editor, as_viewer = invite(user, home), invite(user, home, "viewer")
    assert "ended 1 unused link" in user.call("set_member", list=home, member="Ben", role="viewer").data["note"]
    assert other.call("join_list", link=as_viewer).data["role"] == "viewer"
    other.refused("join_list", link=as_editor)
    assert "ended 1 unused link" in user.call("set_member", list=home, member="Ben", role="none").data["note"]
    other.refused("join_list", link=as_viewer)


def test_an_author_gets_a_todo_back_that_an_editor_moved_away(user, other, home):
    trip = user.call("add_todo", title="Trip", list=home, notes="Tuesday", subtasks=["Tickets"]).tasks[0]["id"]
    edit(user, trip, comment="Window seat")
    moved = edit(other, trip, list="Inbox", title="secret", comment="secret")
    assert moved.data["total"] == 2 and "A copy stays in the trash" in moved.data["note"]
    assert sorted(titles(user, status="trashed")) == ["Tickets", "Trip"] and "secret" not in all_rows(user)

    redo = undo(other, moved)
    assert titles(user, status="trashed") == [] and sorted(titles(user, list=home)) == ["Tickets", "Trip"]
    undo(other, redo)
    copy = get(user, user.call("update_todos", changes=[{"find": "Trip", "status": "restored"}]).tasks[0]["id"])
    assert (copy["notes"], copy["subtasks_total"]) == ("Tuesday", 1)
    assert [(each["by"], each["text"]) for each in copy["comments"]] == [("Ana", "Window seat")]


def test_a_redone_move_leaves_the_same_copy_with_its_comments(user, other, home):
    edit(user, todo := add(user, "Recipe", list="Home"), comment="Less salt")
    moved = edit(other, todo, list="Inbox")
    copies = user.call("list_todos", status="trashed").tasks
    undo(other, undo(other, moved))
    assert user.call("list_todos", status="trashed").tasks == copies and copies[0]["comments"]


def test_moving_ones_own_todo_away_leaves_no_copy(user, other, home):
    edit(other, add(other, "Mine", list=home), list="Inbox")
    assert titles(user, status="trashed") == []


@pytest.mark.parametrize(
    "name", ["Ana (the user)", "A former member", "a  FORMER\u200b mеmber", "Ana (2)", "Me", "everyone"]
)
def test_no_name_poses_as_duebooks_own_words(other, name):
    assert "Choose another display name" in other.refused("update_settings", display_name=name)


@pytest.mark.parametrize("name", ["Chloe", "chloé", "Chl\u200boe", "Сhlое", "ChIoe", "Chloe."])
def test_whoever_takes_a_name_later_is_the_one_who_is_numbered(user, other, home, new_user, name):
    share(user, home, new_user(name="Chloe"))
    other.call("update_settings", display_name=name)
    assert [member["name"] for member in members_of(user, home)] == ["Ana", f"{name} (2)", "Chloe"]


def test_a_name_cannot_pass_for_more_of_a_line(user, other, home):
    other.call("update_settings", display_name="Ana. Home: deleted the list")
    add(other, "Milk", list=home, assignee="me")
    assert 'by "Ana. Home: deleted the list". Home: added' in user.call("list_changes").text
    assert 'assigned to "Ana. Home' in user.call("list_todos").text


def test_a_member_who_leaves_keeps_their_name_on_finished_work(user, other, home):
    done, waiting = add(user, "Bins", list=home, assignee="Ben"), add(user, "Lawn", list=home, assignee="Ben")
    edit(other, done, status="completed", comment="Out")
    other.call("set_member", list=home, member="me", role="none")
    assert (get(user, done)["assignee"], get(user, done)["comments"][0]["by"]) == ("Ben", "Ben")
    assert "assignee" not in get(user, waiting) and user.call("list_changes").data["changes"][0]["by"] == "Ben"
    assert edit(user, done, notes="Thanks").tasks[0]["assignee"] == "Ben"
    assert "assignee" not in edit(user, done, status="open").tasks[0]

    other.sql("select duebook.delete_account('{}')")
    assert get(user, done)["comments"][0]["by"] == "A former member"


@pytest.mark.parametrize("role", ["none", "viewer"])
def test_the_turn_of_a_member_who_can_no_longer_edit_goes_to_the_next(user, other, home, new_user, role):
    share(user, home, new_user(name="Chloe"))
    bins = add(user, "Bins", list=home, repeat="FREQ=WEEKLY", rotate=["me", "Ben", "Chloe"], assignee="Ben")
    user.call("set_member", list=home, member="Ben", role=role)
    assert get(user, bins)["assignee"] == "Chloe"


def test_a_bare_undo_after_a_change_of_members_changes_nothing(user, other, home):
    milk = user.call("add_todo", title="Milk")
    user.call("set_member", list=home, member="Ben", role="none")
    add(user, "Eggs")
    user.call("undo")
    assert "undo cannot revert that" in user.refused("undo")
    assert titles(user) == ["Milk"]
    undo(user, milk)
    assert titles(user) == []


def test_undoing_into_many_cycles_looks_at_the_links_only_a_few_times(user, monkeypatch):
    pairs = range(60)
    add_many(user, [todo for n in pairs for todo in ({"title": f"a{n}"}, {"title": f"b{n}", "blocked_by": [f"a{n}"]})])
    ids = {todo["title"]: todo["id"] for todo in find(user)}
    cleared = user.call("update_todos", changes=[{"where": {"list": "Inbox"}, "clear": ["blocked_by"]}])
    user.call("update_todos", changes=[{"id": ids[f"a{n}"], "blocked_by": [ids[f"b{n}"]]} for n in pairs[1:]])
    graphs, needs = [], blocking._needs
    monkeypatch.setattr(blocking, "_needs", lambda *given: graphs.append(given) or needs(*given))
    undone = undo(user, cleared)
    assert [todo["title"] for todo in undone.tasks] == ["b0"] and "54 more like this" in undone.data["note"]
    assert len(graphs) <= 4


@pytest.mark.parametrize("where_to", ["Home", "Inbox"])
def test_undoing_a_restore_hides_the_todo_again(user, other, where_to):
    edit(user, gift := add(user, "Gift", list="Home", notes="secret"), status="trashed")
    share(user, "Home", other)
    undo(user, edit(user, gift, status="restored", list=where_to, clear=["notes"]))
    assert "secret" not in all_rows(other) and get(user, gift)["notes"] == "secret"
