"""A list's own order and sections, and what a row says of blockers, claims, streaks, turns and reminders."""

from playwright.sync_api import expect

from tests.widget.hosts import add_many, change, share, stored

_KEEP_FROM_SENDING = "new Promise(held => navigator.locks.request('duebook-outbox', () => new Promise(() => held())))"


def plan(user, name):
    return [(todo["title"], todo.get("section")) for todo in user.call("list_todos", list=name, sort="plan").tasks]


def test_todos_are_ordered_and_put_in_sections_by_dragging_and_by_keys(app, user):
    todos = [{"title": "Eggs", "subtasks": ["Brown", "White"]}, {"title": "Tea"}, {"title": "Kale", "section": "Veg"}]
    user.call("add_todos", todos=[todo | {"list": "Shop"} for todo in todos])
    widget = app()
    widget.go("Shop")

    widget.drag("Eggs", below=widget.row("Kale"))
    expect(widget.titles).to_have_text(["Tea", "Kale", "Eggs", "Brown", "White"])
    expect(widget.sheet).to_have_count(0)
    widget.drag("Brown", below=widget.row("White"))
    widget.drag("Tea", below=widget.ui.locator("[data-section=Veg]"))
    in_veg = [(title, "Veg") for title in ("Tea", "Kale", "Eggs", "White", "Brown")]
    widget.until(lambda: plan(user, "Shop") == in_veg)

    widget.row("Kale").locator(".body").focus()
    widget.page.keyboard.press("Alt+ArrowUp")
    widget.page.keyboard.press("Alt+ArrowUp")
    expect(widget.row("Kale").locator(".body")).to_be_focused()
    widget.until(lambda: plan(user, "Shop")[:2] == [("Kale", None), ("Tea", "Veg")])
    widget.page.keyboard.press("Alt+ArrowDown")
    widget.page.keyboard.press("Alt+ArrowDown")
    widget.until(lambda: plan(user, "Shop") == in_veg)

    widget.option("Add a section")
    widget.page.keyboard.type("Bakery\n")
    expect(widget.add_field).to_be_focused()
    widget.page.keyboard.type("Rye\n")
    widget.button("Edit section: Veg").click()
    widget.field("Name").fill("Fresh")
    widget.save()
    widget.until(lambda: [section for _, section in plan(user, "Shop")] == ["Fresh"] * 5 + ["Bakery"])
    widget.button("Edit section: Fresh").click()
    widget.button("Remove the heading, keep its todos").click()
    expect(widget.toast).to_contain_text("Removed the heading")
    widget.page.reload()
    expect(widget.titles).to_have_text(["Tea", "Kale", "Eggs", "White", "Brown", "Rye"])
    expect(widget.ui.locator("main h2")).to_have_text(["Bakery"])


def test_sections_stay_in_their_order_also_when_empty_and_offline(web_app, user, ben):
    user.call("add_todo", title="Peas", list="Shop")
    share(user, ben, "Shop")
    widget = web_app()
    widget.go("Shop")
    headings = widget.ui.locator("main h2")
    widget.cut_off()
    for name in ("Fruit", "Dairy", "Frozen"):
        widget.option("Add a section")
        widget.page.keyboard.type(f"{name}\n")
    widget.drag("Peas", below=widget.ui.locator("[data-section=Frozen]"))
    widget.button("Edit section: Dairy").click()
    widget.button("Move up").click()
    widget.button("Cancel").click()
    expect(headings).to_have_text(["Dairy", "Fruit", "Frozen"])
    widget.reconnect()
    widget.until(lambda: not widget.on_device("actions"))
    assert plan(user, "Shop") == [("Peas", "Frozen")]
    widget.page.reload()
    expect(headings).to_have_text(["Dairy", "Fruit", "Frozen"])

    widget.option("Mute")
    expect(widget.toast).to_contain_text("Muted")
    widget.option("Unmute")
    expect(widget.toast).to_contain_text("No longer muted")


def test_a_swipe_scrolls_and_a_drag_to_the_edge_goes_beyond_the_screen(phone, user):
    add_many(user, 80, list="Long")
    widget = phone()
    widget.go("Long")
    scroller, devtools = widget.ui.locator(".scroller"), widget.page.context.new_cdp_session(widget.page)

    def touch(kind, *heights):
        devtools.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": 200, "y": y} for y in heights]})

    touch("touchStart", widget.row("Item 0000").bounding_box()["y"] + 20)
    expect(widget.ui.locator(".lifted")).to_be_visible()
    touch("touchMove", 400)
    touch("touchMove", 770)
    expect(widget.row("Item 0079")).to_be_in_viewport(ratio=1)
    touch("touchEnd")
    widget.until(lambda: user.call("list_todos", list="Long", sort="plan", limit=80).tasks[-1]["title"] == "Item 0000")

    at_end = scroller.evaluate("list => list.scrollTop")
    # No timer runs, or a busy machine would make a long press of it.
    widget.page.evaluate("() => { setTimeout = () => 0 }")
    touch("touchStart", 200)
    for height in range(250, 550, 50):
        touch("touchMove", height)
    touch("touchEnd")
    widget.until(lambda: scroller.evaluate("list => list.scrollTop") < at_end - 200)
    expect(widget.titles.last).to_have_text("Item 0000")


