"""Views, lists, sharing, and changing many todos together."""

from playwright.sync_api import expect

from tests.widget.hosts import add_many, stored
from tests.widget.sample import add_week


def share(owner, member, name, role):
    link = owner.call("share_list", list=name, role=role).data["link"]
    member.call("join_list", link=link)


def test_today_and_upcoming_have_sections_and_lists_have_counts(fullscreen, user):
    add_week(user)
    widget = fullscreen(view="today")
    expect(widget.ui.locator("h2")).to_have_text(["Overdue", "Today"])
    expect(widget.button("Today 5")).to_be_visible()
    widget.go("Upcoming")
    expect(widget.ui.locator("h2")).to_have_text(["Tomorrow 3 Jan", "Tuesday 5 Jan", "14 Jan Thursday"])
    widget.go("Groceries")
    widget.box("Lemons").click()
    expect(widget.button("Groceries 3")).to_be_visible()
    expect(widget.titles).to_have_text(["Oat milk", "Lemons", "Sourdough", "Coffee beans"])
    widget.go("Completed")
    expect(widget.box("Lemons")).to_be_checked()


def test_a_long_history_begins_with_the_newest(fullscreen, user, clock):
    add_many(user, 250, due="today")
    user.call("update_todos", changes=[{"where": {"query": "Item"}, "status": "completed"}])
    clock.advance(days=10)
    user.call("add_todo", title="Newest")
    user.call("complete_todo", title="Newest")
    widget = fullscreen()
    widget.go("Completed")
    expect(widget.titles.first).to_have_text("Newest")
    widget.scroll_to_end()
    expect(widget.titles.last).to_have_text("Item 0249")


def test_all_that_is_overdue_moves_to_today_and_keeps_its_time(fullscreen, user):
    user.call("add_todos", todos=[{"title": "A", "due": "-3dT09:00"}, {"title": "B", "due": "-1d"}])
    widget = fullscreen(view="today")
    widget.button("Reschedule", widget.ui.locator(".section")).click()
    widget.sheet.get_by_role("button", name="Today").click()
    widget.until(lambda: {todo["due"] for todo in stored(user).values()} == {"2027-01-02T09:00", "2027-01-02"})


def test_a_repeating_todo_skips_a_date_or_takes_a_picked_one(fullscreen, user):
    user.call("add_todo", title="Bins", due="today", repeat="FREQ=WEEKLY")
    widget = fullscreen()
    widget.button("Reschedule").click()
    widget.button("Skip this one").click()
    expect(widget.row("Bins")).to_contain_text("9 Jan")
    widget.button("Reschedule").click()
    widget.field("Pick a date").fill("2028-03-04")
    widget.save()
    expect(widget.row("Bins")).to_contain_text("4 Mar 2028")
    widget.until(lambda: stored(user)["Bins"]["due"] == "2028-03-04")


def test_a_deleted_todo_is_restored_from_the_trash(fullscreen, user):
    user.call("add_todos", todos=[{"title": "Trip", "subtasks": ["Visa"]}, {"title": "Other"}])
    user.call("delete_todos", where={"query": "Other"})
    widget = fullscreen()
    widget.edit("Trip")
    widget.button("Delete").click()
    expect(widget.titles).to_have_count(0)
    widget.go("Trash")
    widget.button("Restore", widget.row("Trip")).dblclick()
    expect(widget.titles).to_have_text(["Other"])
    assert set(stored(user)) == {"Trip", "Visa"}


def test_a_list_is_created_renamed_archived_deleted_and_brought_back(fullscreen, user):
    widget = fullscreen()
    widget.button("New list").click()
    widget.page.keyboard.type("Shop\n")
    expect(widget.ui.locator("h1")).to_have_text("Shop")
    widget.add("Milk")
    widget.button("Edit list").click()
    widget.field("Name").fill("Groceries")
    widget.save()
    widget.until(lambda: stored(user).get("Milk", {}).get("list") == "Groceries")

    widget.button("Edit list").click()
    widget.button("Archive").click()
    widget.until(lambda: not stored(user))
    widget.ui.locator("summary").click()
    widget.go("Groceries")
    widget.button("Edit list").click()
    widget.button("Delete").click()
    widget.until(lambda: "Milk" in stored(user, status="trashed"))
    widget.undo()
    expect(widget.ui.locator("h1")).to_have_text("Groceries")
    expect(widget.titles).to_have_text(["Milk"])


