"""What is typed in the editor is saved once, whole, and where it was meant."""

from playwright.sync_api import expect

from tests.support.calls import add, edit, find, share, summaries
from tests.widget.hosts import stored


def test_a_note_typed_while_the_todo_is_deleted_comes_back_with_it(web_app, user):
    milk = add(user, "Milk")
    widget = web_app()
    widget.cut_off()
    widget.edit("Milk")
    widget.field("Notes").fill("Two litres")
    widget.save()
    user.call("delete_todos", ids=[milk])
    widget.reconnect()
    widget.until(lambda: "Milk" not in widget.on_device("snapshot"))
    widget.page.reload()
    widget.button("Edit", widget.refusals).click()
    widget.button("Restore", widget.sheet).click()
    assert widget.until(lambda: stored(user).get("Milk"))["notes"] == "Two litres"


def test_edits_come_before_a_tick_and_carry_over(web_app, user):
    add(user, "Bins", due="today")
    widget = web_app()
    widget.edit("Bins")
    widget.field("Title").fill("Recycling")
    widget.field("Repeat").select_option("Weekly")
    widget.box("Completed", widget.sheet).click()
    widget.save()
    expect(widget.toast).to_contain_text("Next")
    assert [(todo["title"], todo["due"]) for todo in find(user, status="open")] == [("Recycling", "2027-01-09")]


def test_one_save_is_one_change_and_one_undo(web_app, user):
    add(user, "Trip")
    before = len(summaries(user))
    widget = web_app()
    widget.edit("Trip")
    widget.field("Add a subtask").fill("Pack")
    widget.field("Add a comment").fill("By train")
    widget.field("Title").fill("Paris")
    widget.page.keyboard.press("Control+Enter")
    expect(widget.toast).to_contain_text("Saved")
    assert [(todo["title"], len(todo.get("comments", ()))) for todo in find(user, status="open")] == [
        ("Paris", 1),
        ("Pack", 0),
    ]
    assert len(summaries(user)) == before + 1
    widget.undo()
    expect(widget.toast).to_contain_text("Undone")
    assert [(todo["title"], todo.get("comments")) for todo in find(user, status="open")] == [("Trip", None)]


def test_only_what_was_asked_of_a_series_changes(web_app, user):
    add(user, "Swim", due="2027-01-04T18:00", repeat="FREQ=WEEKLY")
    edit(user, add(user, "Piano", due="2027-01-04", repeat="FREQ=WEEKLY"), due="2027-01-06")
    widget = web_app()
    widget.edit("Swim")
    widget.button("Clear: Time").click()
    widget.save()
    widget.button("Only this one").click()
    widget.edit("Piano")
    expect(widget.button("Monday")).to_have_attribute("aria-pressed", "true")
    widget.field("Ends").select_option("On a date")
    widget.save()
    widget.until(lambda: "UNTIL" in stored(user)["Piano"]["repeat"])
    assert [todo["due"] for todo in find(user, status="open")] == ["2027-01-04", "2027-01-06"]
    user.call("update_todos", changes=[{"find": title, "status": "completed"} for title in ("Swim", "Piano")])
    assert {todo["title"]: todo["due"] for todo in find(user, status="open")} == {
        "Swim": "2027-01-11T18:00",
        "Piano": "2027-01-11",
    }


def test_back_keeps_a_half_typed_date_and_saves_notes_cut_to_what_a_row_shows(web_app, user):
    todo = add(user, "Dentist", due="2027-01-05T15:00", notes="n" * 500)
    widget = web_app()
    widget.edit("Dentist")
    expect(widget.field("Notes")).to_have_value("n" * 500)
    widget.field("Notes").fill("n" * 200)
    widget.field("Date").press("Backspace")
    widget.page.go_back()
    expect(widget.toast).to_contain_text("Saved")
    (saved,) = find(user, ids=[todo])
    assert (saved["due"], saved["notes"]) == ("2027-01-05T15:00", "n" * 200)


