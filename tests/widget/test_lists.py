"""Views, lists, and changing many todos together."""

import pytest
from playwright.sync_api import expect

from tests.widget.hosts import add_many, change, share, stored
from tests.widget.sample import add_week


def test_today_and_upcoming_have_sections_and_lists_have_counts(fullscreen, user):
    add_week(user)
    widget = fullscreen(view="today")
    expect(widget.ui.locator("h2")).to_have_text(["Overdue", "Today"])
    expect(widget.button("Today 5")).to_be_visible()
    widget.go("Upcoming")
    expect(widget.ui.locator("h2").nth(1)).to_have_text("Monday 4 Jan")  # it has only a repeat's later date
    with_todos = widget.ui.locator(".scroller > div:has(.row) h2")
    expect(with_todos).to_contain_text(["Tomorrow 3 Jan", "Tuesday 5 Jan"])
    widget.ui.get_by_role("heading", name="10 Jan").evaluate("day => day.scrollIntoView()")
    expect(with_todos.last).to_have_text("14 Jan Thursday")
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
    # The first sync reads the open view again, from its start.
    widget.until(lambda: any(call.get("etag") for call in widget.sent("sync_todos")))
    widget.go("Completed")
    expect(widget.titles.nth(1)).to_contain_text("Item")  # "Newest" shows before the server has answered
    expect(widget.titles.first).to_have_text("Newest")
    widget.scroll_to_end()
    expect(widget.titles.last).to_contain_text("Item")
    assert [bool(call.get("cursor")) for call in widget.sent("show_todos") if call.get("status")][-1]


def test_all_that_is_overdue_moves_and_keeps_its_time_or_the_reason_is_given(fullscreen, user):
    add_many(user, 298, due="-1d")
    user.call("add_todos", todos=[{"title": "Timed", "due": "-3dT09:00"}, {"title": "Tax", "deadline": "-1d"}])
    widget = fullscreen(view="today")
    widget.button("Reschedule", widget.ui.locator(".section")).click()
    expect(widget.sheet).to_contain_text("1 will stay: a deadline does not move")
    widget.sheet.get_by_role("button", name="Today").click()
    expect(widget.toast).to_contain_text("Rescheduled 299 todos")
    assert list(stored(user, overdue=True)) == ["Timed", "Tax"]
    assert stored(user, query="Timed")["Timed"]["due"] == "2027-01-02T09:00"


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
    expect(widget.toast).to_contain_text("Restored")
    assert set(stored(user)) == {"Trip", "Visa"}


def test_restore_leaves_a_ticked_repeat_ticked_and_its_next_untouched(fullscreen, user):
    (ticked,) = user.call("add_todo", title="Bins", due="today", repeat="FREQ=DAILY").tasks
    user.call("complete_todo", id=ticked["id"])
    before = user.call("list_todos", status="all").tasks
    user.call("delete_todos", ids=[ticked["id"]])
    widget = fullscreen()
    widget.go("Trash")
    widget.button("Restore").click()
    expect(widget.toast).to_contain_text("Restored")
    assert user.call("list_todos", status="all").tasks == before


def test_restoring_300_is_one_change_that_keeps_subtasks_nested(fullscreen, user):
    (parent,) = user.call("add_todo", title="Trip").tasks
    add_many(user, 298)
    user.call("add_todo", title="Visa", parent=parent["id"])
    user.call("delete_todos", where={"list": "Inbox"})
    widget = fullscreen()
    widget.go("Trash")
    widget.button("Select").click()
    widget.button("Select all").click()
    expect(widget.heading).to_have_text("300 selected")
    widget.button("Restore").click()
    expect(widget.toast).to_contain_text("Restored 300 todos")
    assert len(widget.sent("update_todos")) == 1
    assert stored(user, query="Visa")["Visa"]["parent"] == parent["id"]
    widget.undo()
    widget.until(lambda: user.call("list_todos", status="trashed").data["total"] == 300)


def test_a_list_is_created_renamed_archived_deleted_and_brought_back(app, user):
    widget = app()
    widget.show_lists()
    widget.button("New list").click()
    widget.page.keyboard.type("Shop\n")
    expect(widget.heading).to_have_text("Shop")
    widget.add("Milk\nTea")
    widget.option("Rename")
    widget.field("Name").fill("Groceries")
    widget.save()
    expect(widget.heading).to_have_text("Groceries")
    assert stored(user)["Milk"]["list"] == "Groceries"

    widget.option("Archive")
    expect(widget.heading).to_have_text("All")
    expect(widget.titles).to_have_count(0)
    widget.show_lists()
    widget.ui.locator("summary").click()
    widget.entry("Groceries").click()
    widget.box("Tea").click()
    widget.option("Delete list")
    expect(widget.sheet).to_contain_text("go to the trash for 30 days")
    widget.button("Delete").click()
    expect(widget.toast).to_contain_text("2 todos went to the trash")
    widget.undo()
    expect(widget.heading).to_have_text("Groceries")
    expect(widget.titles).to_have_text(["Milk", "Tea"])


