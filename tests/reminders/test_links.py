"""Done, Snooze and unsubscribing, for someone who is not signed in."""

import re

import pytest

from tests.reminders.test_scheduling import add, change
from tests.web.visitor import Visitor, text_of


@pytest.fixture
def stranger(ringing):
    with Visitor(ringing.stack) as visitor:
        yield visitor


def rung(ringing, user, **fields):
    """A todo that has rung by email, and that email."""
    todo = add(user, due="todayT13:00", **fields)
    ringing.at("13:00")
    return todo, ringing.mail.take(user)[-1]


def is_open(user, todo):
    return not user.call("list_todos", ids=[todo]).tasks[0].get("completed")


def press(visitor, link, button):
    return visitor.post(link, params={"press": button}, follow_redirects=True)


def test_only_a_press_acts_and_it_signs_nobody_in(ringing, ann, stranger):
    todo, mail = rung(ringing, ann, notes="Private")
    (link,) = mail.links
    for url in re.findall(r'href="([^"]+)"', mail.html):
        assert "Private" not in stranger.get(url, params={"press": "done"}).text
    assert is_open(ann, todo) and "Stop reminder emails?" in stranger.get(mail.message["List-Unsubscribe"][1:-1]).text

    assert "Done." in text_of(press(stranger, link, "done")) and not is_open(ann, todo)
    assert "Done." in text_of(press(stranger, link, "done"))
    assert stranger.get("/account").status_code == 303 and set(stranger.cookies) <= {"duebook-csrf"}
    assert ann.call("list_changes").text.count("ompleted") == 1
    ann.call("undo")
    assert is_open(ann, todo)


def test_only_a_hash_of_the_secret_is_stored(ringing, ann):
    secret = rung(ringing, ann)[1].links[0].rpartition("/")[2]
    stored = "select secret_hash = sha256(%s), strpos(k::text, %s) from duebook.reminder_links k where user_id = %s"
    assert sorted(ringing.sql(stored, [secret.encode(), secret, ann.id])) == [(False, 0), (True, 0)]


@pytest.mark.parametrize(
    "button, before, at",
    [("soon", "13:09", "13:11"), ("snooze", "13:59", "14:01"), ("tomorrow", "2027-01-03T08:59", "2027-01-03T09:00")],
)
def test_snoozing_rings_again_and_leaves_the_due(ringing, ann, stranger, button, before, at):
    todo, mail = rung(ringing, ann)
    assert "Rings " in text_of(press(stranger, mail.links[0], button))
    ringing.at(before)
    assert ringing.mail.take(ann) == []
    ringing.at(at)
    assert ringing.mail.subjects(ann) == ["Reminder: Call Mum"]
    assert ann.call("list_todos", ids=[todo]).tasks[0]["due"].startswith("2027-01-02T13:00")


def test_snoozing_can_go_on_for_ever(ringing, ann, stranger):
    _, mail = rung(ringing, ann)
    for _ in range(7):
        press(stranger, mail.links[0], "soon").raise_for_status()
        ringing.after(minutes=11)
        (mail,) = ringing.mail.take(ann)


@pytest.mark.parametrize("status", ["completed", "skipped"])
def test_a_link_is_for_one_occurrence(ringing, ann, stranger, status):
    todo, mail = rung(ringing, ann, repeat="FREQ=DAILY")
    change(ann, todo, status=status)
    assert ("Done." if status == "completed" else "moved on") in text_of(press(stranger, mail.links[0], "done"))
    assert [task["due"][:10] for task in ann.call("list_todos", status="open").tasks] == ["2027-01-03"]


def test_each_todo_of_a_message_has_its_own_link(ringing, ann, stranger):
    first = add(ann, "First", due="todayT13:00")
    second, mail = rung(ringing, ann)
    assert mail.subject == "2 reminders: First and 1 more"
    press(stranger, mail.links[1], "done")
    assert (is_open(ann, first), is_open(ann, second)) == (True, False)


ENDINGS = {
    "eight days": lambda ringing, ann, ben: ringing.after(days=7, minutes=1),
    "a ban": lambda ringing, ann, ben: ringing.ban(ben),
    "removal": lambda ringing, ann, ben: ann.call("set_member", list="Home", member="Ben", role="none"),
    "a move to another's list": lambda ringing, ann, ben: ann.call(
        "update_todos", changes=[{"find": "Call Mum", "list": "Inbox"}]
    ),
    "deleting the list": lambda ringing, ann, ben: ann.call("delete_list", list="Home"),
    "becoming a viewer": lambda ringing, ann, ben: ann.call("set_member", list="Home", member="Ben", role="viewer"),
}


@pytest.mark.parametrize("ending", ENDINGS)
def test_a_link_ends(ringing, ann, ben, stranger, ending):
    todo, mail = rung(ringing, ben, list="Home")
    secret = mail.links[0].rpartition("/")[2]
    ENDINGS[ending](ringing, ann, ben)
    page = press(stranger, mail.links[0], "done")
    assert ("Call Mum" in page.text) == (ending == "becoming a viewer") and ">Done<" not in page.text
    assert stranger.post(
        mail.links[0], params={"press": "done"}, headers={"Accept": "application/json"}
    ).is_client_error
    assert is_open(ann, todo)
    # The entrance checks for itself, whatever the page found.
    entering = """select duebook.link_holder(jsonb_build_object(
        'link_hash', encode(sha256(%s), 'hex'), 'user_id', %s::text, 'now', %s::timestamptz))"""
    with pytest.raises(Exception, match="no longer works"):
        ringing.sql(entering, [secret.encode(), ben.id, ringing.clock()])


def test_one_click_unsubscribes_and_each_secret_does_only_its_own_job(ringing, ann, stranger):
    todo, mail = rung(ringing, ann)
    assert mail.message["List-Unsubscribe-Post"] == "List-Unsubscribe=One-Click"
    unsubscribe = re.fullmatch("<(.+)>", mail.message["List-Unsubscribe"])[1]
    assert stranger.post(mail.links[0].replace("/reminder/", "/unsubscribe/")).status_code == 404
    assert press(stranger, unsubscribe.replace("/unsubscribe/", "/reminder/"), "done").status_code == 404

    assert stranger.post(unsubscribe, data={"List-Unsubscribe": "One-Click"}).status_code == 200
    assert "are off" in stranger.get(unsubscribe).text
    change(ann, todo, due="todayT14:00")
    ringing.at("14:00")
    assert ringing.mail.take(ann) == []


@pytest.mark.parametrize(
    "path", ["/reminder/x", "/reminder/%00", "/reminder/" + "a." * 500, "/reminder/.", "/unsubscribe/%ff"]
)
def test_a_wrong_link_is_not_found(stranger, path):
    assert (stranger.get(path).status_code, press(stranger, path, "done").status_code) == (404, 404)
