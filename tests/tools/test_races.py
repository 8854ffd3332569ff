"""Calls that arrive together."""

import asyncio
from functools import partial

import pytest

from duebook.db.drafts import Drafts
from tests.support.calls import add, attempt, edit, find, get, invite, list_names, members_of, race, share, titles, undo


@pytest.mark.parametrize("members", [1, 2])
@pytest.mark.parametrize("by", ["id", "title"])
def test_twenty_completions_make_one_next_occurrence(user, other, by, members):
    share(user, "Home", other)
    todo = add(user, "Bins", list="Home", due="today", repeat="FREQ=WEEKLY")
    named = {"id": todo} if by == "id" else {"title": "bins"}
    replies = race([partial((user, other)[n % members].call, "complete_todo", **named) for n in range(20)])
    stored = find(user, status="all")
    assert [(task["due"], task["completed"]) for task in stored] == [("2027-01-09", False), ("2027-01-02", True)]
    assert sum("change" in reply.data for reply in replies) == 1
    assert all(reply.tasks == stored[::-1] for reply in replies)


def test_edits_of_different_fields_all_survive(user, other):
    share(user, "Home", other)
    todo = add(user, "Old", list="Home")
    fields = {"title": "New", "due": "2027-02-01", "priority": "high", "minutes": 5}
    changes = [{name: value} for name, value in fields.items()]
    changes += [{"add_tags": [f"t{n}"], "append_notes": f"t{n}"} for n in range(8)]
    race([partial(edit, (user, other)[n % 2], todo, **change) for n, change in enumerate(changes)])
    stored = get(user, todo)
    assert fields.items() <= stored.items()
    assert sorted(stored["tags"]) == sorted(stored["notes"].split()) == [f"t{n}" for n in range(8)]


@pytest.mark.parametrize("fields", [{}, {"list": "New", "due": "tomorrowT09:00"}])
def test_identical_adds_make_one_todo_even_as_a_users_first_calls(new_user, fields):
    user = new_user()
    replies = race([partial(user.call, "add_todo", title="Milk", **fields)] * 10)
    assert titles(user) == ["Milk"] and list_names(user) == sorted({"Inbox", fields.get("list", "Inbox")})
    assert sum("already_added" in reply.tasks[0] for reply in replies) == 9


def test_one_link_admits_one_of_those_who_race(user, new_user):
    user.call("save_list", list="Home")
    link = invite(user, "Home")
    results = race([partial(attempt, new_user(), "join_list", link=link) for _ in range(4)])
    assert sum(not result.get("isError") for result in results) == 1
    assert len(members_of(user, "Home")) == 2


def test_racing_undos_of_one_change_revert_it_once(user, other):
    share(user, "Home", other)
    todo = add(user, "Milk", list="Home", due="today")
    shifted = edit(user, todo, shift_days=1)
    replies = race([partial(undo, member, shifted) for member in (user, other) * 4])
    assert sum("change" in reply.data for reply in replies) == 1 and get(user, todo)["due"] == "2027-01-02"


def test_members_cannot_race_two_todos_into_a_cycle(user, other):
    share(user, "Home", other)
    first, second = add(user, "First", list="Home"), add(user, "Second", list="Home")
    moves = [(user, {"id": first, "parent": second}), (other, {"id": second, "parent": first})]
    race([partial(attempt, member, "update_todos", changes=[change]) for member, change in moves * 4])
    assert sum("parent" in todo for todo in find(user)) == 1


def test_no_todo_is_lost_in_a_list_that_is_being_deleted(user, other):
    share(user, "Home", other)
    adds = [partial(add, other, f"Todo {n}", list="Home") for n in range(8)]
    race([*adds[:4], partial(user.call, "delete_list", list="Home"), *adds[4:]])
    assert len(titles(other)) + len(titles(user, status="trashed")) == 8 and titles(user) == []


@pytest.mark.parametrize("home", ["Inbox", "New"])
@pytest.mark.parametrize("how", ["setting it", "an undo"])
def test_a_repeat_that_is_added_while_the_zone_changes_follows_it(new_user, monkeypatch, home, how):
    user, save = new_user("Asia/Tokyo"), Drafts.save
    moved = user.call("update_settings", timezone="Europe/Berlin")

    async def overtaken(self, *arguments):
        monkeypatch.setattr(Drafts, "save", save)
        await asyncio.to_thread(add, user, "Pills", list=home, due="2027-02-01T08:00", repeat="FREQ=DAILY")
        return await save(self, *arguments)

    monkeypatch.setattr(Drafts, "save", overtaken)
    reply = undo(user, moved) if how == "an undo" else user.call("update_settings", timezone="Asia/Tokyo")
    assert "(1 moved)" in reply.text and [todo["due"] for todo in find(user)] == ["2027-02-01T08:00"]
