"""Actions that reach the server late, and what the user is told of them."""

from playwright.sync_api import expect

from tests.support.calls import add, complete, edit, find, share, summaries, titles
from tests.widget.hosts import add_many, change, stored


def test_what_changed_meanwhile_is_a_conflict_and_all_three_are_in_sight(phone, user):
    junk = add(user, "Junk")
    pills, bins = (add(user, title, due="today", repeat="FREQ=DAILY") for title in ("Pills", "Bins"))
    widget = phone()
    widget.cut_off()
    widget.edit("Junk")
    widget.button("Delete", widget.sheet).click()
    widget.box("Pills").click()
    widget.edit("Bins")
    widget.field("Notes").fill("The green one")
    widget.save()
    edit(user, junk, notes="Keep this")
    edit(user, pills, status="skipped")
    complete(user, bins)

    widget.reconnect()
    expect(widget.refusals).to_contain_text(["Notes: Keep this", "meantime: Date", "The green one"])
    for refusal in widget.refusals.all():
        expect(refusal).to_be_in_viewport(ratio=0.99)
    assert {(todo["title"], todo.get("due")) for todo in find(user, status="open")} == {
        ("Junk", None),
        ("Pills", "2027-01-03"),
        ("Bins", "2027-01-03"),
    }
    assert titles(user, status="all", query="green") == []


def test_a_late_tick_settles_the_occurrence_on_screen_and_a_passed_reminder_is_said(web_app, user, clock):
    add(user, "Dose", due="2027-01-02T11:00", repeat="FREQ=DAILY;BYHOUR=11,14,20")
    widget = web_app()
    widget.cut_off()
    widget.box("Dose").click()
    widget.add("Call today 1pm")
    clock.advance(hours=3)
    widget.reconnect()
    expect(widget.warning).to_contain_text("13:00 has passed")
    assert stored(user, status="open")["Dose"]["due"] == "2027-01-02T14:00"


def test_the_open_app_follows_a_zone_a_parent_and_a_name(web_app, new_user, ben):
    user = new_user("Europe/London", "Ana")
    share(user, "Home", ben)
    add(user, "Dentist", due="2027-01-05T15:00", list="Home", assignee="Ben")
    add(user, "Paint", due="-1d", parent=add(user, "Shed"))
    widget = web_app(user)
    expect(widget.row("Paint").locator(".late")).to_be_visible()
    user.call("update_settings", timezone="America/New_York")
    change(user, "Shed", start="someday")
    ben.call("update_settings", display_name="Benjamin")
    expect(widget.row("Dentist")).to_contain_text("Tuesday 10:00Benjamin")
    expect(widget.row("Paint").locator(".late")).to_have_count(0)
    widget.edit("Dentist")
    widget.field("Time").fill("11:00")
    widget.save()
    widget.until(lambda: stored(user)["Dentist"]["due"] == "2027-01-05T11:00")


def test_undo_in_activity_asks_before_later_work_goes_and_says_why_nothing_did(web_app, user):
    user.call("save_list", list="Trip")
    add(user, "Tent", list="Trip")
    user.call("import_todos", text="- [ ] Milk\n- [ ] Tea")
    change(user, "Milk", notes="Oat")
    widget = web_app()
    widget.go("Activity")
    entries, before = widget.ui.locator(".change"), summaries(user)
    widget.button("Undo", entries.filter(has_text="Imported")).click()
    expect(widget.sheet).to_contain_text("Later work goes to the trash with it")
    assert summaries(user) == before
    widget.button("Undo", widget.sheet).click()
    widget.until(lambda: titles(user) == ["Tent"])
    widget.button("Undo", entries.filter(has_text="Created the list").filter(has_text="Trip")).click()
    expect(widget.warning).to_contain_text("stays, as it is in use")
    expect(widget.toast).to_have_text("Nothing was undone")


def test_the_servers_warnings_are_shown_in_the_users_language(web_app, user):
    add(user, "Tent", list="Trip", due="tomorrow")
    widget = web_app()
    widget.add("Call tomorrow 3pm")
    expect(widget.warning).to_contain_text("will not ring")
    widget.go("Trip")
    widget.option("Archive")
    expect(widget.warning).to_contain_text("hides its 1 open todo")
    expect(widget.toast).to_contain_text("Archived")
    widget.search("tent")
    expect(widget.titles).to_have_text(["Tent"])

    chinese = web_app(locale="zh-CN")
    chinese.add("明天下午三点开会")
    expect(chinese.warning).to_contain_text("提醒")


def test_a_slow_archive_leaves_the_user_where_they_have_gone_since(fullscreen, user):
    add(user, "Tent", list="Trip")
    add(user, "Milk", list="Shop")
    widget = fullscreen()
    widget.go("Trip")
    widget.hold("request", "save_list")
    widget.option("Archive")
    widget.go("Shop")
    widget.release()
    expect(widget.toast).to_contain_text("Archived")
    expect(widget.heading).to_contain_text("Shop")


def test_in_a_shop_no_row_moves_and_the_notice_hides_none_that_was_ticked(phone, user, ben):
    share(user, "Shop", ben)
    add_many(user, 30, list="Shop")
    widget = phone()
    widget.go("Shop")
    place = widget.row("Item 0005").bounding_box()
    change(ben, "Item 0002", status="completed")
    expect(widget.box("Item 0002")).to_be_checked()
    assert widget.row("Item 0005").bounding_box() == place

    area = widget.ui.locator(".scroller").bounding_box()
    boxes = {title: widget.row(title).bounding_box() for title in widget.titles.all_text_contents()[:20]}
    lowest = [title for title, box in boxes.items() if box["y"] + box["height"] <= area["y"] + area["height"]][-1]
    widget.box(lowest).tap()
    expect(widget.toast).to_contain_text("Completed")
    expect(widget.row(lowest)).to_be_in_viewport(ratio=0.99)
    assert widget.row(lowest).bounding_box() == boxes[lowest]
    assert widget.toast.bounding_box()["y"] < area["y"]
