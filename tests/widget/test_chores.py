"""Things that are done again and again, and handed from one member to another."""

from playwright.sync_api import expect

from tests.support.calls import add, complete, edit, find, share


def test_a_todo_with_subtasks_is_used_again(web_app, user):
    complete(user, add(user, "Pack", list="Travel", due="2026-12-20", subtasks=["Socks", "Passport"]))
    widget = web_app()
    widget.go("Completed")
    widget.edit("Pack")
    widget.button("Use again").click()
    expect(widget.toast).to_contain_text("Added")
    copies = widget.until(lambda: find(user, list="Travel", status="open"))
    assert {todo["title"]: todo.get("due") for todo in copies} == {
        "Pack": "2027-01-02",
        "Socks": None,
        "Passport": None,
    }
    assert len(find(user, status="completed")) == 3


def test_a_row_is_marked_while_its_latest_comment_mentions_me(web_app, user, ben):
    share(user, "Home", ben)
    mop, dust = add(user, "Mop", list="Home"), add(user, "Dust", list="Home")
    edit(ben, dust, comment="Ask @Anabel, or me@ana.example")
    edit(ben, mop, comment="@Ana can you?")
    widget = web_app()
    expect(widget.row("Mop")).to_contain_text("Mentions you")
    expect(widget.row("Dust")).not_to_contain_text("Mentions you")
    edit(user, mop, comment="Yes, @Ana will")
    expect(widget.row("Mop")).not_to_contain_text("Mentions you")


def test_a_tick_says_whose_turn_is_next(web_app, user, ben):
    share(user, "Home", ben)
    add(user, "Bins", list="Home", due="today", repeat="FREQ=DAILY", rotate=["me", "Ben"])
    widget = web_app()
    widget.box("Bins").click()
    expect(widget.toast).to_contain_text("Next: Tomorrow · Ben")


def test_a_late_tick_warns_of_missed_dates_and_nowhere_to_ring_is_said_once(web_app, user):
    user.call("update_settings", email_reminders="off")
    add(user, "Vitamins", due="2026-12-29T08:00", repeat="FREQ=DAILY")
    widget = web_app()
    widget.box("Vitamins").click()
    expect(widget.warning).to_contain_text("passed over 3 missed dates")
    expect(widget.warning).not_to_contain_text("will not ring")
    widget.add("Call tomorrow 3pm")
    expect(widget.warning).to_contain_text("will not ring")
    widget.add("Write tomorrow 4pm")
    expect(widget.toast).to_contain_text("Added")
    expect(widget.toast).to_contain_text("Write")
    expect(widget.warning).to_have_count(0)


def test_upcoming_lists_the_later_dates_of_repeats(web_app, user):
    add(user, "Bins", due="today", repeat="FREQ=WEEKLY")
    add(user, "Dentist", due="2027-01-09")
    widget = web_app()
    widget.go("Upcoming")
    later = widget.ui.locator(".later-dates .item")
    expect(later).to_have_text(["Bins", "Bins"])
    expect(widget.ui.locator("main h2")).to_contain_text(["9 Jan", "16 Jan"])
    expect(widget.titles).to_have_text(["Dentist"])
    later.last.click()
    expect(widget.field("Title")).to_have_value("Bins")
