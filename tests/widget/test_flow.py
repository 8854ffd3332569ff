"""The same everyday flow in a chat and at /app."""

import pytest
from playwright.sync_api import expect

from tests.widget.hosts import stored


@pytest.fixture(params=["chat", "/app"])
def open_app(request, fullscreen, web_app):
    return fullscreen if request.param == "chat" else web_app


def test_add_tick_edit_reschedule_search_and_undo(open_app, user):
    user.call("add_todo", title="Book the dentist")
    widget = open_app()

    widget.add("Buy milk")
    widget.edit("Buy milk")
    widget.field("Title").fill("Buy oat milk")
    widget.field("Priority").select_option("High")
    widget.save()
    widget.until(lambda: stored(user).get("Buy oat milk", {}).get("priority") == "high")

    widget.button("Reschedule", widget.row("Buy oat milk")).click()
    widget.sheet.get_by_role("button", name="Tomorrow").click()
    expect(widget.row("Buy oat milk")).to_contain_text("Tomorrow")
    widget.until(lambda: stored(user)["Buy oat milk"].get("due") == "2027-01-03")

    widget.box("Buy oat milk").click()
    widget.until(lambda: stored(user)["Buy oat milk"]["completed"])
    widget.undo()
    expect(widget.box("Buy oat milk")).not_to_be_checked()
    widget.until(lambda: not stored(user)["Buy oat milk"]["completed"])

    widget.ui.get_by_role("searchbox").fill("DENTIST")
    expect(widget.titles).to_have_text(["Book the dentist"])
    widget.ui.get_by_role("searchbox").fill("")
    expect(widget.titles).to_have_text(["Buy oat milk", "Book the dentist"])


def test_a_refused_add_is_taken_back_and_keeps_the_text(open_app, user):
    widget = open_app()
    widget.add("x" * 501)
    expect(widget.refusals).to_contain_text("Not saved")
    expect(widget.ui.get_by_role("alert")).to_contain_text("500")
    expect(widget.titles).to_have_count(0)
    widget.button("Edit").click()
    expect(widget.add_field).to_have_value("x" * 501)
    assert stored(user) == {}


def test_a_double_click_completes_a_repeating_todo_once(open_app, user):
    user.call("add_todo", title="Stretch", due="today", repeat="FREQ=DAILY")
    widget = open_app()
    widget.box("Stretch").dblclick()
    expect(widget.toast).to_contain_text("Next: Tomorrow")
    expect(widget.titles).to_have_text(["Stretch", "Stretch"])
    expect(widget.box("Stretch").first).to_be_checked()
    todos = user.call("list_todos", status="all").tasks
    assert {(todo["due"], todo["completed"]) for todo in todos} == {("2027-01-02", True), ("2027-01-03", False)}

    widget.undo()
    expect(widget.titles).to_have_text(["Stretch"])
    expect(widget.box("Stretch")).not_to_be_checked()


def test_two_users_each_see_only_their_own_todos(open_app, new_user):
    widgets = {}
    for name in ("Ana", "Ben"):
        person = new_user("UTC")
        person.call("add_todo", title=f"Secret of {name}", list=f"Plans of {name}")
        widgets[name] = open_app(person)
        widgets[name].add(f"Secret typed by {name}")
    for name, other in (("Ana", "Ben"), ("Ben", "Ana")):
        widgets[name].ui.get_by_role("searchbox").fill("secret")
        expect(widgets[name].ui.get_by_role("heading", level=1)).to_contain_text("secret")
        expect(widgets[name].titles).to_have_text([f"Secret of {name}", f"Secret typed by {name}"])
        expect(widgets[name].ui.locator("body")).not_to_contain_text(other)


def test_markup_shows_as_text(open_app, user):
    title, notes, tag, name = (f'<img src=x onerror="alert({n})"><b>{n}</b>' for n in range(4))
    user.call("add_todo", title=title, notes=f"</textarea>{notes}", tags=[tag], list=name)
    widget = open_app()
    expect(widget.titles).to_have_text([title])
    expect(widget.row(title)).to_contain_text(tag)
    widget.go(name)
    widget.box(title).click()
    expect(widget.toast).to_contain_text(title)
    widget.edit(title)
    expect(widget.sheet.locator(".markdown")).to_have_text(f"</textarea>{notes}")
    expect(widget.ui.locator("img, b")).to_have_count(0)
    expect(widget.field("Notes")).to_have_value(f"</textarea>{notes}")
    expect(widget.ui.locator("img, b")).to_have_count(0)