def test_refusals_are_words_for_a_person_in_their_language(chat, user):
    user.call("add_todos", todos=[{"title": "搬家", "list": "家"}, {"title": "周报", "list": "工作"}])
    change(user, "搬家", status="completed")
    widget = chat(locale="zh-CN", displayMode="fullscreen").show(list="家")
    widget.button("清单选项").click()
    widget.button("重命名").click()
    widget.field("名称").fill("工作")
    widget.button("保存").click()
    expect(widget.sheet.get_by_role("alert")).to_contain_text("已有名为")
    expect(widget.field("名称")).to_have_value("工作")
    widget.button("取消").click()
    widget.edit("搬家")
    widget.field("添加子任务").fill("打包")
    widget.page.keyboard.press("Enter")
    expect(widget.refusals).to_contain_text("已完成，请先重新打开")
    widget.button("编辑").click()
    expect(widget.field("添加子任务")).to_have_value("打包")


def test_a_viewer_can_only_look(fullscreen, user, new_user):
    owner = new_user("UTC")
    owner.call("add_todo", title="Milk", list="Shop", notes="Oat")
    share(owner, user, "Shop", "viewer")
    widget = fullscreen(list="Shop")
    expect(widget.ui.get_by_text("View only")).to_be_visible()
    expect(widget.box("Milk")).to_be_disabled()
    expect(widget.ui.locator(".scroller").get_by_role("button")).to_have_count(1)
    expect(widget.ui.get_by_label("Add a todo")).to_have_count(0)
    widget.edit("Milk")
    expect(widget.sheet.locator(".markdown")).to_have_text("Oat")
    expect(widget.sheet.locator(":is(input, select, textarea, button):enabled")).to_have_text(["Close"])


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


def test_hundreds_of_todos_are_completed_and_undone_as_one_change(fullscreen, user):
    add_many(user, 450)
    widget = fullscreen()
    widget.button("Select").click()
    widget.button("Select all").click()
    expect(widget.ui.get_by_text("450 selected")).to_be_visible()
    widget.button("Complete").click()
    widget.until(lambda: not stored(user, status="open"))
    assert len(widget.sent("update_todos")) == 1
    widget.undo()
    widget.until(lambda: not stored(user, status="completed"))
    expect(widget.ui.locator(".heading .count")).to_have_text("450")


@pytest.mark.slow
def test_a_list_of_5000_is_read_once_and_has_few_rows_drawn(web_app, user):
    add_many(user, 5000, list="Big")
    widget = web_app()
    widget.go("Big")
    expect(widget.ui.locator(".heading .count")).to_have_text("5,000")
    widget.cut_off()
    widget.scroll_to_end()
    expect(widget.titles.last).to_have_text("Item 4999")
    assert widget.titles.count() <= 150
    widget.box("Item 4999").click()
    expect(widget.button("Big 4,999")).to_be_visible()

    # More than a sync tells one by one.
    user.call("delete_todos", where={"query": "Item", "list": "Big"})
    user.call("add_todo", title="Left", list="Big")
    widget.reconnect()
    expect(widget.titles).to_have_text(["Left"])


@pytest.mark.slow
def test_an_account_too_large_to_copy_is_read_view_by_view(fullscreen, user):
    lines = "\n".join(f"Item {number:05}" for number in range(20_001))
    user.call("import_todos", text=lines, format="todotxt", list="Big")
    user.call("add_todo", title="Milk", due="today")
    widget = fullscreen(view="today")
    widget.go("Big")
    expect(widget.ui.locator(".heading .count")).to_have_text("20,001")
    widget.box("Item 00000").click()
    expect(widget.button("Big 20,000")).to_be_visible()
    expect(widget.ui.locator(".heading .count")).to_have_text("20,000")
    widget.go("Today")
    user.call("add_todo", title="Tea", due="today")
    expect(widget.titles).to_have_text(["Milk", "Tea"])
    assert max(call["limit"] for call in widget.sent("show_todos")) == 200
