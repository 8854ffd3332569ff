"""Requests with two parts that take one call, and one undo."""

import pytest

from tests.support.calls import add, edit, find, get, ids_by_title, list_names, members_of, note, share, titles, undo


def test_a_change_waits_for_a_todo_that_the_call_adds(user):
    launch = add(user, "Launch", list="Work")
    add(user, "Review the old site", list="Work")
    call = {
        "changes": [{"find": "launch", "blocked_by": ["review"]}],
        "add": [{"title": "Legal review", "list": "Work"}],
    }
    reply = user.call("update_todos", **call)
    assert get(user, launch)["blocked_by"] == [ids_by_title(reply)["Legal review"]]
    assert "change" not in user.call("update_todos", **call).data
    undo(user, reply)
    assert "blocked_by" not in get(user, launch) and titles(user) == ["Launch", "Review the old site"]


def test_changes_go_under_and_after_todos_that_the_call_adds(user):
    flights, hotel, _ = (add(user, title, list="Home") for title in ("Book flights", "Book hotel", "Unpack"))
    reply = user.call(
        "update_todos",
        changes=[{"where": {"query": "book"}, "parent": "Trip"}, {"find": "unpack", "after": "Trip"}],
        add=[{"title": "Trip", "list": "Home"}],
    )
    assert get(user, flights)["parent"] == get(user, hotel)["parent"] == ids_by_title(reply)["Trip"]
    assert titles(user, sort="plan") == ["Trip", "Book flights", "Book hotel", "Unpack"]
    undo(user, reply)
    assert titles(user, sort="plan") == ["Book flights", "Book hotel", "Unpack"] and "parent" not in get(user, hotel)


def test_only_a_link_means_a_todo_that_the_call_adds(user):
    launch, review = add(user, "Launch"), add(user, "Review")
    user.call("update_todos", changes=[{"id": launch, "blocked_by": ["Review"]}], add=[{"title": "Review the review"}])
    assert get(user, launch)["blocked_by"] == [review]
    changes = [{"id": launch, "blocked_by": ["Chase Acme"]}, {"find": "acme", "status": "completed"}]
    assert "not found" in user.refused("update_todos", changes=changes, add=[{"title": "Chase Acme"}])
    circle = [{"title": "Sign", "blocked_by": ["Launch"]}]
    assert "cycle" in user.refused("update_todos", changes=[{"id": launch, "blocked_by": ["Sign"]}], add=circle)
    assert len(titles(user, status="all")) == 3


def test_completing_says_how_many_are_left_in_each_list(user):
    add(user, "Milk", list="Shop")
    add(user, "Baking", list="Shop", subtasks=["Flour"])
    add(user, "Bins", due="today", repeat="FREQ=WEEKLY")
    first = user.call("complete_todo", title="milk")
    assert first.data["left"] == [{"list": "Shop", "open": 2}] and 'Still open: 2 in "Shop".' in first.text
    assert "left" not in undo(user, first).data
    rest = user.call("update_todos", changes=[{"find": word, "status": "completed"} for word in ("baking", "bins")])
    counted = {each["name"]: each["open"] for each in user.call("list_lists").data["lists"]}
    assert {each["list"]: each["open"] for each in rest.data["left"]} == counted == {"Shop": 1, "Inbox": 1}


def test_a_report_counts_what_was_finished_after_its_day(new_user):
    user = new_user(timezone="America/Los_Angeles")
    dates = [{"due": "-1d"}, {"due": "yesterdayT23:00"}, {"due": "+1d", "deadline": "-1d"}]
    dates += [{"due": "todayT01:00"}, {"due": "today", "deadline": "today"}, {}]
    user.call("add_todos", todos=[{"title": f"Job {n}", "list": "Work", **each} for n, each in enumerate(dates)])
    edit(user, add(user, "Ticked afterwards", due="-1d"), status="completed", on="yesterday")
    edit(user, add(user, "Dropped", due="-1d"), status="cancelled")
    done = user.call("update_todos", changes=[{"where": {"list": "Work"}, "status": "completed"}])
    report = user.call("get_report", **{"from": "-7d"})
    rows = [{"name": "Inbox", "completed": 1, "spent": 0}, {"name": "Work", "completed": 6, "spent": 0, "late": 3}]
    assert report.data == {"rows": rows, "completed": 7, "spent": 0, "late": 3}
    assert "7 completed (3 late)" in report.text
    undo(user, done)
    assert "late" not in user.call("get_report", **{"from": "-7d"}).data