def test_a_viewer_can_only_look(fullscreen, user, new_user):
    owner = new_user("UTC")
    owner.call("add_todo", title="Milk", list="Shop", notes="Oat")
    share(owner, user, "Shop", "viewer")
    widget = fullscreen(list="Shop")
    expect(widget.ui.get_by_text("View only")).to_be_visible()
    expect(widget.box("Milk")).to_be_disabled()
    expect(widget.ui.locator("main").get_by_role("button")).to_have_count(1)
    expect(widget.ui.get_by_label("Add a todo")).to_have_count(0)
    widget.edit("Milk")
    expect(widget.field("Notes")).to_have_value("Oat")
    expect(widget.sheet.locator(":is(input, select, textarea, button):enabled")).to_have_text(["Close"])


def test_a_todo_in_a_shared_list_is_assigned(fullscreen, user, new_user):
    user.call("add_todo", title="Milk", list="Shop")
    share(user, new_user("UTC", "Ben"), "Shop", "editor")
    widget = fullscreen()
    widget.edit("Milk")
    widget.field("Assignee").select_option("Ben")
    widget.save()
    widget.until(lambda: stored(user)["Milk"].get("assignee") == "Ben")
    expect(widget.row("Milk")).to_contain_text("Ben")


def test_a_moved_range_keeps_subtasks_with_their_parent(fullscreen, user):
    user.call("save_list", list="Travel")
    user.call("add_todos", todos=[{"title": "Trip", "subtasks": ["Visa"]}, {"title": "Map"}, {"title": "Stay"}])
    widget = fullscreen()
    widget.button("Select").click()
    widget.box("Trip").click()
    widget.box("Map").click(modifiers=["Shift"])
    expect(widget.ui.get_by_text("3 selected")).to_be_visible()
    widget.button("Move").click()
    widget.button("Travel", widget.sheet).click()
    moved = widget.until(lambda: stored(user, list="Travel"))
    assert set(moved) == {"Trip", "Visa", "Map"}
    assert moved["Visa"]["parent"] == moved["Trip"]["id"]


def test_more_todos_than_a_call_takes_are_completed_and_undone_together(fullscreen, user):
    add_many(user, 450)
    widget = fullscreen()
    widget.button("Select").click()
    widget.button("Select all").click()
    expect(widget.ui.get_by_text("450 selected")).to_be_visible()
    widget.button("Complete").click()
    widget.until(lambda: not stored(user, status="open"))
    assert [len(call["changes"]) for call in widget.sent("update_todos")] == [200, 200, 50]
    widget.undo()
    widget.until(lambda: not stored(user, status="completed"))
    expect(widget.ui.locator(".heading .count")).to_have_text("450")


def test_a_list_of_5000_pages_to_its_end_with_few_rows_drawn(fullscreen, user):
    add_many(user, 5000, list="Big")
    widget = fullscreen(list="Big")
    expect(widget.ui.locator(".heading .count")).to_have_text("5,000")
    widget.ui.locator("h1").click()  # Coming back to the widget reads all that is loaded again.
    widget.scroll_to_end()
    expect(widget.titles.last).to_have_text("Item 4999")
    assert widget.titles.count() <= 150

    reads = len(widget.sent("show_todos"))
    widget.box("Item 4999").click()
    expect(widget.button("Big 4,999")).to_be_visible()
    expect(widget.ui.locator(".heading .count")).to_have_text("4,999")
    assert widget.sent("show_todos")[reads:] == [{"view": "today", "limit": 1}]
