"""Undo, and the history that it works from."""

from tests.support.calls import (
    add,
    complete,
    edit,
    find,
    get,
    ids_by_title,
    list_names,
    note,
    pages,
    share,
    summaries,
    titles,
    undo,
)


def refusal(user, reply):
    return user.refused("undo", change=reply.data["change"])


def test_undo_restores_the_same_ids_and_can_itself_be_undone(user):
    todo = add(user, "Bins", due="today", repeat="FREQ=WEEKLY", subtasks=["Glass"])
    before = find(user, status="all")
    done = user.call("complete_todo", id=todo)
    after = find(user, status="all")
    undone = undo(user, done)
    assert find(user, status="all") == before and find(user, status="trashed") == []
    undo(user, undone)
    assert find(user, status="all") == after
    undo(user, done)
    assert find(user, status="all") == before


def test_a_bare_undo_walks_back_through_ones_own_changes(user):
    todo = add(user, "One")
    edit(user, todo, title="Two")
    edit(user, todo, title="Three")
    assert [user.call("undo").tasks[0]["title"] for _ in range(3)] == ["Two", "One", "One"]
    assert titles(user) == [] and titles(user, status="trashed") == ["One"]


def test_with_nothing_to_undo_it_says_so(new_user):
    user = new_user()
    assert "nothing" in user.refused("undo") and "not found" in user.refused("undo", change="abcdefghij")


def test_a_bare_undo_asks_before_it_reverts_an_old_change(user, clock):
    added = user.call("add_todo", title="Milk")
    clock.advance(minutes=61)
    error = user.refused("undo")
    assert "Milk" in error and added.data["change"] in error and titles(user) == ["Milk"]
    assert undo(user, added).tasks[0]["trashed"]


def test_later_changes_to_other_fields_survive(user):
    todo = add(user, "Milk")
    dated = edit(user, todo, due="today")
    edit(user, todo, title="Oat milk")
    assert undo(user, dated).tasks == [{"id": todo, "title": "Oat milk", "completed": False, "list": "Inbox"}]


def test_a_later_change_to_the_same_field_blocks_until_it_is_undone(user):
    milk, eggs = add(user, "Milk"), add(user, "Eggs")
    first = user.call("update_todos", changes=[{"where": {"undated": True}, "due": "today"}])
    second = edit(user, eggs, due="tomorrowT09:00")
    error = refusal(user, first)
    assert eggs in error and "Eggs" in error and milk not in error and get(user, milk)["due"] == "2027-01-02"
    undo(user, second)
    undo(user, first)
    assert titles(user, undated=True) == ["Milk", "Eggs"]


def test_later_changes_block_even_if_they_end_at_the_same_value(user):
    todo = add(user, "Milk")
    first, *_ = (edit(user, todo, priority=priority) for priority in ("high", "low", "high"))
    assert todo in refusal(user, first)


def test_a_completion_stays_once_its_successor_was_worked_on(user):
    done = user.call("complete_todo", id=add(user, "Bins", repeat="FREQ=DAILY"))
    following = done.tasks[1]["id"]
    noted = edit(user, following, notes="Glass")
    assert following in refusal(user, done)
    undo(user, noted)
    added = user.call("add_todo", title="Paper", parent=following)
    assert following in refusal(user, done)
    undo(user, added)
    undo(user, done)
    assert [todo["due"] for todo in find(user)] == ["2027-01-02"]


def test_undoing_an_add_trashes_it_whatever_was_edited(user):
    added = user.call("add_todo", title="Milk", list="Shop")
    todo = added.tasks[0]["id"]
    edit(user, todo, title="Oat milk", list="Home")
    add(user, "Later subtask", parent=todo)
    complete(user, todo)
    undo(user, added)
    assert titles(user, status="trashed") == ["Oat milk", "Later subtask"] and list_names(user) == ["Inbox", "Home"]


def test_undoing_an_add_keeps_its_list_if_that_is_in_use(user):
    added = user.call("add_todo", title="Milk", list="Shop")
    add(user, "Eggs", list="Shop")
    undo(user, added)
    assert titles(user, list="Shop") == ["Eggs"]


def test_an_undo_with_nothing_left_to_revert_does_not_claim_otherwise(user):
    made = user.call("save_list", list="Shop")
    add(user, "Eggs", list="Shop")
    reply = undo(user, made)
    assert "change" not in reply.data and "Undid" not in reply.text and "in use" in reply.text


