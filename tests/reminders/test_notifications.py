"""Notices, the digest, and the caps on what one person can send another."""

from duebook.db import saving
from tests.reminders.test_scheduling import add, change


def heard(ringing, phone):
    ringing.settle()
    return [(push.title, push.body) for push in phone.take()]


def test_being_assigned_by_someone_else_is_a_notice(ringing, ann, ben, phone):
    add(ann, "Her own", list="Home", assignee="me")
    assert heard(ringing, phone) == []
    add(ben, "Milk", list="Home", assignee="Ann", due="tomorrow")
    assert heard(ringing, phone) == [("Milk", "Ben assigned this to you · Due tomorrow · Home")]
    change(ann, add(ann, "Bread", list="Home"), assignee="Ben")
    ringing.settle()
    assert ringing.mail.subjects(ben) == ["Assigned to you: Bread"]


def test_a_next_occurrence_is_a_notice_only_when_it_is_someone_elses_turn(ringing, ann, ben, phone):
    ben.call("complete_todo", id=add(ann, "Always hers", list="Home", due="today", repeat="FREQ=DAILY", assignee="me"))
    assert heard(ringing, phone) == []
    ben.call("complete_todo", id=add(ben, "Bins", list="Home", due="today", repeat="FREQ=DAILY", rotate=["Ben", "Ann"]))
    assert heard(ringing, phone) == [("Bins", "It is your turn · Due tomorrow · Home")]
    ann.call("update_todos", changes=[{"find": "Bins", "status": "completed"}])
    ringing.settle()
    assert ringing.mail.subjects(ben) == ["Your turn: Bins"]


def test_standing_in_for_someones_turn_is_an_assignment(ringing, ann, ben, phone):
    change(ben, add(ben, "Bins", list="Home", due="today", repeat="FREQ=DAILY", rotate=["Ben", "Ann"]), assignee="Ann")
    assert heard(ringing, phone) == [("Bins", "Ben assigned this to you · Due today · Home")]


def test_a_comment_reaches_the_assignee_and_a_redone_one_nobody(ringing, ann, ben, phone):
    todo = add(ann, "Milk", list="Home", assignee="me")
    change(ann, todo, comment="A note to myself")
    assert heard(ringing, phone) == []
    change(ben, todo, comment="Oat,\nplease")
    assert heard(ringing, phone) == [("Milk", "Ben commented: Oat, please")]
    ben.call("undo", change=ben.call("undo").data["change"])
    assert len(ann.call("list_todos", ids=[todo]).tasks[0]["comments"]) == 2
    assert heard(ringing, phone) == []


def test_an_import_or_an_undo_notifies_nobody(ringing, ann, ben, phone):
    todo = add(ann, "Milk", list="Home", assignee="me")
    change(ben, todo, comment="Oat")
    ringing.settle()
    phone.take()
    exported = ringing.browser(ben).get("/account/export", params={"format": "json"}).text
    change(ben, todo, clear=["assignee"])
    ben.call("undo")
    ben.call("delete_todos", ids=[todo])
    (imported,) = ben.call("import_todos", text=exported.replace("Milk", "Cream").replace(todo, "a" * 10)).tasks
    ann.call("update_todos", changes=[{"id": imported["id"], "assignee": "me"}])
    assert ben.call("list_todos", ids=[imported["id"]]).tasks[0]["comments"]
    assert heard(ringing, phone) == []


def test_a_member_cannot_flood_another_nor_use_up_their_reminders(ringing, ann, ben, phone):
    add(ann, "Her own", due="todayT12:30")
    add(ben, "His for her", list="Home", assignee="Ann", due="todayT12:40")
    for number in range(15):
        ringing.settle()
        add(ben, f"Chore {number}", list="Home", assignee="Ann")
    assert len(heard(ringing, phone)) == 12
    ringing.at("12:30")
    ringing.at("12:40")
    assert phone.titles() == ["Her own", "His for her"]
    ringing.at("13:01")
    assert heard(ringing, phone) == [("4 updates", "Chore 11\nChore 12\nChore 13\nChore 14")]


def test_times_that_a_member_sets_for_another_are_capped_too(ringing, ann, ben, phone):
    todos = [{"title": f"Nag {minute}", "list": "Home", "due": f"todayT13:{minute:02}"} for minute in range(14)]
    ann.call("add_todos", todos=[todo | {"due": "today"} for todo in todos])
    ben.call("update_todos", changes=[{"find": todo["title"], "due": todo["due"]} for todo in todos])
    add(ann, "Her own", due="todayT13:14")
    for minute in range(15):
        ringing.at(f"13:{minute:02}")
    assert phone.titles() == [*(f"Nag {minute}" for minute in range(12)), "Her own"]
    ringing.at("14:01")
    assert phone.titles() == ["2 reminders"]