def test_blockers_claims_streaks_comments_reminders_and_turns(app, user, ben, clock):
    user.call("add_todos", todos=[{"title": title, "list": "Home"} for title in ("Paint", "Sand")])
    user.call("add_todo", title="Bins", list="Home", due="today", repeat="FREQ=DAILY")
    share(user, ben, "Home")
    for _ in range(2):
        user.call("complete_todo", id=stored(user, status="open")["Bins"]["id"])
        clock.advance(days=1)
    user.call("claim_todo", agent="Robo", id=stored(user)["Sand"]["id"])
    change(ben, "Paint", comment="Eggshell, please")
    widget = app()
    expect(widget.row("Bins")).to_contain_text("2 in a row")
    expect(widget.row("Sand")).to_contain_text("Robo is on it")

    widget.edit("Paint")
    comments = widget.sheet.get_by_role("list", name="Comments").get_by_role("listitem")
    widget.field("Add a comment").fill("Got it")
    widget.page.keyboard.press("Enter")
    expect(comments).to_contain_text(["Eggshell, please", "Got it"])
    expect(comments.last).to_contain_text("You Today")
    widget.button("Remind me: In 20 mins").click()
    expect(widget.ui.locator(".snooze").get_by_title("Clear")).to_be_visible()
    widget.field("Remind at").fill("2027-01-09T08:00")
    widget.field("Waits for").select_option("Sand")
    widget.field("Assignee").select_option("Ana")
    widget.field("Add a tag").fill("diy")
    widget.save()
    expect(widget.row("Paint")).to_contain_text("Blocked")
    paint = widget.until(lambda: stored(user)["Paint"].get("blocked_by") and stored(user)["Paint"])
    assert (paint["snoozed_until"][:15], paint["remind_at"]) == ("2027-01-04T12:2", ["2027-01-09T08:00"])
    widget.box("Sand").click()
    expect(widget.row("Paint")).not_to_contain_text("Blocked")
    expect(widget.row("Sand")).not_to_contain_text("Robo")

    widget.edit("Bins")
    for name in ("Ben", "Ana"):
        widget.button(name, widget.field("Take turns")).click()
    widget.save()
    expect(widget.row("Bins")).to_contain_text("Ben")
    widget.box("Bins").click()
    widget.until(lambda: stored(user, status="open")["Bins"].get("assignee") == "Ana")
    widget.go("Assigned to me")
    expect(widget.titles).to_have_text(["Bins", "Paint"])
    widget.go("diy")
    widget.add("Brushes")
    assert widget.until(lambda: stored(user).get("Brushes"))["tags"] == ["diy"]


def test_a_ticked_parent_counts_all_its_subtasks_in_every_view(fullscreen, user):
    user.call("add_todo", title="Trip", due="today", subtasks=["A", "B", "C", "D"])
    user.call("update_todos", changes=[{"find": title, "status": "completed"} for title in "AB"])
    change(user, "C", due="today")
    change(user, "D", due="tomorrow")
    widget = fullscreen(view="upcoming")
    expect(widget.row("D")).to_contain_text("Trip")
    widget.go("Today")
    expect(widget.row("Trip")).to_contain_text("2/4")
    widget.hold("request", "update_todos")
    widget.box("Trip").click()
    expect(widget.row("Trip")).to_contain_text("4/4")
    widget.release()
    expect(widget.toast).to_contain_text("Completed")
    for view in ("All", "Inbox", "Completed"):
        widget.go(view)
        expect(widget.row("Trip")).to_contain_text("4/4")


def test_a_subtask_in_today_names_its_parent(chat, user):
    user.call("add_todo", title="Trip", subtasks=["Visa"])
    change(user, "Visa", due="today")
    expect(chat().show(view="today").row("Visa").locator(".facts")).to_have_text("Trip")


def test_a_move_that_is_yet_to_be_sent_stays_put_when_an_earlier_one_is_confirmed(phone, user):
    # The server ranks "top" before these too, so its rank is lower than the app's guess.
    user.call("add_todos", todos=[{"title": f"Later {n}", "list": "Shop", "section": "Later"} for n in range(3)])
    user.call("add_todos", todos=[{"title": title, "list": "Shop"} for title in ("Eggs", "Tea", "Kale")])
    widget, syncs = phone(), []
    widget.go("Shop")
    widget.until(lambda: "Kale" in widget.on_device("snapshot"))

    def hold_the_sync_after_a_write(route):
        sent = route.request.post_data_json
        is_held = sent["name"] == "sync_todos" and "etag" not in sent["arguments"] and not syncs
        syncs.append(route) if is_held else route.continue_()

    def move_up(title, times):
        widget.row(title).locator(".body").focus()
        for _ in range(times):
            widget.page.keyboard.press("Alt+ArrowUp")

    widget.page.route("**/app/call", hold_the_sync_after_a_write)
    move_up("Tea", 1)
    widget.until(lambda: syncs)
    widget.page.evaluate(_KEEP_FROM_SENDING)
    before = widget.on_device("snapshot")
    move_up("Kale", 2)
    syncs[0].continue_()
    widget.until(lambda: widget.on_device("snapshot") != before)
    assert widget.titles.all_inner_texts()[:3] == ["Kale", "Tea", "Eggs"]