def test_a_range_of_dues_names_the_deadlines_in_it_with_their_days(user):
    todos = [{"title": f"Essay {day}", "deadline": f"2027-01-{day:02}"} for day in range(27, 2, -1)]
    ids = ids_by_title(user.call("add_todos", todos=[*todos, {"title": "Gym", "due": "2027-01-05"}]))
    week = user.call("list_todos", due_from="2027-01-04", due_to="2027-01-10")
    named = ", ".join(f'"Essay {day}" ({ids[f"Essay {day}"]}) by 2027-01-{day:02}' for day in range(4, 11))
    assert list(ids_by_title(week)) == ["Gym"]
    assert note(week) == f"7 more todos only with a deadline in that range: {named}."
    assert note(user.call("list_todos", due_to="2027-01-31")).endswith("`deadline_to` finds the other 5.")


@pytest.fixture
def project(user):
    todos = [{"title": "Paint", "subtasks": ["Buy paint"]}, {"title": "Hang", "blocked_by": ["Paint"]}]
    user.call("add_todos", todos=[{**todo, "list": "Flat", "section": "Hall"} for todo in [*todos, {"title": "Sand"}]])
    user.call("complete_todo", title="Sand")
    return find(user, list="Flat")


def test_archiving_cancels_what_is_open(user, project):
    reply = user.call("save_list", list="Flat", archived=True, cancel_todos=True)
    assert note(reply) == 'Archived "Flat".' and list_names(user) == ["Inbox"]
    cancelled = {todo["title"]: todo.get("cancelled") for todo in find(user, list="Flat", status="completed")}
    assert cancelled == {"Paint": True, "Buy paint": True, "Hang": True, "Sand": None}
    assert "change" not in user.call("save_list", list="Flat", archived=True, cancel_todos=True).data
    undo(user, reply)
    assert find(user) == project


def test_archiving_moves_what_is_open(user, project):
    reply = user.call("save_list", list="Flat", archived=True, move_todos_to="Later")
    assert find(user) == [todo | {"list": "Later"} for todo in project if not todo["completed"]]
    assert titles(user, list="Flat") == ["Sand"] and "hides" not in note(reply)
    undo(user, reply)
    assert find(user) == project and list_names(user) == ["Inbox", "Flat"]


def test_a_refused_archiving_leaves_the_todos(user, other, project):
    share(user, "Flat", other)
    share(other, "Theirs", user, "viewer")
    before, archive = find(user), {"list": "Flat", "archived": True}
    assert "`archived: true`" in user.refused("save_list", list="Flat", cancel_todos=True)
    assert "not both" in user.refused("save_list", **archive, cancel_todos=True, move_todos_to="Inbox")
    assert "another list" in user.refused("save_list", **archive, move_todos_to="flat")
    assert "only view" in user.refused("save_list", **archive, move_todos_to="Theirs")
    assert "Only the owner" in other.refused("save_list", **archive, move_todos_to="Inbox")
    assert find(user) == before


@pytest.mark.parametrize("role", ["none", "viewer"])
def test_a_member_who_can_no_longer_edit_hands_over_their_open_todos(user, other, new_user, role):
    for name, guest in (("Home", other), ("Home", new_user(name="Cleo")), ("Club", other)):
        share(user, name, guest)
    bins, mop = (add(user, title, list="Home", assignee="Ben") for title in ("Bins", "Mop"))
    dues = add(user, "Dues", list="Club", assignee="Ben")
    edit(user, mop, status="completed")
    reply = user.call("set_member", list="Home", member="Ben", role=role, reassign_to="Cleo")
    assert [get(user, each)["assignee"] for each in (bins, mop, dues)] == ["Cleo", "Ben", "Ben"]
    assert {each["name"]: each["role"] for each in members_of(user, "Home")}.get("Ben", "none") == role
    change = user.call("list_changes").data["changes"][0]["change"]
    assert f'1 open todo of theirs went to "Cleo" (change "{change}").' in note(reply)
    assert "cannot revert" in user.refused("undo")
    user.call("undo", change=change)
    assert "assignee" not in get(user, bins)


