"""Today: in one's own order, with its estimates, and without the others' todos."""

from playwright.sync_api import expect

from tests.support.calls import add, edit, share


def order_of(user):
    return [todo["title"] for todo in user.call("show_todos", view="today", mine=True).tasks]


def test_today_is_ordered_by_drag_and_keys_also_offline_and_only_for_oneself(app, user, ben):
    share(user, "Home", ben)
    for title, minutes in (("Tax", 60), ("Mum", 15), ("Run", None)):
        add(user, title, due="today", list="Home", minutes=minutes)
    add(user, "Bins", due="today", list="Home", assignee="Ben", minutes=5)
    widget = app()
    widget.go("Today")
    expect(widget.titles).to_have_text(["Tax", "Mum", "Run"])
    expect(widget.ui.locator(".heading")).to_have_text("Today3About 1 hr 15 mins")

    widget.drag("Tax", below=widget.row("Run"))
    widget.until(lambda: order_of(user) == ["Mum", "Run", "Tax"])
    widget.cut_off()
    widget.row("Run").locator(".body").focus()
    widget.page.keyboard.press("Alt+ArrowUp")
    expect(widget.toast).to_contain_text("Kept on this device")
    widget.page.reload()
    expect(widget.titles).to_have_text(["Run", "Mum", "Tax"])
    widget.reconnect()
    widget.until(lambda: order_of(user) == ["Run", "Mum", "Tax"])
    assert order_of(ben) == ["Tax", "Mum", "Run", "Bins"]

    widget.button("Assigned to others").click()
    user.call("plan_day", todos=["Tax"])
    expect(widget.titles).to_have_text(["Tax", "Run", "Mum", "Bins"])


def test_an_order_that_arrives_late_moves_no_todo_back_to_today(web_app, user):
    ids = [add(user, title, due="today") for title in ("Tax", "Mum", "Run", "Tea")]
    widget = web_app()
    widget.go("Today")
    widget.cut_off()
    widget.drag("Tax", below=widget.row("Tea"))
    edit(user, ids[1], due="+3d")
    edit(user, ids[2], status="completed")
    widget.reconnect()
    widget.until(lambda: order_of(user)[-1] == "Tax")
    assert order_of(user) == ["Tea", "Tax"]
    expect(widget.refusals).to_have_count(0)


def test_what_is_put_first_comes_before_what_is_overdue(fullscreen, user):
    add(user, "Late", due="-1d")
    add(user, "Tax", due="today")
    user.call("plan_day", todos=["Tax"])
    widget = fullscreen(view="today")
    expect(widget.titles).to_have_text(["Tax", "Late"])
    expect(widget.button("Reschedule: Overdue")).to_be_visible()
