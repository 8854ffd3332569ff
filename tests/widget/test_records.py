"""Who did what, and how long it took: the timer, the report and Activity."""

from playwright.sync_api import expect

from tests.support.calls import add, complete, edit, get, share


def test_time_is_timed_and_logged_and_adds_up_in_the_report(app, user, ben, clock):
    share(user, "Acme", ben)
    homepage = add(user, "Homepage", list="Acme")
    complete(ben, add(user, "Logo", list="Acme"))
    widget = app()
    widget.edit("Homepage")
    widget.button("Add: Track time").click()
    widget.button("Start timer").click()
    expect(widget.button("Stop timer", widget.sheet)).to_be_visible()
    clock.advance(minutes=20)
    widget.button("Cancel").click()
    widget.button("Stop timer").click()
    expect(widget.row("Homepage")).to_contain_text("20 mins")

    widget.cut_off()
    widget.edit("Homepage")
    widget.field("Minutes").fill("70")
    widget.field("Day worked").fill("2027-01-01")
    widget.button("Log").click()
    expect(widget.sheet).to_contain_text("1 hr 30 mins")
    widget.button("Cancel").click()
    widget.show_lists()
    widget.entry("Report").click()
    expect(widget.ui.locator(".empty")).to_contain_text("This needs a connection")
    widget.reconnect()
    rows = widget.ui.locator("tbody tr")
    expect(rows).to_have_text(["Acme11 hr 30 mins"])
    assert get(ben, homepage)["spent"] == 90
    expect(widget.ui.locator(".spent .bars")).to_have_accessible_name("Fri 1 Jan: 1 hr 10 mins, Sat 2 Jan: 20 mins")
    widget.layout("By person")
    expect(rows.filter(has_text="Ben")).to_have_text("Ben1–")


def test_activity_gives_old_and_new_values_and_opens_the_todo(app, user, ben):
    share(user, "Work", ben)
    edit(ben, add(user, "Launch", due="2027-01-04", list="Work"), due="2027-01-06T09:00", assignee="me")
    widget = app()
    widget.go("Activity")
    entry = widget.ui.locator(".change").first
    for words in ("Date: 4 Jan → 6 Jan 9:00", "Assignee: None → Ben"):
        expect(entry).to_contain_text(words)
    entry.get_by_role("button", name="Launch").click()
    expect(widget.field("Title")).to_have_value("Launch")


def test_a_forgotten_timer_asks_for_the_real_time(web_app, user, clock):
    homepage = add(user, "Homepage")
    edit(user, homepage, timer="start")
    clock.advance(days=2)
    widget = web_app()
    widget.button("Stop timer").click()
    expect(widget.field("Minutes")).to_be_focused()
    widget.page.keyboard.type("90\n")
    expect(widget.button("Stop timer")).to_have_count(0)
    assert get(user, homepage)["spent"] == 90


def test_a_reports_row_opens_its_list_or_tag(web_app, user):
    edit(user, add(user, "Homepage", list="Acme", tags=["design"]), spent=30)
    widget = web_app()
    for grouping, name in (("By list", "Acme"), ("By tag", "design")):
        widget.go("Report")
        widget.layout(grouping)
        widget.ui.locator("tbody").get_by_role("button", name=name).click()
        expect(widget.heading).to_contain_text(name)
        expect(widget.titles).to_have_text(["Homepage"])
