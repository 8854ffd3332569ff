"""Listing, subscribing, refreshing and unsubscribing, in both dialects."""

import json
import socket
from datetime import datetime, timedelta

import pytest
from jsonschema import Draft202012Validator

from duebook.domain.events import EVENTS, SUBSCRIPTIONS_PER_USER
from tests.events.receiver import DECLARING, new_secret
from tests.mcp.wire import HANDSHAKE, post, request
from tests.support.calls import add, edit


def error_of(user, method, params):
    return user.post(method, params).json()["error"]


def test_both_dialects_are_advertised_in_both_eras(ringing, ann, receiver, heard, agent):
    hello = {"protocolVersion": HANDSHAKE, "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    initialized = post(ringing.stack, *request(ann.token, "initialize", hello, HANDSHAKE)).json()["result"]
    for result in (initialized, ann.rpc("server/discover")):
        assert result["capabilities"]["events"] == {}
        assert result["capabilities"]["extensions"]["io.modelcontextprotocol/events"] == {}

    hook = receiver.hook()
    post(ringing.stack, *request(agent.token, "events/subscribe", hook.params("todo.added"), HANDSHAKE))
    add(ann, "Milk")
    assert heard(hook) == ["Milk"]


def test_an_event_has_the_listed_shape_and_the_subscriptions_id(ringing, ann, ben, agent, receiver):
    listed = {each["name"]: each for each in agent.rpc("events/list")["events"]}
    assert listed.keys() == EVENTS.keys()
    assert listed["todo.commented"]["inputSchema"]["properties"].keys() == {"list", "tag", "mine"}
    ann.call("update_settings", timezone="Asia/Tokyo")
    todo = add(ann, "Paint 门", list="Home", due="2027-02-01T09:00", assignee="Ben", notes="Not sent")
    hook = receiver.subscribe(agent, "todo.commented")
    edit(ben, todo, comment="Which colour?")
    ringing.settle()

    (attempt,) = hook.attempts
    Draft202012Validator(listed["todo.commented"]["payloadSchema"]).validate(attempt.event["data"])
    shown = {"id": todo, "title": "Paint 门", "list": "Home", "due": "2027-02-01T09:00", "assignee": "Ben"}
    assert abs(datetime.fromisoformat(attempt.event.pop("timestamp")) - ringing.clock()) < timedelta(minutes=1)
    assert attempt.event == {
        "eventId": attempt.headers["webhook-id"],
        "name": "todo.commented",
        "data": {"count": 1, "tasks": [shown | {"by": "Ben", "comment": "Which colour?"}]},
        "cursor": None,
    }
    assert attempt.headers["X-MCP-Subscription-Id"] == hook.subscribed["id"]


@pytest.mark.parametrize(("meta", "first_code"), [({}, -32011), (DECLARING, -32023)], ids=["ChatGPT", "extension"])
def test_errors_have_the_codes_of_the_dialect_that_is_declared(ringing, ann, receiver, meta, first_code):
    hook, stopped = receiver.hook(), receiver.subscribe(ann, "todo.added")
    ringing.browser(ann).submit("/account/end-subscription", id=stopped.subscribed["id"])

    def code_of(params):
        return error_of(ann, "events/subscribe", params | {"_meta": meta})["code"]

    for number in range(SUBSCRIPTIONS_PER_USER):
        ann.rpc("events/subscribe", hook.params("todo.added", {"tag": f"t{number}"}))
    ann.rpc("events/subscribe", hook.params("todo.added", {"tag": "t0"}))
    assert hook.challenges == 1
    deaf = receiver.hook()
    deaf.echo = lambda _: (200, {}, b"{}")
    codes = [
        code_of(hook.params("todo.eaten")),
        code_of(stopped.params("todo.added")),
        code_of(hook.params("todo.added")),
        code_of(hook.params("todo.added", delivery={"mode": "push", "url": hook.url})),
        code_of(deaf.params("todo.added")),
    ]
    assert codes == list(range(first_code, first_code - 5, -1))

    nothing = ann.post("events/unsubscribe", hook.params("todo.due", _meta=meta)).json()
    assert nothing["error"]["code"] == first_code if meta else "result" in nothing


def test_bad_requests_are_refused_before_anything_is_sent(ann, receiver):
    hook = receiver.hook()
    deliveries = [
        *({"url": hook.url, "secret": secret} for secret in ("", "whsec_é", new_secret(23), new_secret(65))),
        {"url": hook.url, "secret": new_secret().removeprefix("whsec_")},
        *({"url": url, "secret": hook.secret} for url in ("", hook.url.replace("https", "http"), hook.url + "\0")),
        {"url": hook.url + "x" * 2000, "secret": hook.secret},
        None,
    ]
    bad = [hook.params("todo.added", delivery=delivery) for delivery in deliveries]
    bad += [hook.params("todo.added", each) for each in ({"list": "None such"}, {"lists": "Inbox"}, {"mine": "who"})]
    bad += [hook.params("todo.added", ttlMs="long"), hook.params("todo.added", {"tag": "\0"})]
    assert [error_of(ann, "events/subscribe", params)["code"] for params in bad] == [-32602] * len(bad)
    assert hook.challenges == 0


def test_an_address_must_echo_the_challenge(ringing, ann, receiver):
    def reason(url=None, echo=None):
        hook = receiver.hook()
        hook.url, hook.echo = url or hook.url, echo
        error = error_of(ann, "events/subscribe", hook.params("todo.added"))
        assert "private" not in json.dumps(error)
        return error["data"]["reason"]

    def echoed(status, **headers):
        return lambda challenge: (status, headers, json.dumps({"challenge": challenge}).encode())

    elsewhere = receiver.hook()
    assert reason(echo=lambda _: (200, {}, b'{"challenge": "private"}')) == "challenge_failed"
    assert reason(echo=lambda _: (200, {}, b"\xff private")) == "challenge_failed"
    assert reason(echo=echoed(500)) == reason(echo=echoed(307, Location=elsewhere.url)) == "challenge_failed"
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        assert reason(f"https://hooks.test:{not_listening.getsockname()[1]}/") == "connection_refused"
    assert reason(receiver.url.replace("hooks.test", "another-name.test")) == "tls_error"
    assert elsewhere.challenges == 0 and ringing.sql("select from duebook.subscriptions").rowcount == 0


def test_a_refresh_keeps_the_id_and_the_renamed_list_and_takes_a_new_secret(ringing, ann, agent, receiver, heard):
    ann.call("save_list", list="Research")
    hook = receiver.subscribe(agent, "todo.added", list="research", mine=True)
    ann.call("save_list", list="Research", name="Reading")
    hook.secret = new_secret(64)
    again = agent.rpc("events/subscribe", hook.params("todo.added", {"mine": True, "list": "research"}))
    assert (again["id"], again["cursor"], again["truncated"]) == (hook.subscribed["id"], None, False)
    add(ann, "Kant", list="Reading")
    assert heard(hook) == ["Kant"] and hook.challenges == 1


def test_it_lasts_as_long_as_asked_and_a_week_at_most(ringing, ann, agent, receiver, heard):
    hook = receiver.hook()

    def hours(**ttl):
        granted = agent.rpc("events/subscribe", hook.params("todo.added", **ttl))["refreshBefore"]
        return round((datetime.fromisoformat(granted) - ringing.clock()) / timedelta(hours=1))

    assert [hours(), hours(ttlMs=None), hours(ttlMs=10**30), hours(ttlMs=7_200_000)] == [168, 168, 168, 2]
    ringing.after(minutes=119)
    add(ann, "In time")
    ringing.after(minutes=2)
    add(ann, "Too late")
    assert heard(hook) == ["In time"]


def test_only_the_connection_that_subscribed_unsubscribes(ann, agent, receiver, heard):
    hook = receiver.subscribe(agent, "todo.added")
    key = {"name": "todo.added", "delivery": {"url": hook.url}}
    ann.rpc("events/unsubscribe", key)
    add(ann, "Before")
    assert heard(hook) == ["Before"]
    agent.rpc("events/unsubscribe", key | {"_meta": DECLARING})
    add(ann, "After")
    assert heard(hook) == []