def test_undo_never_makes_a_cycle_or_fills_a_deleted_list(user):
    parent = add(user, "Parent", list="Old")
    child = add(user, "Child", parent=parent)
    detached = edit(user, child, clear=["parent"])
    edit(user, parent, parent=child)
    assert "cycle" in undo(user, detached).data["note"] and "parent" not in get(user, child)
    moved = edit(user, child, list="New")
    user.call("delete_list", list="Old")
    assert "Old" in refusal(user, moved)


def test_settings_can_be_undone(user):
    undo(user, user.call("update_settings", timezone="Asia/Tokyo", display_name="Anna"))
    shown = user.call("show_todos")
    assert (shown.data["timezone"], shown.meta["duebook"]["me"]["name"]) == ("UTC", "Ana")


def test_history_is_newest_first_and_can_be_narrowed(new_user, clock):
    user = new_user(timezone="Asia/Tokyo", name="Ana")
    milk = add(user, "Milk", list="Shop")
    clock.set("2027-01-02T15:30Z")
    add(user, "Report", list="Work")
    done = user.call("complete_todo", id=milk)
    history = user.call("list_changes")
    newest = history.data["changes"][0]
    assert newest == {
        "change": done.data["change"],
        "when": "2027-01-03T00:30",
        "by": "Ana",
        "via": "duebook token",
        "summary": 'Shop: completed "Milk"',
    }
    assert all(value in history.text for value in newest.values())
    assert len(summaries(user, since="today")) == 2 and len(summaries(user, list="work")) == 1
    assert summaries(user, id=milk) == ['Shop: completed "Milk"', 'Shop: added "Milk"']
    undo(user, done)
    assert summaries(user, id=milk)[:2] == ['Undo. Shop: reopened "Milk"', 'Shop: completed "Milk" (undone)']


def test_history_is_paged(user):
    made = [user.call("add_todo", title=f"Todo {number}", list="Work").data["change"] for number in range(55)]
    listed = [change["change"] for page in pages(user, "list_changes", list="Work") for change in page.data["changes"]]
    assert listed == made[::-1]


def test_a_change_that_its_author_undid_from_outside_the_list_blocks_nothing(user, other):
    share(user, "Home", other)
    ours, theirs = add(user, "Milk", list="Home"), add(other, "Private")
    earlier = edit(user, ours, priority="low")
    both = other.call("update_todos", changes=[{"id": each, "priority": "high"} for each in (ours, theirs)])
    other.call("set_member", list="Home", member="me", role="none")
    undo(other, both)
    share(user, "Home", other)
    assert "was changed since, so it stays" in undo(user, earlier).text
    assert get(user, ours)["priority"] == "high"


def test_undoing_a_subtasks_completion_reopens_its_parent(user):
    ids = ids_by_title(user.call("add_todo", title="Trip", subtasks=["Pack"]))
    first = user.call("complete_todo", id=ids["Pack"])
    complete(user, ids["Trip"])
    assert "open again" in note(undo(user, first)) and titles(user, status="open") == ["Trip", "Pack"]


def test_undo_works_after_the_assignee_has_left(user, other):
    share(user, "Home", other)
    todo = add(user, "Bins", list="Home", assignee="me")
    edit(user, todo, assignee="Ben", priority="high")
    other.call("set_member", list="Home", member="me", role="none")
    assert "priority" not in user.call("undo").tasks[0]
    assert user.call("undo").tasks[0]["trashed"]


def test_undo_passes_a_change_whose_author_has_left_and_keeps_their_work(user, other):
    share(user, "Home", other)
    todo = add(user, "Bins", list="Home")
    edit(user, todo, title="Mine", priority="high")
    other.call("update_todos", changes=[{"id": todo, "title": "Theirs"}, {"id": add(other, "Private"), "minutes": 5}])
    assert "Undo change" in user.refused("undo")
    other.call("set_member", list="Home", member="me", role="none")
    undone = user.call("undo")
    assert undone.tasks[0]["title"] == "Theirs" and "priority" not in undone.tasks[0] and "`title`" in note(undone)


def test_a_bare_undo_gets_past_a_todo_that_was_taken_out_of_reach(user, other):
    share(user, "Home", other)
    add(user, "Earlier")
    edit(other, add(user, "Taken", list="Home"), list="Inbox")
    assert "no longer edit" in note(user.call("undo"))
    assert user.call("undo").tasks[0]["title"] == "Earlier" and titles(other) == ["Taken"]


def test_undoing_an_import_says_first_what_later_work_would_go(user):
    imported = user.call("import_todos", text="- [ ] Paint\n- [ ] Sand")
    later = edit(user, "Paint", notes="Blue")
    assert '"Paint"' in note(user.call("undo", change=imported.data["change"], preview=True))
    undo(user, later)
    assert "Later work" not in note(user.call("undo", preview=True)) and titles(user) == ["Paint", "Sand"]
