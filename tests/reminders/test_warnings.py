"""A write says where its times will ring, or that they will not and what to do."""

from tests.reminders.test_scheduling import add, change


def note(user, title="Call Mum", **fields):
    return user.call("add_todo", title=title, **fields).data.get("note", "")


def test_it_names_the_channel_as_things_stand(ringing, ann):
    app = f"{ringing.stack.url}/app"
    assert note(ann, "One", due="todayT17:00") == "It will ring by email."
    ann.call("update_settings", email_reminders="off")
    remedy = f"It will not ring. To be reminded, allow notifications at {app}, or"
    assert note(ann, "Two", remind_at=["+2h"]) == f"{remedy} turn `email_reminders` on."
    ringing.sql("update auth.users set email_confirmed_at = null where id = %s", [ann.id])
    assert note(ann, "Three", due="todayT17:00") == f"{remedy} confirm the account's email address."
    phone, _ = ringing.phone(ann), ringing.phone(ann)
    assert note(ann, "Four", due="todayT17:00") == "It will ring on 2 devices."
    phone.browser.submit("/account/sign-out")
    assert note(ann, "Five", due="todayT17:00") == "It will ring on 1 device."


def test_a_server_with_no_channel_says_that_nothing_rings(new_user):
    user = new_user("UTC")
    assert "It will not ring: this server sends no reminders" in note(user, due="todayT17:00")
    assert "The digest will not ring" in user.call("update_settings", digest="08:00").data["note"]


def test_it_says_nothing_when_no_time_is_set(ann):
    todo = add(ann, due="todayT17:00")
    assert note(ann, "Buy milk", due="tomorrow") == ""
    assert "note" not in change(ann, todo, priority="high").data
    assert "note" not in ann.call("complete_todo", id=todo).data
    assert "will ring" in ann.call("undo").data["note"]


def test_it_says_what_will_not_ring(ann):
    assert note(ann, "Past", due="todayT11:00") == "2027-01-02T11:00 has passed, so nothing will ring then."
    both = note(ann, "Too soon", due="todayT12:30", remind=60)
    assert "will ring by email" in both and "T11:30 has passed" in both
    assert "send `remind_at`" in note(ann, "No day", remind=60)
    assert note(ann, "A day", due="tomorrow", remind=60) == "It will ring by email."
    assert "will not ring while on hold" in note(ann, "Held", due="todayT17:00", start="someday")
    assert "It will ring by email" in note(ann, "Overdue pills", due="todayT08:00", repeat="FREQ=DAILY")


def test_a_snooze_says_where_it_rings(ringing, ann):
    todo = add(ann)
    ann.call("update_settings", email_reminders="off")
    reply = ann.call("update_todos", changes=[{"id": todo, "snooze": "+1h"}], app=True)
    assert [warning["code"] for warning in reply.meta["duebook"]["warnings"]] == ["nothing_can_ring"]


def test_it_names_whom_it_rings_for(ann, ben):
    hers, his = add(ann, list="Home", due="todayT17:00"), add(ben, "His", list="Home", due="todayT17:00")
    assert 'will ring for "Ben"' in change(ann, hers, assignee="Ben").data["note"]
    both = change(ann, hers, notify=["me"]).data["note"]
    assert both == 'It will ring for "Ann", "Ben". Your own reminder will ring by email.'
    ben.call("set_member", list="Home", member="me", role="none")
    assert "will ring by email" in change(ann, his, due="todayT18:00").data["note"]


def test_the_import_page_says_how_many_will_ring(ringing, ann):
    browser = ringing.browser(ann)
    file = ("todos.csv", b"title,due\nOld,2027-01-01T09:00\nNew,2027-01-09T09:00\nNewer,2027-01-10T09:00\n")
    preview = browser.post(
        "/account/import", data={"csrf_token": browser.csrf_token}, files={"file": file}, follow_redirects=True
    )
    assert "2 of them will ring by email" in preview.text
    assert "None of them will ring" in ann.call("import_todos", text="- [ ] Milk").data["note"]
