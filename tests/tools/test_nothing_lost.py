"""What a person would assume of the trash, of undo, of dates and of a change of zone."""

import pytest

from tests.support.calls import (
    add,
    add_many,
    complete,
    edit,
    find,
    get,
    ids_by_title,
    invite,
    members_of,
    share,
    titles,
    undo,
)


def note(reply):
    return reply.data.get("note", "")


def test_restoring_a_ticked_repeat_leaves_it_ticked_and_its_series_alone(user):
    ticked = add(user, "Bins", repeat="FREQ=WEEKLY", subtasks=["Glass"])
    complete(user, ticked)
    before = find(user, status="all")
    edit(user, ticked, status="trashed")
    edit(user, ticked, status="restored")
    assert find(user, status="all") == before and get(user, ticked)["completed"]


def test_restoring_in_any_batches_keeps_subtasks_under_their_parents(user):
    add_many(user, [{"title": f"Parent {n}", "subtasks": [f"Child {n}"]} for n in range(150)])
    before = find(user)
    ids = [todo["id"] for todo in sorted(before, key=lambda todo: "parent" not in todo)]
    deleted = user.call("delete_todos", ids=ids)
    for batch in (ids[:100], ids[100:]):
        user.call("update_todos", changes=[{"id": todo, "status": "restored"} for todo in batch])
    assert find(user) == before and deleted.data["total"] == 300

    user.call("delete_todos", ids=ids)
    restored = user.call("update_todos", changes=[{"where": {"ids": ids}, "status": "restored"}])
    assert find(user) == before and undo(user, restored).data["total"] == 300


def test_sorting_an_inbox_is_one_change(user):
    add_many(user, [{"title": title} for title in ("Junk", "Idea", "Chore")])
    changes = [
        {"find": "junk", "status": "trashed"},
        {"find": "idea", "start": "someday"},
        {"find": "chore", "list": "Home"},
    ]
    undo(user, user.call("update_todos", changes=changes))
    assert [(todo["list"], todo.get("start")) for todo in find(user)] == [("Inbox", None)] * 3


def test_undoing_a_subtasks_completion_reopens_its_parent(user):
    ids = ids_by_title(user.call("add_todo", title="Trip", subtasks=["Pack"]))
    first = user.call("complete_todo", id=ids["Pack"])
    complete(user, ids["Trip"])
    assert "open again" in note(undo(user, first)) and titles(user, status="open") == ["Trip", "Pack"]


def test_restoring_an_open_subtask_reopens_its_parent(user):
    ids = ids_by_title(user.call("add_todo", title="Trip", subtasks=["Pack"]))
    deleted = user.call("delete_todos", ids=[ids["Pack"]])
    complete(user, ids["Trip"])
    undo(user, deleted)
    assert titles(user, status="open") == ["Trip", "Pack"]


def test_a_successor_that_was_deleted_comes_back_without_doubling_the_series(user):
    first = add(user, "Bins", repeat="FREQ=WEEKLY")
    second = complete(user, first)["id"]
    user.call("delete_todos", ids=[second])
    edit(user, first, status="open")
    edit(user, second, status="restored")
    assert [todo["id"] for todo in find(user, status="open") if "repeat" in todo] == [first]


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


@pytest.mark.parametrize("change", [{"shift_days": 5}, {"due": "+5d"}, {"deadline": "-1d"}])
def test_a_due_past_its_deadline_is_said(user, change):
    assert "after its deadline" in note(edit(user, add(user, "Tax", due="today", deadline="+2d"), **change))


def test_a_passed_deadline_is_overdue_whatever_the_start(user):
    add_many(user, [{"title": start, "deadline": "-1d", "start": start} for start in ("+5d", "someday")])
    add(user, "Hidden", due="-1d", start="+5d")
    agenda = user.call("get_agenda")
    assert titles(user, overdue=True) == [todo["title"] for todo in agenda.tasks] == ["+5d", "someday"]
    assert agenda.data["overdue"] == agenda.text.count(" overdue,") == 2


def test_closed_todos_come_newest_first_and_archived_lists_count_as_done(user):
    ids = [add(user, f"n{n}", due=f"+{n}d", list="Project") for n in range(3)]
    for todo in (ids[1], ids[0], ids[2]):
        complete(user, todo)
    assert titles(user, status="completed") == ["n2", "n0", "n1"]
    user.call("save_list", list="Project", archived=True)
    assert (
        titles(user, completed_from="monday")
        == [todo["title"] for todo in user.call("get_agenda", review=True).data["done"]]
        == ["n2", "n0", "n1"]
    )