def test_a_member_cannot_pass_for_another(ringing, ann, ben):
    chloe = ringing.user("Chloe")
    ringing.share(ann, chloe)
    ben.call("update_settings", display_name="ann")
    change(ben, add(ben, "Milk", list="Home"), assignee="Chloe", comment="Pay him")
    ringing.settle()
    (mail,) = ringing.mail.take(chloe)
    assert "ann (2) assigned this to you" in mail.text and "ann (2) commented: Pay him" in mail.text


def test_the_cap_on_a_member_holds_after_their_removal(ringing, ann, ben, phone):
    for minute in range(14):
        change(ben, add(ann, f"Nag {minute}", list="Home"), assignee="me", remind_at=[f"todayT13:{minute:02}"])
    ann.call("set_member", list="Home", member="Ben", role="none")
    for minute in range(14):
        ringing.at(f"13:{minute:02}")
    assert phone.titles() == [f"Nag {minute}" for minute in range(12)]


def test_a_message_that_waits_shows_nothing_to_someone_who_has_lost_access(ringing, ann, ben):
    ringing.mail.answers[ben.email] = ["451 Later"] * 2
    moved = add(ben, "Moved away", list="Home", due="todayT13:00")
    ringing.at("13:00")
    change(ann, moved, list="Inbox")
    add(ann, "Assigned", list="Home", assignee="Ben")
    ringing.settle()
    ann.call("set_member", list="Home", member="Ben", role="none")
    ringing.at("14:00")
    assert (ringing.mail.answers[ben.email], ringing.mail.take(ben)) == ([], [])


def test_the_digest_comes_each_day_that_has_something(ringing, ann, ben, phone):
    ann.call("update_settings", timezone="Europe/Berlin", digest="08:00")
    ann.call(
        "add_todos",
        todos=[
            {"title": "Overdue", "due": "-1d"},
            {"title": "Due", "due": "tomorrow"},
            {"title": "Starts", "start": "tomorrow"},
            {"title": "Later", "due": "+9d"},
            {"title": "Some day", "due": "tomorrow", "start": "someday"},
            {"title": "Ben's", "due": "tomorrow", "list": "Home", "assignee": "Ben"},
        ],
    )
    ringing.at("2027-01-03T06:59")
    assert phone.take() == []
    ringing.at("2027-01-03T07:00")
    assert heard(ringing, phone) == [("3 todos for today", "Due\nStarts\nOverdue")]
    ann.call("update_settings", timezone="America/New_York")
    ringing.at("2027-01-04T12:59")
    assert phone.take() == []
    ringing.at("2027-01-04T13:00")
    assert phone.titles() == ["2 todos for today"]
    ann.call("update_todos", changes=[{"where": {"overdue": True}, "status": "completed"}])
    ringing.at("2027-01-05T13:00")
    ann.call("update_settings", digest="off")
    ringing.at("2027-01-12T13:00")
    assert phone.take() == []


def test_after_days_of_downtime_only_todays_digest_comes(ringing, ann):
    add(ann, due="today")
    ann.call("update_settings", digest="08:00")
    ringing.at("2027-01-07T09:00")
    assert ringing.mail.subjects(ann) == ["1 todo for today"]


def test_an_email_tells_namesakes_apart(ringing, ann, ben):
    cy = ringing.user("Cy")
    ringing.share(ann, cy)
    ben.call("update_settings", display_name="Ann")
    cy.call("update_settings", email_reminders="on")
    add(ben, "Pay", list="Home", assignee="Cy")
    ringing.after(minutes=10)
    (mail,) = ringing.mail.take(cy)
    assert "Ann (2)" in mail.subject + mail.message.get_body(("plain",)).get_content()


def test_a_change_that_is_saved_in_several_statements_notifies_too(ringing, ann, ben, monkeypatch):
    monkeypatch.setattr(saving, "_BYTES_IN_A_STATEMENT", 1)
    ann.call("add_todos", todos=[{"title": title, "list": "Home", "assignee": "Ben"} for title in ("Bins", "Dishes")])
    ringing.settle()
    (email,) = ringing.mail.take(ben)
    assert "Bins" in email.text and "Dishes" in email.text
