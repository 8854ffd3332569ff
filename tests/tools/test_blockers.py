"""Todos that wait for others."""

import pytest

from tests.support.calls import (
    add,
    edit,
)


def test_blocked_by_replaces_the_set(user):
    first, second = add(user, "First"), add(user, "Second")
    assert edit(user, add(user, "Third", blocked_by=[first]), blocked_by=[second]).tasks[0]["blocked_by"] == [second]


@pytest.mark.parametrize("status", ["completed", "cancelled", "trashed"])
def test_any_closing_of_a_blocker_says_what_became_ready(user, status):
    first = add(user, "First")
    second = add(user, "Second", blocked_by=[first])
    assert edit(user, first, status=status).data["unblocked"] == [second]


def test_a_step_put_into_a_chain_names_what_does_not_wait_for_it(user):
    user.call("add_todos", todos=[{"title": "Migrate"}, {"title": "Remove", "blocked_by": ["migrate"]}])
    assert '"Remove"' in user.call("add_todo", title="Docs", after="migrate", blocked_by=["migrate"]).data["note"]
    assert 'Now ready: "Docs"' in user.call("complete_todo", title="migrate").text
