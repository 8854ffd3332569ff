"""Todos that an agent holds."""

from tests.support.calls import add, titles


def test_a_claim_lasts_an_hour_and_keeps_its_todo_from_being_ready(user, clock):
    add(user, "Step")
    user.call("claim_todo", agent="one")
    clock.advance(minutes=59)
    assert titles(user, ready=True) == []
    clock.advance(minutes=2)
    assert titles(user, ready=True) == ["Step"]