def test_a_refused_handover_removes_nobody_and_a_member_can_leave_with_one(user, other, new_user):
    share(user, "Home", other)
    share(user, "Home", new_user(name="Cleo"), "viewer")
    bins = add(user, "Bins", list="Home", assignee="Ben")
    for heir, reason in (("Dan", "not a member"), ("Ben", "another member"), ("Cleo", "only view")):
        assert reason in user.refused("set_member", list="Home", member="Ben", role="none", reassign_to=heir)
    assert get(other, bins)["assignee"] == "Ben"
    assert "No open todo" in note(user.call("set_member", list="Home", member="Cleo", role="none", reassign_to="me"))
    other.call("set_member", list="Home", member="me", role="none", reassign_to="Ana")
    assert get(user, bins)["assignee"] == "Ana" and list_names(other) == ["Inbox"]


def test_one_call_makes_a_list_and_invites_several_people(user, other, new_user):
    reply = user.call("share_list", list="Trip", people=3)
    first, second, third = links = reply.data["links"]
    assert reply.data["link"] == first and all(link in reply.text for link in links) and "New list" in note(reply)
    other.call("join_list", link=first)
    new_user(name="Cleo").call("join_list", link=second)
    assert sorted(each["name"] for each in members_of(user, "Trip")) == ["Ana", "Ben", "Cleo"]
    assert "cannot revert" in user.refused("undo")
    assert "1 unused link" in note(user.call("save_list", list="Trip", cancel_invitations=True))
    assert "not valid" in new_user().refused("join_list", link=third)


def test_links_past_a_limit_are_all_refused(user):
    assert "1 to 20" in user.refused("share_list", list="Trip", people=21)
    for _ in range(5):
        user.call("share_list", list="Trip", people=19)
    assert "100 unused links" in user.refused("share_list", list="Trip", people=6)
    assert "95 unused links" in note(user.call("save_list", list="Trip", cancel_invitations=True))


@pytest.mark.parametrize("typed", ["dentsit", "the ddentist", "Dnetist", "call denist", "cal dentistt", "clal"])
def test_a_miss_names_a_near_spelling_and_changes_nothing(user, typed):
    dentist, dentures = add(user, "Call the dentist"), add(user, "Soak dentures")
    found = user.call("list_todos", query=typed)
    for text in (note(found), user.refused("complete_todo", title=typed)):
        assert dentist in text and dentures not in text
    assert not found.tasks and len(titles(user, status="open")) == 2
    assert not note(user.call("list_todos", query="dentsit bill"))


def test_a_batch_skips_what_is_open_in_its_list(user):
    milk = add(user, "Milk", list="Shop", priority="high")
    edit(user, add(user, "Eggs", list="Shop"), status="completed")
    add(user, "Oat flour", list="Shop")
    add(user, "Sugar")
    before, stored = find(user), get(user, milk)
    todos = [{"title": title, "list": "Shop"} for title in ("Eggs", "Flour", "Sugar")]
    todos.append({"title": "milk", "list": "Shop", "due": "today", "blocked_by": ["Sugar"], "subtasks": ["Whole"]})
    reply = user.call("add_todos", todos=todos, skip_existing=True)
    assert [todo["id"] for todo in reply.tasks if todo.get("already_added")] == [milk] and reply.data["total"] == 3
    assert get(user, milk) == stored and "left as they were" in note(reply)
    assert titles(user, list="Shop", status="open") == ["Milk", "Oat flour", "Eggs", "Flour", "Sugar"]
    assert "change" not in user.call("add_todos", todos=todos, skip_existing=True).data
    undo(user, reply)
    assert find(user) == before


def test_a_title_in_another_section_or_under_another_parent_is_not_skipped(user):
    add(user, "Test", section="Phase 1", subtasks=["Sign off"])
    todos = [{"title": "Test", "section": "Phase 2"}, {"title": "Sign off"}, {"title": "Test"}]
    reply = user.call("add_todos", todos=todos, skip_existing=True)
    assert ["already_added" in todo for todo in reply.tasks] == [False, False, True]
