"""One's own order of Today, and the views of what is one's own, on hold or free to move."""

from tests.support.calls import add, add_many, complete, edit, note, pages, share, summaries, titles, undo


def today(user, **conditions):
    return titles(user, tool="show_todos", view="today", **conditions)


def agenda(user, **arguments):
    return [todo["title"] for todo in user.call("get_agenda", **arguments).tasks]


def synced(user):
    return user.call("sync_todos", app=True).meta["duebook"]


def test_tax_return_first_today_then_call_mum(user, other):
    share(user, "Home", other)
    add(user, "Bins", list="Home", due="yesterday")
    tax, mum = add(user, "Tax return", list="Home", due="today"), add(user, "Call Mum", start="someday")
    add(user, "Later", due="tomorrow")
    planned = user.call("plan_day", todos=["tax return", "call mum"])
    assert '"Call Mum"' in note(planned) and "now due today" in note(planned) and "Tax" not in note(planned)
    assert today(user) == ["Tax return", "Call Mum", "Bins"] == agenda(user)[:3]
    assert [page.tasks[0]["title"] for page in pages(user, "show_todos", view="today", limit=1)] == today(user)
    assert today(other) == titles(user, list="Home") == ["Bins", "Tax return"]
    assert summaries(other)[0] == 'Home: added "Tax return"'
    assert synced(user)["day_order"] == [tax, mum] and "change" not in user.call("plan_day", todos=[tax, mum]).data

    etag = user.call("sync_todos").data["etag"]
    reordered = user.call("plan_day", todos=[mum])
    assert today(user) == ["Call Mum", "Tax return", "Bins"] and user.call("sync_todos").data["etag"] != etag
    undo(user, reordered)
    undo(user, planned)
    assert today(user) == ["Bins", "Tax return"]


def test_a_todo_keeps_its_place_only_while_it_stays_in_today(user, other, clock):
    share(user, "Home", other)
    add(user, "Old", due="-9d")
    stays, put_off = add(user, "Stays", due="today"), add(user, "Put off", list="Home", due="today")
    habit, gone = add(user, "Habit", repeat="FREQ=DAILY"), add(user, "Gone", due="today")
    user.call("plan_day", todos=[gone, habit, put_off, stays])
    edit(other, put_off, due="tomorrow")
    complete(user, habit)
    edit(user, stays, list="Home")
    user.call("delete_todos", ids=[gone])
    clock.advance(days=1)
    assert today(user) == ["Stays", "Old", "Put off", "Habit"]
    user.call("plan_day", todos=["Old"])
    assert len(synced(user)["day_order"]) == 2 and today(user)[:2] == ["Old", "Stays"]


def test_a_hold_or_a_skip_past_the_day_of_the_order_ends_a_place(user, clock):
    add(user, "Old", due="-9d")
    held, habit = add(user, "Held", due="today"), add(user, "Habit", repeat="FREQ=DAILY")
    shelved, stays = add(user, "Shelved", list="Shed", due="today"), add(user, "Stays", due="today")
    user.call("plan_day", todos=[held, shelved, habit, stays])
    edit(user, held, start="tomorrow")
    user.call("save_list", list="Shed", start="tomorrow")
    clock.advance(days=1)
    edit(user, habit, status="skipped")
    assert today(user) == ["Stays", "Old", "Held", "Shelved", "Habit"] and synced(user)["day_order"] == [stays]


def test_a_large_account_follows_the_order_too(user):
    add_many(user, [{"title": f"Chore {n}", "due": "yesterday"} for n in range(1001)])
    user.call("plan_day", todos=[add(user, "First", due="today"), "Chore 1"])
    assert agenda(user)[:4] == ["First", "Chore 1", "Chore 0", "Chore 2"]


def test_what_cannot_be_in_today_is_refused(user):
    add(user, "Parent", start="+3d", subtasks=["Child"])
    assert "on hold" in user.refused("plan_day", todos=["Child"])
    complete(user, done := add(user, "Done"))
    assert "is closed" in user.refused("plan_day", todos=[done])


def test_an_order_that_the_app_sends_late_only_orders(user):
    first, second, put_off = (add(user, title, due="today") for title in ("First", "Second", "Put off"))
    edit(user, put_off, due="tomorrow")
    user.call("plan_day", todos=["a" * 10, put_off, second, first], app=True)
    assert today(user) == ["Second", "First"]


def test_after_top_on_a_todo_of_today_names_the_call_that_orders_today(user):
    assert "plan_day" in note(edit(user, add(user, "Now", due="today"), after="top"))
    assert "plan_day" not in note(edit(user, add(user, "Later", due="+3d"), after="top"))


def test_what_is_on_my_plate_this_week_not_the_teams(user, other):
    share(user, "Team", other)
    for title, assignee in (("Mine", "me"), ("Anybody's", None), ("His", "Ben")):
        add(user, title, list="Team", due="yesterday", assignee=assignee)
    assert agenda(user, mine=True) == today(user, mine=True) == ["Mine", "Anybody's"]
    assert user.call("get_agenda", mine=True).data["overdue"] == 2 and len(agenda(user)) == 3


def test_what_is_in_someday(user):
    add(user, "Sail", start="someday", subtasks=["Knots"])
    add(user, "Verbs", list="Italian")
    add(user, "Soon", start="+3d")
    user.call("save_list", list="Italian", start="someday")
    assert titles(user, someday=True) == ["Sail", "Knots", "Verbs"]


def test_move_what_is_overdue_to_sunday_except_what_has_a_real_deadline(user):
    add(user, "Soft", due="-2d")
    add(user, "Hard", due="-2d", deadline="+1d")
    moved = user.call("update_todos", changes=[{"where": {"overdue": True, "no_deadline": True}, "due": "sunday"}])
    assert [(todo["title"], todo["due"]) for todo in moved.tasks] == [("Soft", "2027-01-03")]
    assert titles(user, overdue=True) == ["Hard"]
