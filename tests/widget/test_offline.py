"""/app with the network cut and restored, and what it keeps on the device."""

from playwright.sync_api import expect

from tests.widget.hosts import WebApp, change, end_sessions, share, stored

LONG_NOTES = "Aisle nine. " * 40 + "The end."


def test_it_opens_offline_and_what_was_done_is_applied_once_and_in_order(app, user, clock):
    user.call("add_todo", title="Pills", due="today", repeat="FREQ=DAILY")
    user.call("add_todo", title="Milk", list="Shop", notes=LONG_NOTES)
    widget = app()
    widget.until(lambda: "The end." in widget.on_device("snapshot"))
    widget.cut_off()
    widget.page.reload()
    widget.box("Pills").click()
    widget.go("Shop")
    widget.edit("Milk")
    expect(widget.field("Notes")).to_have_value(LONG_NOTES)
    widget.button("Cancel").click()
    widget.add("Bread")
    expect(widget.toast).to_contain_text("Kept on this device")
    for old, new in (("Bread", "Rye"), ("Rye", "Dark rye")):
        widget.edit(old)
        widget.field("Title").fill(new)
        widget.save()
    widget.box("Dark rye").click()
    widget.add("Mistake")
    widget.undo()
    expect(widget.banner).to_contain_text("7 changes waiting")
    widget.until(lambda: widget.page.evaluate("localStorage['duebook-unsent']") == "7")

    widget.page.reload()
    assert widget.warnings == ["beforeunload"]
    expect(widget.titles).to_have_text(["Milk", "Dark rye"])
    expect(widget.row("Dark rye").get_by_role("img", name="Not sent yet")).to_be_visible()
    widget.search("rye")
    expect(widget.titles).to_have_text(["Dark rye"])
    assert set(stored(user)) == {"Pills", "Milk"}

    clock.advance(days=1)
    widget.reconnect()
    widget.until(lambda: not widget.on_device("actions"))
    todos = user.call("list_todos", status="all").tasks
    assert {(todo["title"], todo.get("due"), todo.get("completed_on")) for todo in todos} == {
        ("Pills", "2027-01-02", "2027-01-02"),
        ("Pills", "2027-01-03", None),
        ("Milk", None, None),
        ("Dark rye", None, "2027-01-02"),
    }
    expect(widget.refusals).to_have_count(0)


def test_what_is_refused_or_was_changed_since_is_kept_and_not_applied(app, user, ben):
    ben.call("add_todos", todos=[{"title": "Milk", "list": "Shop"}, {"title": "Tent", "list": "Trip"}])
    for name in ("Shop", "Trip"):
        share(ben, user, name)
    widget = app()
    widget.cut_off()
    widget.edit("Milk")
    widget.field("Notes").fill("Two litres")
    widget.save()
    widget.edit("Milk")
    widget.field("Priority").select_option("High")
    widget.save()
    widget.go("Trip")
    widget.add("Pegs")
    change(ben, "Milk", notes="Oat")
    ben.call("delete_list", list="Trip")

    widget.reconnect()
    expect(widget.refusals).to_contain_text(["Two litres", "Pegs"])
    expect(widget.refusals.first).to_contain_text("changed elsewhere in the meantime: Notes")
    expect(widget.refusals.first).to_contain_text("Notes: Oat")
    assert stored(user)["Milk"].items() >= {"notes": "Oat", "priority": "high"}.items()
    assert set(stored(user)) == {"Milk"}

    widget.until(lambda: widget.on_device("actions").count('"refused"') == 2)
    widget.page.reload()
    expect(widget.refusals.first).to_contain_text("Notes: Oat")  # an edit of an older copy would be refused again
    widget.refusals.last.click()
    widget.button("Discard", widget.refusals.last).click()
    widget.button("Edit", widget.refusals).click()
    expect(widget.field("Notes")).to_have_value("Two litres")
    widget.save()
    widget.until(lambda: stored(user)["Milk"]["notes"] == "Two litres")
    expect(widget.refusals).to_have_count(0)


def test_on_a_slow_line_nothing_is_called_added_and_a_reload_loses_and_doubles_nothing(phone, user):
    widget = phone()
    widget.never_answer("add_todos", reaches_server=True)
    for title in ("One", "Two", "Three"):
        widget.add(title)
        expect(widget.toast).to_contain_text("Saving…")
    widget.until(lambda: "Three" in widget.on_device("actions") and stored(user))
    assert list(stored(user)) == ["One"]
    widget.page.reload()
    assert widget.warnings == ["beforeunload"]
    widget.until(lambda: not widget.on_device("actions"))
    assert [todo["title"] for todo in user.call("list_todos").tasks] == ["One", "Two", "Three"]
    expect(widget.titles).to_have_text(["One", "Two", "Three"])


