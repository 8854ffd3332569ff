"""A list's own page: its board, notes, hold, someday and completed todos."""

from playwright.sync_api import expect

from tests.support.calls import add, complete, edit, find, share, titles


def sections(user, name):
    return [(todo["title"], todo.get("section")) for todo in find(user, list=name, sort="plan")]


def test_a_board_moves_todos_and_sections_by_drag_and_keys(app, user, ben):
    share(user, "Site", ben)
    add(user, "Logo", list="Site", section="Next")
    copy = add(user, "Copy", list="Site", section="Doing")
    widget = app()
    widget.go("Site")
    widget.layout("Board")
    columns, keys = widget.ui.locator(".column"), widget.page.keyboard
    widget.cut_off()
    widget.drag("Logo", below=widget.row("Copy"))
    expect(columns.last.locator(".title")).to_have_text(["Copy", "Logo"])
    widget.reconnect()
    widget.until(lambda: sections(ben, "Site") == [("Copy", "Doing"), ("Logo", "Doing")])
    widget.row("Logo").locator(".body").focus()
    keys.press("Alt+ArrowLeft")
    expect(widget.row("Logo").locator(".body")).to_be_focused()
    widget.until(lambda: sections(ben, "Site") == [("Logo", "Next"), ("Copy", "Doing")])

    widget.button("Doing").focus()
    keys.press("Alt+ArrowLeft")
    expect(widget.button("Doing")).to_be_focused()
    widget.until(lambda: sections(ben, "Site")[0] == ("Copy", "Doing"))
    edit(ben, copy, section="Next")
    expect(columns.last.locator(".title")).to_have_count(2)

    widget.layout("List")
    widget.drag_onto(widget.button("Doing"), widget.ui.locator("[data-section=Next]"))
    expect(widget.ui.locator("main h2")).to_have_text(["Next", "Doing"])
    widget.button("Next").click()
    expect(widget.titles).to_have_count(0)
    widget.until(lambda: 'section Next\\":true' in widget.on_device("snapshot"))
    widget.page.reload()
    expect(widget.button("Next")).to_have_attribute("aria-expanded", "false")


def test_notes_folder_and_hold(app, user, ben):
    share(user, "🍝 Italian", ben)
    add(user, "Verbs", list="🍝 Italian", due="today")
    add(user, "Opera", list="🍝 Italian", start="someday")
    widget = app()
    widget.go("Italian")
    expect(widget.titles).to_have_text(["Verbs"])
    expect(widget.entry("Italian")).to_have_text("🍝Italian1")
    widget.option("List settings")
    widget.field("Notes").fill("Use the **red** book")
    widget.field("Folder").fill("Hobbies")
    widget.field("On hold until").fill("2027-03-01")
    ben.call("save_list", list="🍝 Italian", append_notes="Tuesdays")
    widget.save()
    expect(widget.sheet).to_contain_text("changed elsewhere in the meantime: Notes.Tuesdays")
    widget.save()
    expect(widget.ui.locator(".brief strong")).to_have_text("red")
    expect(widget.ui.locator(".strip")).to_contain_text("On hold until 1 Mar")
    expect(widget.ui.locator(".folder")).to_contain_text("Hobbies🍝Italian")
    assert ben.call("show_todos", view="today").tasks == []
    widget.button("Resume").click()
    expect(widget.ui.locator(".strip")).to_have_count(0)
    widget.go("Someday")
    widget.add("Rome")
    widget.until(lambda: set(titles(user, someday=True)) == {"Opera", "Rome"})
    expect(widget.titles).to_have_text(["Opera", "Rome"])


def test_last_weeks_shop_is_unticked_or_used_again(app, user, ben, clock):
    share(user, "Shop", ben)
    for title in ("Eggs", "Tea"):
        complete(ben, add(user, title, list="Shop"))
    complete(user, add(user, "Milk", list="Shop", due="today", repeat="FREQ=MONTHLY"))
    clock.advance(days=8)
    widget = app()
    widget.go("Shop")
    expect(widget.ui.locator(".progress")).to_have_text("3 of 4 done")
    widget.layout("Completed")
    expect(widget.row("Eggs")).to_contain_text("Ben")
    widget.button("Untick all").click()
    expect(widget.toast).to_contain_text("Reopened 2 todos")
    assert titles(ben, status="completed") == ["Milk"]

    widget.option("Use again")
    widget.field("Name").fill("Camp shop")
    widget.save()
    expect(widget.heading).to_have_text("Camp shop")
    expect(widget.titles).to_have_text(["Eggs", "Tea", "Milk"])


def test_a_partners_untick_moves_no_row(web_app, user, ben):
    share(user, "Shop", ben)
    eggs = add(user, "Eggs", list="Shop")
    add(user, "Tea", list="Shop")
    widget = web_app()
    complete(ben, eggs)
    expect(widget.box("Eggs")).to_be_checked()
    widget.go("Shop")
    expect(widget.titles).to_have_text(["Tea", "Eggs"])
    edit(ben, eggs, status="open")
    expect(widget.box("Eggs")).not_to_be_checked()
    expect(widget.titles).to_have_text(["Tea", "Eggs"])
