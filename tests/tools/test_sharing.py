"""Invitations, members, and what one member's doings mean for another."""

import pytest

from tests.support.calls import (
    add,
    edit,
    edit_refused,
    find,
    get,
    invite,
    list_names,
    members_of,
    note,
    share,
    summaries,
    titles,
    undo,
)


def test_a_link_admits_one_person_as_an_editor(stack, user, other, new_user):
    add(user, "Milk", list="Home")
    link = invite(user, "home")
    assert link.startswith(f"{stack.url}/join/")
    for _ in range(2):
        assert other.call("join_list", link=link).data == {"list": "Home", "role": "editor"}
    assert titles(other) == ["Milk"]
    assert members_of(other, "Home") == [{"name": "Ana", "role": "owner"}, {"name": "Ben", "role": "editor"}]
    late = new_user()
    assert late.refused("join_list", link=link) == late.refused("join_list", link="x")


def test_a_link_works_for_seven_days(user, other, new_user, clock):
    user.call("save_list", list="Home")
    first, second = invite(user, "Home"), invite(user, "Home")
    clock.advance(days=6, hours=23)
    other.call("join_list", link=first)
    clock.advance(hours=2)
    assert "seven days" in new_user().refused("join_list", link=second)


def test_the_owner_neither_spends_their_link_nor_leaves(user, other):
    user.call("save_list", list="Home")
    link = invite(user, "Home", "viewer")
    for member in (user, other):
        member.call("join_list", link=link)
    assert [member["role"] for member in members_of(user, "Home")] == ["owner", "viewer"]
    assert "owner" in user.refused("set_member", list="Home", member="me", role="none")
    assert "owner" in user.refused("set_member", list="Home", member="me", role="none")


def test_a_link_to_a_deleted_list_admits_nobody(user, other):
    user.call("save_list", list="Home")
    link = invite(user, "Home")
    user.call("delete_list", list="Home")
    assert "not valid" in other.refused("join_list", link=link)


@pytest.mark.parametrize("name", ["Home", "é" * 100], ids=["short", "longest"])
def test_a_taken_name_becomes_a_distinct_one(user, other, name):
    add(other, "Mine", list=name.upper())
    add(user, "Ours", list=name)
    seen_as = share(user, name, other)
    assert (titles(other, list=seen_as), titles(other, list=name)) == (["Ours"], ["Mine"])
    add(other, "More", list=seen_as)
    assert titles(user, list=name) == ["Ours", "More"]


def test_a_rename_reaches_members_without_a_clash(user, other):
    share(user, "Home", other)
    other.call("save_list", list="Flat")
    renamed = user.call("save_list", list="Home", name="Flat")
    assert list_names(other) == ["Inbox", "Flat", "Flat (2)"]
    undo(user, renamed)
    assert list_names(other) == ["Inbox", "Flat", "Home"]


@pytest.mark.parametrize("leaves", [True, False])
def test_who_goes_loses_todos_history_and_assignments_at_once(user, other, leaves):
    share(user, "Home", other)
    share(user, "Club", other)
    assigned = edit(user, add(user, "Milk", list="Home"), assignee="ben")
    if leaves:
        other.call("set_member", list="Home", member="me", role="none")
    else:
        user.call("set_member", list="Home", member="Ben", role="none")
    assert titles(other) == [] and not any("Milk" in summary for summary in summaries(other))
    assert "assignee" not in find(user)[0] and titles(user, assignee="Ben") == []
    other.refused("undo", change=assigned.data["change"])


def test_assignment_is_to_members_and_ends_outside_their_list(user, other, new_user):
    share(user, "Home", other)
    share(user, "Home", new_user(name="ben"))
    todo = add(user, "Milk", list="Home", assignee="BEN")
    assert titles(other, assignee="me") == ["Milk"] and titles(user, assignee="me") == []
    assert edit(user, todo, assignee="ben (2)").tasks[0]["assignee"] == "ben (2)" and titles(other, assignee="me") == []
    assert "assignee" not in edit(user, todo, list="Inbox").tasks[0]
    assert "not a member" in edit_refused(user, todo, assignee="Ben")


def test_history_says_who_and_a_bare_undo_takes_ones_own(user, other):
    share(user, "Home", other)
    add(user, "Ana's", list="Home")
    add(other, "Ben's", list="Home")
    assert [change["by"] for change in user.call("list_changes", list="Home").data["changes"]] == ["Ben", "Ana", "Ana"]
    user.call("undo")
    assert titles(other) == ["Ben's"]