def test_another_tab_sends_what_a_closed_one_left(web_app, user, stack):
    first = web_app()
    second = WebApp(first.page.context.new_page(), stack)
    second.never_answer("add_todos", reaches_server=False)
    second.add("Milk")
    second.until(lambda: second.on_device("actions"))
    second.page.close()
    expect(first.titles).to_have_text(["Milk"])
    first.until(lambda: list(stored(user)) == ["Milk"])


def test_signing_out_warns_of_what_is_unsent_then_blanks_every_tab_and_wipes_the_device(app, user, stack):
    user.call("add_todo", title="Secret")
    widget = app()
    widget.cut_off()
    widget.never_answer("add_todos", reaches_server=False)
    widget.reconnect()
    widget.add("Unsent")
    widget.until(lambda: widget.page.evaluate("localStorage['duebook-unsent']"))
    widget.edit("Secret")

    other, warnings = widget.page.context.new_page(), []
    other.on("dialog", lambda dialog: warnings.append(dialog.message) or dialog.accept())
    other.goto(f"{stack.url}/account")
    other.get_by_role("button", name="Sign out").click()
    widget.page.wait_for_url("**/sign-in*")
    assert "not been saved" in warnings[0]
    assert widget.on_device("snapshot") == widget.on_device("actions") == ""
    assert widget.page.evaluate("caches.keys()") == []
    assert widget.page.evaluate("localStorage.length") == 0
    assert list(stored(user)) == ["Secret"]


def test_an_ended_session_wipes_the_todos_and_unsent_changes_wait_for_that_person_only(web_app, user, ben, stack):
    user.call("add_todo", title="Secret")
    widget = web_app()
    for person, title in ((user, "Kept"), (ben, "Dropped")):
        widget.cut_off()
        widget.add(title)
        widget.until(lambda: widget.on_device("actions"))  # noqa: B023
        end_sessions(stack, user)
        widget.page.context.set_offline(False)
        widget.page.wait_for_url("**/sign-in*")
        assert widget.on_device("snapshot") == ""
        widget = WebApp(widget.page.context.new_page(), stack, person)
        widget.until(lambda: not widget.on_device("actions"))  # noqa: B023
    assert set(stored(user)) == {"Secret", "Kept"}
    assert stored(ben) == {}
    expect(widget.titles).to_have_count(0)


def test_a_tab_of_one_account_goes_blank_when_another_signs_in(web_app, user, ben, stack):
    user.call("add_todo", title="Of Ana")
    ben.call("add_todo", title="Of Ben")
    anas = web_app()
    bens = WebApp(anas.page.context.new_page(), stack, ben)
    expect(anas.titles).to_have_text(["Of Ben"])
    assert "Of Ana" not in bens.on_device("snapshot")


def test_a_hotels_sign_in_page_is_waited_out_and_a_servers_fault_holds_up_nothing_else(web_app, user):
    widget = web_app()
    widget.page.route("**/app/*", lambda route: route.fulfill(content_type="text/html", body="Buy an hour of Wi-Fi"))
    widget.add("Faulty")
    widget.add("Fine")
    expect(widget.banner).to_contain_text("2 changes waiting")

    def fail_one(route):
        faulty = "Faulty" in (route.request.post_data or "")
        route.fulfill(status=500, json={"error": "Ours"}) if faulty else route.continue_()

    widget.page.route("**/app/*", fail_one)
    expect(widget.refusals).to_contain_text("Faulty")
    widget.until(lambda: list(stored(user)) == ["Fine"])
    widget.page.unroute_all()
    widget.button("Try again", widget.refusals).click()
    widget.until(lambda: set(stored(user)) == {"Fine", "Faulty"})


def test_a_tick_stops_the_timer_when_it_was_made_and_not_when_it_arrives(web_app, user, clock):
    user.call("add_todo", title="Homepage")
    change(user, "Homepage", timer="start")
    clock.advance(minutes=30)
    widget = web_app()
    widget.cut_off()
    widget.box("Homepage").click()
    clock.advance(hours=5)
    widget.reconnect()
    widget.until(lambda: stored(user)["Homepage"]["completed"])
    assert stored(user)["Homepage"]["spent"] == 30
