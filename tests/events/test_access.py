"""Whose changes a subscription hears, and when it stops hearing any."""

import psycopg
import pytest

from tests.support.calls import add, edit
from tests.support.user import RpcError
from tests.web.visitor import text_of


def test_it_hears_no_change_of_its_own_connection_but_the_persons_in_the_card(ringing, ann, agent, receiver, heard):
    script = ringing.stack.personal_token(ann, "Script")
    of_agent, of_script = receiver.subscribe(agent, "todo.added"), receiver.subscribe(script, "todo.added")
    add(agent, "By the agent")
    agent.call("add_todo", title="In the card", app=True)
    add(script, "By the script")
    add(ringing.user("Stranger"), "By a stranger")
    assert heard(of_agent) == ["By the script", "In the card"]
    assert heard(of_script) == ["By the agent", "In the card"]


def test_a_token_for_one_list_hears_of_that_list_alone(ringing, ann, receiver, heard):
    ann.call("save_list", list="Shop")
    ann.call("save_list", list="Diary")
    token = ringing.stack.personal_token(ann, "Robot", read_only=True, only_list="Shop")
    hook = receiver.subscribe(token, "todo.added")
    with pytest.raises(RpcError) as refusal:
        receiver.subscribe(token, "todo.added", list="Inbox")
    assert "Diary" not in refusal.value.message
    add(ann, "Secret", list="Diary")
    add(ann, "Secret too", list="Brand new")
    add(ann, "Schema", list="Shop")
    assert heard(hook) == ["Schema"]


ENDINGS = {
    "disconnected": "delete from auth.sessions where id = %(session)s",
    "timed out": "update auth.sessions set not_after = now() where id = %(session)s",
    "cut off": "update duebook.session_audiences set audience = 'https://old.test' where session_id = %(session)s",
    "banned": "update auth.users set banned_until = now() + interval '1 day' where id = %(user)s",
    "account deleted": "delete from auth.users where id = %(user)s",
    "token revoked": "delete from duebook.personal_tokens where user_id = %(user)s",
    "token expired": "update duebook.personal_tokens set expires_at = now() where user_id = %(user)s",
}


def waiting_for_a_retry(ringing, receiver, subscriber, writer, **arguments):
    hook = receiver.subscribe(subscriber, "todo.added", **arguments)
    hook.answers.append((503, {}))
    todo = add(writer, "Waiting", list="Home")
    ringing.settle()
    assert len(hook.attempts) == 1
    return hook, todo


@pytest.mark.parametrize("ending", ENDINGS)
def test_it_ends_with_its_credential_even_for_an_event_that_waits(ringing, ann, ben, receiver, heard, ending):
    subscriber = ringing.stack.personal_token(ben, "Script") if ending.startswith("token") else ben
    hook, _ = waiting_for_a_retry(ringing, receiver, subscriber, ann)
    ringing.sql(ENDINGS[ending], {"session": ben.session_id, "user": ben.id})
    add(ann, "Later", list="Home")
    ringing.after(minutes=1)
    assert heard(hook) == []


@pytest.mark.parametrize("loss", ["none", "removed", "moved", "trashed", "list deleted"])
def test_access_to_the_todo_is_checked_at_each_attempt(ringing, ann, ben, receiver, heard, loss):
    hook, todo = waiting_for_a_retry(ringing, receiver, ben, ann)
    {
        "none": lambda: None,
        "removed": lambda: ann.call("set_member", list="Home", member="Ben", role="none"),
        "moved": lambda: edit(ann, todo, list="Inbox"),
        "trashed": lambda: edit(ann, todo, status="trashed"),
        "list deleted": lambda: ann.call("delete_list", list="Home"),
    }[loss]()
    ringing.after(minutes=1)
    assert heard(hook) == (["Waiting"] if loss == "none" else [])


def test_the_account_page_shows_and_ends_subscriptions(ringing, ann, ben, receiver, heard):
    script = ringing.stack.personal_token(ann, "<b>Robot</b>")
    hook, _ = waiting_for_a_retry(ringing, receiver, script, ben, list="Home", mine=True)
    receiver.subscribe(ann, "todo.due", tag="Pills")
    browser, other = ringing.browser(ann), ringing.browser(ben)
    page = browser.get("/account")
    assert "<b>Robot</b> When a todo of yours is added in Home Sent to hooks.test" in text_of(page)
    assert "When a todo tagged pills falls due in any list" in text_of(page) and "until 9 Jan 2027" in text_of(page)
    assert not any(hidden in page.text for hidden in ("<b>Robot", "/hooks/", hook.secret))
    assert "hooks.test" not in other.get("/account").text

    other.submit("/account/end-subscription", id=hook.subscribed["id"])
    assert hook.subscribed["id"] in browser.get("/account").text
    page = browser.submit_and_follow("/account/end-subscription", id=hook.subscribed["id"])
    assert "has ended" in text_of(page) and hook.subscribed["id"] not in page.text
    ringing.after(minutes=1)
    assert heard(hook) == []

    params = hook.params("todo.added", {"list": "Home", "mine": True})
    with pytest.raises(RpcError, match="The user ended"):
        script.rpc("events/subscribe", params)
    script.rpc("events/unsubscribe", params)
    script.rpc("events/subscribe", params)
    add(ben, "Asked for again", list="Home")
    assert heard(hook) == ["Asked for again"]


def test_no_user_reads_a_secret_or_anothers_subscription(ann, ben, receiver):
    receiver.subscribe(ann, "todo.added")
    assert [len(user.sql("select id from duebook.subscriptions")) for user in (ann, ben)] == [1, 0]
    with pytest.raises(psycopg.errors.InsufficientPrivilege):
        ann.sql("select secret from duebook.subscriptions")