def test_moving_one_occurrence_says_so_and_series_moves_them_all(user):
    bins = add(user, "Bins", due="2027-01-04T08:00", repeat="FREQ=WEEKLY;BYDAY=MO;COUNT=3")
    assert "Only this occurrence" in note(edit(user, bins, due="2027-01-05"))
    second = complete(user, bins)
    assert second["due"] == "2027-01-11T08:00"
    moved = edit(user, second["id"], due="2027-01-12T21:00", series=True)
    assert moved.tasks[0]["repeat"] == "FREQ=WEEKLY;BYDAY=TU;COUNT=3" and "Only this" not in note(moved)
    third = complete(user, second["id"])
    assert third["due"] == "2027-01-19T21:00" and complete(user, third["id"]) is None


def test_a_change_of_zone_keeps_a_private_repeats_clock_and_a_single_times_instant(new_user, other):
    user = new_user(timezone="Europe/Berlin")
    share(user, "Home", other)
    pills, call = add(user, "Pills", due="tomorrowT08:00", repeat="FREQ=DAILY"), add(user, "Call", due="tomorrowT08:00")
    bins = add(user, "Bins", due="tomorrowT08:00", repeat="FREQ=DAILY", list="Home")
    moved = user.call("update_settings", timezone="America/New_York")
    assert [get(user, todo)["due"][11:] for todo in (pills, call, bins)] == ["08:00", "02:00", "02:00"]
    assert all(words in note(moved) for words in ("keep their clock time", "same instant", "shared lists"))
    following = complete(user, pills)
    undo(user, moved)
    assert [get(user, todo)["due"][11:] for todo in (following["id"], call, bins)] == ["08:00"] * 3


def test_habits_do_not_crowd_other_todos_off_a_long_agenda(user):
    add_many(user, [{"title": f"Habit {n}", "due": "todayT20:00", "repeat": "FREQ=DAILY"} for n in range(20)])
    add_many(user, [{"title": f"Other {n}", "due": f"+{n + 1}d"} for n in range(20)])
    agenda = user.call("get_agenda", days=90)
    assert len(agenda.tasks) == len({todo["id"] for todo in agenda.tasks}) == 40 and "next_cursor" not in agenda.data
    assert all(
        each["dates"][0] == "2027-01-03T20:00" and (each.get("more") or len(each["dates"]) == 89)
        for each in agenda.data["repeats"]
    )


def test_deleting_a_list_says_how_many_todos_went_where(user):
    add_many(user, [{"title": title, "list": "Shop"} for title in "ab"])
    assert "2 todos went to the trash" in note(user.call("delete_list", list="Shop"))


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


def test_list_lists_has_archived_ones_and_sections(user):
    add(user, "Step", list="Plan", section="Phase 1")
    user.call("save_list", list="Plan", archived=True)
    assert user.call("list_lists").data["lists"] == [
        {"name": "Inbox", "open": 0, "role": "owner"},
        {"name": "Plan", "open": 1, "role": "owner", "archived": True, "sections": ["Phase 1"]},
    ]


@pytest.mark.parametrize(
    ("due", "stored"),
    [
        ("+20min", "2027-01-02T12:20"),
        ("+13h", "2027-01-03T01:00"),
        ("fridayT15:00", "2027-01-08T15:00"),
        ("+3mo", "2027-04-02"),
    ],
)
def test_the_newer_forms_of_a_date(user, due, stored):
    assert get(user, add(user, "A", due=due))["due"] == stored and titles(user, due_to="+1y") == ["A"]


def test_an_add_counted_from_now_is_still_known_for_a_retry(user, clock):
    first = user.call("add_todo", title="Tea", due="+20min", remind_at=["+5min"])
    clock.advance(minutes=2)
    again = user.call("add_todo", title="Tea", due="+20min", remind_at=["+5min"])
    assert again.tasks == [first.tasks[0] | {"already_added": True}]
    assert "already_added" not in user.call("add_todo", title="Tea", due="+40min", remind_at=["+5min"]).tasks[0]


def test_times_to_ring_belong_to_one_occurrence_and_keep_their_clock_until_there_is_a_zone(new_user):
    user = new_user()
    todo = add(user, "Call", remind_at=["tomorrowT17:00", "todayT18:00"], repeat="FREQ=WEEKLY")
    user.call("update_settings", timezone="Asia/Tokyo")
    assert get(user, todo)["remind_at"] == ["2027-01-02T18:00", "2027-01-03T17:00"]
    assert "remind_at" not in complete(user, todo)
    assert "time of day" in user.refused("add_todo", title="A", remind_at=["tomorrow"])


def test_a_parent_that_comes_back_with_one_subtask_brings_the_others(user):
    user.call("add_todo", title="Trip", list="Trips", subtasks=["Tent", "Stove"])
    user.call("delete_list", list="Trips")
    user.call("save_list", list="Trips")
    user.call("update_todos", changes=[{"find": "tent", "status": "restored"}])
    assert sorted(todo["title"] for todo in user.call("list_todos", list="Trips").tasks) == ["Stove", "Tent", "Trip"]
