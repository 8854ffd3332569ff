"""The editor: every field, and nothing but what changed."""

import pytest
from playwright.sync_api import expect

from tests.widget.hosts import stored


@pytest.fixture
def editing(fullscreen, user):
    def edit(**fields):
        user.call("add_todo", title="Trip", **fields)
        widget = fullscreen()
        widget.edit("Trip")
        return widget

    return edit


def save(widget):
    """The one change that saving sent, once the server has accepted it."""
    widget.save()
    widget.until(lambda: any("update_todos" in text for text in widget.page.evaluate("host.told")))
    ((change,),) = (call["changes"] for call in widget.sent("update_todos"))
    return {name: value for name, value in change.items() if name not in ("id", "was")}


def test_every_field_can_be_set(editing, user):
    user.call("save_list", list="Travel")
    widget = editing()
    typed = {
        "Notes": "One\nTwo",
        "Date": "2027-02-01",
        "Time": "09:30",
        "Start": "2027-01-20",
        "Deadline": "2027-02-05",
    }
    for label, text in typed.items():
        widget.field(label).fill(text)
    chosen = {
        "List": "Travel",
        "Priority": "Low",
        "Early reminder": "1 hr before",
        "Estimate": "45 mins",
        "Repeat": "Yearly",
    }
    for label, option in chosen.items():
        widget.field(label).select_option(label=option)
    widget.field("Count from").select_option("Completion")
    widget.field("Add a tag").fill("sun, sea，#warm")
    widget.page.keyboard.press("Enter")
    widget.field("Add a tag").fill("#sand")
    save(widget)
    todo = stored(user)["Trip"]
    assert todo == {
        "id": todo["id"],
        "title": "Trip",
        "completed": False,
        "list": "Travel",
        "notes": "One\nTwo",
        "due": "2027-02-01T09:30",
        "start": "2027-01-20",
        "deadline": "2027-02-05",
        "priority": "low",
        "remind": 60,
        "minutes": 45,
        "repeat": "FREQ=YEARLY",
        "repeat_from": "completion",
        "tags": ["sun", "sea", "warm", "sand"],
    }


def test_fields_are_cleared_and_tags_are_changed_one_by_one(editing, user):
    widget = editing(
        due="2027-02-01T09:00", deadline="2027-02-02", notes="x", priority="high", tags=["a", "b"], repeat="FREQ=DAILY"
    )
    widget.field("Notes").fill(" ")
    for name in ("Clear: Time", "Clear: Deadline", "a. Remove"):
        widget.button(name).click()
    widget.field("Priority").select_option("None")
    widget.field("Count from").select_option("Completion")
    widget.field("Repeat").select_option("Never")
    widget.field("Add a tag").fill("c")
    change = save(widget)
    assert (change["add_tags"], change["remove_tags"]) == (["c"], ["a"])
    todo = stored(user)["Trip"]
    assert todo == {
        "id": todo["id"],
        "title": "Trip",
        "completed": False,
        "list": "Inbox",
        "due": "2027-02-01",
        "tags": ["b", "c"],
    }


def test_an_edit_made_elsewhere_meanwhile_survives(editing, user):
    widget = editing(priority="low", notes="n" * 300)
    expect(widget.field("Notes")).to_be_enabled()
    user.call("update_todos", changes=[{"where": {"query": "Trip"}, "priority": "high"}])
    widget.field("Title").fill("Journey")
    assert save(widget) == {"title": "Journey"}
    assert stored(user)["Journey"]["priority"] == "high"


def test_cut_notes_are_locked_until_they_are_whole(fullscreen, user):
    notes = "word " * 1000 + "end"
    (todo,) = user.call("add_todo", title="Trip", notes=notes).tasks
    widget = fullscreen()
    widget.hold("request", "show_todos")
    widget.edit("Trip")
    expect(widget.field("Notes")).to_be_disabled()
    widget.release()
    expect(widget.field("Notes")).to_have_value(notes)
    widget.field("Notes").press("Control+End")
    widget.page.keyboard.type("!")
    save(widget)
    assert user.call("list_todos", ids=[todo["id"]]).tasks[0]["notes"] == notes + "!"


def test_a_weekly_repeat_in_plain_words(editing):
    widget = editing(due="2027-01-04")
    widget.field("Repeat").select_option("Weekly")
    widget.field("Every").fill("2")
    widget.button("Friday").click()
    widget.field("Ends").select_option("After a number")
    assert save(widget) == {"repeat": "FREQ=WEEKLY;INTERVAL=2;BYDAY=MO,FR;COUNT=10"}
    expect(widget.row("Trip")).to_contain_text("Every 2 weeks on Mon, Fri")