def test_a_bare_undo_gets_past_an_add_that_another_member_deleted(user, other):
    share(user, "Home", other)
    add(user, "Earlier", list="Home")
    other.call("delete_todos", ids=[add(user, "Later", list="Home")])
    assert user.call("undo").data["total"] == 0
    user.call("undo")
    assert titles(user) == []


def test_a_change_across_lists_shows_only_the_readers_part(user, other):
    share(user, "Home", other)
    change = user.call("add_todos", todos=[{"title": "Milk", "list": "Home"}, {"title": "Ring", "list": "Gifts"}])
    assert summaries(other)[0] == 'Home: added "Milk"'
    error = other.refused("undo", change=change.data["change"])
    assert "Ring" not in error and "Gifts" not in error and titles(user) == ["Milk", "Ring"]


def test_a_move_tells_nothing_of_the_other_side(user, other):
    share(user, "Home", other)
    leaving, arriving = add(user, "Milk", list="Home"), add(user, "Secret", list="Gifts", notes="Secret")
    moves = [{"id": leaving, "list": "Gifts", "title": "Secret"}]
    moves.append({"id": arriving, "list": "Home", "title": "Eggs", "clear": ["notes"]})
    user.call("update_todos", changes=moves)
    seen = [other.call("list_changes").text, other.call("list_changes", id=arriving).text]
    seen.append(str(other.sql("select * from duebook.changes")))
    assert "Milk" in seen[0] and not any("Secret" in text or "Gifts" in text for text in seen)
    assert "not found" in other.refused("list_changes", id=leaving)


def test_a_filter_passes_over_lists_that_one_can_only_view(user, other):
    share(other, "Club", user, "viewer")
    theirs = add(other, "Theirs", list="Club", due="-1d")
    add(user, "Mine", due="-1d")
    moved = user.call("update_todos", changes=[{"where": {"overdue": True}, "due": "today"}])
    assert [todo["title"] for todo in moved.tasks] == ["Mine"] and "Club" in moved.text
    assert user.call("delete_todos", where={"due_to": "today"}).data["total"] == 1
    assert get(user, theirs)["due"] == "2027-01-01" and titles(user) == ["Theirs"]


@pytest.mark.parametrize("line_break", ["\n", "\r", "\x0c", "\x1e", "\x85", "\u2028", "\u2029"])
def test_another_members_text_cannot_forge_a_line(user, other, line_break):
    text = f'x"){line_break}FORGED'
    other.call("update_settings", display_name=text)
    other.call("save_list", list=text)
    replies = [user.call("join_list", link=invite(other, text))]
    todo = add(other, text, list=text, tags=[text], notes=text, assignee="me", due="today", subtasks=[text])
    replies += [user.call(tool) for tool in ("list_todos", "get_agenda", "show_todos", "list_changes")]
    replies += [user.call("list_todos", ids=[todo]), user.call("list_lists")]
    texts = [reply.text for reply in replies]
    texts += [user.refused("complete_todo", title="forged"), user.refused("list_todos", list="missing")]
    texts.append(user.rpc("resources/read", {"uri": "duebook://agenda"})["contents"][0]["text"])
    texts += [user.call("delete_todos", ids=[todo]).text, user.call("undo").text]
    assert all("FORGED" in each for each in texts)
    assert not [line for each in texts for line in each.splitlines() if line.lstrip().startswith("FORGED")]


def test_roles_change_and_no_link_demotes_or_lets_a_viewer_back_up(user, other):
    share(user, "Home", other)
    opened = [invite(user, "Home", role) for role in ("viewer", "editor")]
    assert [other.call("join_list", link=link).data["role"] for link in opened] == ["editor", "editor"]
    user.call("set_member", list="Home", member="Ben", role="viewer")
    other.refused("join_list", link=opened[1])
    assert members_of(other, "Home")[1] == {"name": "Ben", "role": "viewer"}
    assert "owner" in other.refused("set_member", list="Home", member="me", role="editor")


def test_sharing_makes_the_list_and_gives_the_link_even_without_a_name(new_user):
    invited = new_user().call("share_list", list="Flat")
    assert "/join/" in invited.data["link"] and "New list" in note(invited) and "ask for a name" in note(invited)