def test_a_repeats_hours_missed_dates_and_skipped_days(web_app, user, clock):
    add(user, "Pills", due="2027-01-02T14:00", repeat="FREQ=DAILY")
    add(user, "Rent", due="today", repeat="FREQ=MONTHLY;BYHOUR=18")
    widget = web_app()
    expect(widget.row("Rent")).to_contain_text("Every month at 18:00")
    widget.edit("Pills")
    widget.field("More times").select_option("20:00")
    widget.field("Missed dates").select_option("Stay owed")
    widget.field("Skip on").fill("2027-02-16")
    widget.field("Skip through").fill("2027-02-27")
    widget.save()
    expect(widget.toast).to_contain_text("Saved")
    expect(widget.row("Pills")).to_contain_text("Every day at 14:00, 20:00")
    assert stored(user)["Pills"].items() >= {"if_missed": "keep", "skip_dates": ["2027-02-16/2027-02-27"]}.items()
    clock.set("2027-03-05T12:00Z")
    expect(widget.row("Rent")).to_contain_text("2 more missed")


def test_who_else_is_reminded_and_ones_own_snooze(web_app, user, ben):
    share(user, "Home", ben)
    add(user, "Bins", list="Home", due="tomorrowT07:00")
    widget = web_app()
    widget.edit("Bins")
    widget.button("Remind me: In 1 hr").click()
    widget.until(lambda: stored(user)["Bins"].get("snoozed_until"))
    assert "snoozed_until" not in stored(ben)["Bins"]
    widget.ui.locator(".snooze").get_by_title("Clear").click()
    for name in ("Ben", "Everyone"):
        widget.button(name, widget.field("Also remind")).click()
    widget.save()
    widget.until(lambda: stored(user)["Bins"].get("notify") == ["everyone"])
    assert "snoozed_until" not in stored(user)["Bins"]


def test_the_editor_shows_what_is_set_and_offers_the_rest(app, user, ben, clock):
    share(user, "Home", ben)
    add(ben, "Rent", due="todayT09:00", repeat="FREQ=DAILY", list="Home")
    clock.advance(days=3)
    widget = app()
    widget.edit("Rent")
    expect(widget.sheet).to_contain_text("2 more missed")
    expect(widget.sheet).to_contain_text("Reminds Ben")
    expect(widget.sheet.get_by_label("Deadline", exact=True)).to_have_count(0)
    expect(widget.field("Deadline")).to_be_focused()


def test_beside_the_list_the_editor_saves_when_another_todo_is_opened(web_app, user):
    for title in ("Tea", "Jam", "Rye"):
        add(user, title)
    widget = web_app()
    widget.edit("Tea")
    widget.field("Notes").fill("Green")
    widget.box("Rye").click()
    expect(widget.field("Notes")).to_have_value("Green")
    widget.edit("Jam")
    expect(widget.field("Title")).to_have_value("Jam")
    widget.field("Title").fill("")
    widget.entry("Today").click()
    expect(widget.heading).to_have_text("All")
    widget.field("Title").fill("Honey")
    widget.go("Today")
    expect(widget.sheet).to_have_count(0)
    widget.until(lambda: "Honey" in stored(user))
    assert stored(user)["Tea"]["notes"] == "Green"


def test_an_edit_of_a_repeat_that_was_completed_meanwhile_goes_to_the_next(web_app, user):
    bins = add(user, "Bins", due="today", repeat="FREQ=WEEKLY")
    widget = web_app()
    widget.cut_off()
    widget.edit("Bins")
    widget.field("Notes").fill("Green one")
    widget.save()
    edit(user, bins, status="completed")
    widget.reconnect()
    expect(widget.titles).to_have_count(2)
    widget.button("Edit", widget.refusals).click()
    expect(widget.field("Date")).to_have_value("2027-01-09")
    widget.save()
    widget.until(lambda: stored(user, status="open")["Bins"].get("notes") == "Green one")
