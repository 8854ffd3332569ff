"""Retries, the hourly limit, and receivers that are slow."""

import threading

import pytest

from tests.events.receiver import webhook_receiver
from tests.support import wait_until
from tests.support.calls import add, add_many


def test_a_retry_has_the_same_id_and_waits_as_long_as_it_was_asked_to(ringing, ann, agent, receiver):
    hook = receiver.subscribe(agent, "todo.added")
    hook.answers += [(500, {}), (429, {"Retry-After": "600"})]
    add(ann, "Milk")
    for minutes, statuses in ((1, [500, 429]), (8, [500, 429]), (3, [500, 429, 204]), (60, [500, 429, 204])):
        ringing.after(minutes=minutes)
        assert [attempt.status for attempt in hook.attempts] == statuses
    assert len({attempt.headers["webhook-id"] for attempt in hook.attempts}) == 1


@pytest.mark.parametrize(("status", "attempts"), [(410, 1), (413, 1), (404, 6)])
def test_an_event_is_given_up_but_its_subscription_stays(ringing, ann, agent, receiver, heard, status, attempts):
    hook = receiver.subscribe(agent, "todo.added")
    hook.answers += [(status, {})] * attempts
    add(ann, "Lost")
    for _ in range(7):
        ringing.after(hours=1)
    assert len(hook.attempts) == attempts
    add(ann, "Next")
    assert heard(hook) == ["Next"]


def test_past_600_an_hour_events_wait_and_come_as_one(ringing, ann, agent, receiver, heard):
    hook, other = receiver.subscribe(agent, "todo.added"), receiver.subscribe(agent, "todo.added", tag="calm")
    add(ann, "First")
    assert heard(hook) == ["First"]
    ringing.sql("update duebook.subscriptions set sent_this_hour = 598 where id = %s", [hook.subscribed["id"]])
    add_many(ann, [{"title": f"Single {n}"} for n in range(5)])
    assert heard(hook) == ["Single 0", "Single 1"]
    add_many(ann, [{"title": f"Bulk {n}"} for n in range(250)])
    add(ann, "Calm", tags=["calm"])
    ringing.at("12:59")
    assert (heard(hook), heard(other)) == ([], ["Calm"])

    ringing.at("13:02")
    (event,) = hook.take()
    assert event["data"]["count"] == 254 and event["data"]["tasks"][0]["title"] == "Single 2"
    add(ann, "In the next hour")
    assert heard(hook) == ["In the next hour"]


def test_one_users_slow_receiver_holds_up_nobody_else(ringing, ann, ben, receiver):
    may_answer = threading.Event()
    with webhook_receiver() as slow:
        hooks = [slow.subscribe(ben, "todo.added", list="Home") for _ in range(2)]
        quick = receiver.subscribe(ringing.stack.personal_token(ann, "Script"), "todo.added", list="Inbox")
        slow.before_answering = may_answer.wait
        try:
            add_many(ann, [{"title": f"Slow {n}", "list": "Home"} for n in range(20)])
            add(ann, "Quick")
            wait_until(lambda: quick.attempts)
            # First come, first served would have tried 24 of the 40 before it.
            assert sum(len(hook.attempts) for hook in hooks) < 24
        finally:
            may_answer.set()
        ringing.after(minutes=1)
        assert [len({event["eventId"] for event in hook.take()}) for hook in hooks] == [20, 20]
