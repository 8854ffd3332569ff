"""The calendar. Today is Saturday, 2 January 2027."""

from playwright.sync_api import expect

from tests.support.calls import add, edit, share
from tests.widget.hosts import stored


def day(widget, number):
    return widget.ui.locator(f"[data-day='2027-01-{number:02}']")


def test_later_dates_deadlines_and_starts_show_also_offline(app, user, ben):
    share(user, "Home", ben)
    bins = add(user, "Bins", due="2027-01-04", repeat="FREQ=WEEKLY", list="Home")
    add(user, "Tax", start="2027-01-06", deadline="2027-01-12")
    widget = app()
    widget.go("Calendar")
    widget.layout("Month")
    later = widget.ui.locator(".later-dates .item")
    for number in (6, 12):
        day(widget, number).locator(".date").click()
        expect(widget.titles).to_have_text(["Tax"])
    day(widget, 18).locator(".date").click()
    expect(later).to_have_text(["Bins"])
    edit(ben, bins, skip_dates=["2027-01-18"])
    expect(later).to_have_count(0)

    widget.until(lambda: "2027-02-01" in widget.on_device("snapshot"))
    widget.cut_off()
    widget.page.reload()
    widget.button("Later").click()
    expect(widget.ui.locator(".toolbar strong")).to_contain_text("Feb")
    expect(later).to_have_text(["Bins"])
    widget.layout("Week")
    expect(widget.ui.locator(".day")).to_have_count(7)


def test_a_drag_reschedules_and_a_new_todo_takes_the_chosen_day(app, user):
    add(user, "Dentist", due="todayT15:00")
    widget = app()
    widget.go("Calendar")
    widget.drag_onto(
        widget.row("Dentist").locator(".body") if widget.narrow else day(widget, 2).locator(".item"), day(widget, 3)
    )
    widget.until(lambda: stored(user)["Dentist"]["due"] == "2027-01-03T15:00")
    expect(widget.sheet).to_have_count(0)
    day(widget, 3).locator(".date").click()
    widget.add("Cake")
    assert widget.until(lambda: stored(user).get("Cake"))["due"] == "2027-01-03"


def test_keys_move_the_date_that_has_the_focus(web_app, user):
    add(user, "Tax", due="2027-01-05", deadline="2027-01-12")
    widget = web_app()
    widget.go("Calendar")
    day(widget, 12).locator(".item").focus()
    for key in ("Alt+ArrowRight", "Alt+ArrowDown"):
        widget.page.keyboard.press(key)
    expect(day(widget, 20).locator(".item")).to_be_focused()
    widget.until(lambda: stored(user)["Tax"]["deadline"] == "2027-01-20")
    assert stored(user)["Tax"]["due"] == "2027-01-05"