def test_a_monthly_repeat_in_plain_words(editing):
    widget = editing(due="2027-01-12")
    widget.field("Repeat").select_option("Monthly")
    widget.field("On").select_option("the second Tuesday")
    widget.field("Ends").select_option("On a date")
    widget.field("On a date").fill("2027-12-31")
    assert save(widget) == {"repeat": "FREQ=MONTHLY;BYDAY=2TU;UNTIL=20271231"}
    expect(widget.row("Trip")).to_contain_text("Every month on the second Tuesday")


def test_a_rule_that_the_picker_cannot_say_is_kept(editing, user):
    widget = editing(repeat="FREQ=MONTHLY;BYDAY=MO,TU,WE,TH,FR;BYSETPOS=-1")
    rule = stored(user)["Trip"]["repeat"]
    widget.field("Repeat").select_option("Daily")
    widget.field("Repeat").select_option("Custom rule")
    widget.field("Priority").select_option("High")
    assert save(widget) == {"priority": "high"}
    assert stored(user)["Trip"]["repeat"] == rule


def test_a_half_typed_date_does_not_clear_the_date(editing):
    widget = editing(due="2027-02-01T09:00")
    widget.field("Date").press("Backspace")
    widget.save()
    expect(widget.field("Date")).to_be_focused()
    widget.field("Date").fill("2027-03-01")
    assert save(widget) == {"due": "2027-03-01T09:00"}


def test_refused_or_discarded_edits_come_back(editing):
    widget = editing()
    widget.field("Title").fill("x" * 501)
    widget.save()
    expect(widget.refusals).to_contain_text("the limit of 500 characters")
    widget.button("Edit").click()
    expect(widget.field("Title")).to_have_value("x" * 501)
    widget.page.keyboard.press("Escape")
    expect(widget.titles).to_have_text(["Trip"])
    widget.undo()
    expect(widget.field("Title")).to_have_value("x" * 501)


def test_subtasks_are_added_ticked_and_detached(editing, user):
    widget = editing(subtasks=["Tickets", "Visa"])
    widget.field("Notes").fill("Still here")
    widget.box("Tickets", widget.sheet).click()
    widget.sheet.locator(".row").get_by_text("Visa").click()
    widget.field("Subtask of").select_option("None")
    widget.save()
    expect(widget.field("Notes")).to_have_value("Still here")
    widget.field("Add a subtask").fill("Hotel")
    widget.save()
    widget.until(lambda: stored(user)["Trip"].get("notes"))
    todos = stored(user)
    assert [title for title, todo in todos.items() if "parent" in todo] == ["Hotel", "Tickets"]
    expect(widget.row("Trip")).to_contain_text("1/2")


def test_cancel_adds_no_half_typed_subtask_or_comment(editing, user):
    widget = editing()
    widget.field("Add a subtask").fill("Hot")
    widget.field("Add a comment").fill("Hm")
    widget.button("Cancel").click()
    expect(widget.toast).to_contain_text("discarded")
    assert widget.sent("add_todos") == widget.sent("update_todos") == []


@pytest.mark.parametrize(
    ("answer", "following"), [("Only this one", "2027-01-11T08:00"), ("This and all to come", "2027-01-12T21:00")]
)
def test_moving_a_repeat_asks_this_one_or_all(editing, user, answer, following):
    widget = editing(due="2027-01-04T08:00", repeat="FREQ=WEEKLY;BYDAY=MO")
    widget.field("Date").fill("2027-01-05")
    widget.field("Time").fill("21:00")
    widget.save()
    expect(widget.sheet).to_contain_text("This one or all?")
    widget.button("Cancel").click()
    expect(widget.field("Time")).to_have_value("21:00")
    widget.save()
    widget.button(answer).click()
    widget.until(lambda: stored(user)["Trip"]["due"] == "2027-01-05T21:00")
    user.call("complete_todo", title="Trip")
    assert stored(user, status="open")["Trip"]["due"] == following


def test_a_toast_covers_nothing_in_the_editor(phone, user):
    user.call("add_todo", title="Trip", subtasks=["Visa"])
    widget = phone()
    widget.edit("Trip")
    widget.box("Visa", widget.sheet).click()
    delete = widget.button("Delete")
    delete.scroll_into_view_if_needed()
    button, toast = delete.bounding_box(), widget.toast.bounding_box()
    assert button["y"] + button["height"] <= toast["y"]


def test_a_todo_is_put_off_to_someday_or_given_up(editing, user):
    widget = editing(start="2027-02-01")
    widget.field("Someday").check()
    assert save(widget) == {"start": "someday"}
    expect(widget.ui.locator("main h2")).to_have_text(["Someday"])
    widget.edit("Trip")
    widget.button("Won’t do").click()
    widget.until(lambda: stored(user, status="all")["Trip"].get("cancelled"))
    expect(widget.row("Trip")).to_contain_text("Not done")


def test_a_reminder_that_has_nowhere_to_ring_says_so(editing, user):
    user.call("update_settings", email_reminders="off")
    widget = editing()
    widget.button("Remind me: In 1 hr").click()
    expect(widget.warning).to_contain_text("will not ring")
