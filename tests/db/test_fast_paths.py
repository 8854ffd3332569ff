"""The functions that read less give what looking at everything would."""

import random
from datetime import datetime, timedelta

import psycopg
import pytest
from msgspec import to_builtins
from psycopg.types.json import Jsonb

from duebook.db.filters import sql_filter
from duebook.domain.requests import Filter
from duebook.services.agenda import agenda_filter
from tests.db.helpers import request_of
from tests.support.clock import START

NOW = datetime.fromisoformat(START)
TODOS = 1200
SAME_PAGE = """
    select to_json({fast_path}), to_json(duebook.page_by_due(%(filter)s, scope, null, %(size)s, %(now)s))
    from duebook.scope_for(%(filter)s, %(now)s) scope
"""


def random_todo(dice, number):
    def day():
        return str(NOW.date() + timedelta(dice.randint(-6, 12)))

    todo = {"title": f"Todo {number}", "list": dice.choice(["Inbox", "Work", "Home"])}
    chances = {
        "due": (0.8, lambda: day() + dice.choice(["", "", "T00:00", "T06:30", "T23:59"])),
        "priority": (0.5, lambda: dice.choice(["high", "medium", "low"])),
        "deadline": (0.04, day),
        "start": (0.04, lambda: dice.choice([day(), "someday"])),
        "subtasks": (0.02, lambda: [f"Step of {number}"]),
    }
    return todo | {name: make() for name, (odds, make) in chances.items() if dice.random() < odds}


@pytest.fixture(scope="module", params=["Pacific/Auckland", "America/Los_Angeles"])
def user(request, new_user):
    dice, user = random.Random(request.param), new_user(request.param)
    for first in range(0, TODOS, 200):
        user.call("add_todos", todos=[random_todo(dice, first + number) for number in range(200)])
    ids = [task["id"] for task in user.call("list_todos", list="Work", limit=30).tasks]
    user.call("update_todos", changes=[{"id": id, "blocked_by": ids[-1:]} for id in ids[:5]])
    user.call("update_todos", changes=[{"id": id, "status": "completed"} for id in ids[5:10]])
    user.call("claim_todo", agent="worker")
    return user


@pytest.fixture
def both_pages(stack, user):
    def read(fast_path, given, size, now):
        wanted = Jsonb(to_builtins(sql_filter(given, "current", now, user.id)))
        with psycopg.connect(stack.server_url) as connection:
            connection.execute("select duebook.become_user(%s)", [request_of(user.id, user.session_id, now)])
            query = SAME_PAGE.format(fast_path=fast_path)
            return connection.execute(query, {"filter": wanted, "size": size, "now": now}).fetchone()

    return read


@pytest.mark.parametrize("hours", [0, 11, 75])
@pytest.mark.parametrize(
    "given",
    [Filter(ready=True), Filter(ready=True, list="Work"), Filter(overdue=True), agenda_filter(1), agenda_filter(7)],
    ids=["ready", "ready in a list", "overdue", "today", "a week"],
)
def test_a_first_page_by_ids(both_pages, given, hours):
    fast_path = "duebook.first_page_by_ids(%(filter)s, scope, %(size)s, %(now)s)"
    for size in (1, 51, 700):
        quick, thorough = both_pages(fast_path, given, size, NOW + timedelta(hours=hours))
        assert thorough["total"] > 100
        # It may decline a page that is longer than the run of matches at the top.
        assert quick == thorough or (quick is None and size == 700)


@pytest.mark.parametrize("size", [1, 21, 200, 900, 2 * TODOS])
def test_a_first_page_by_due(user, both_pages, size):
    user.call("complete_todo", id=user.call("add_todo", title=f"Done today {size}").tasks[0]["id"])
    quick, thorough = both_pages("duebook.first_page_by_due(scope, %(size)s)", Filter(), size, NOW)
    assert quick == thorough and thorough["last_completion"]


def test_a_tool_takes_the_fast_path_only_where_it_fits(user):
    for conditions in ({"ready": True}, {"overdue": True}, {"ready": True, "priority": "high"}):
        quick = user.call("list_todos", **conditions).data
        thorough = user.call("list_todos", **conditions, without_tags=["no such tag"]).data
        assert (quick["tasks"], quick["total"]) == (thorough["tasks"], thorough["total"])


def test_the_history_of_more_lists_than_a_page_has_changes(new_user):
    user, dice = new_user("UTC"), random.Random(1)
    made = [user.call("add_todos", todos=[{"title": "First", "list": f"List {n}"} for n in range(70)]).data["change"]]
    for number in range(80):
        todos = [{"title": f"Todo {number}", "list": f"List {n}"} for n in dice.sample(range(70), dice.randint(1, 2))]
        made.append(user.call("add_todos", todos=todos).data["change"])
    first = user.call("list_changes").data
    second = user.call("list_changes", cursor=first["next_cursor"]).data
    assert [each["change"] for each in first["changes"] + second["changes"]][: len(made)] == made[::-1]


def test_the_keys_of_changes_are_only_for_members(new_user):
    owner, stranger = new_user("UTC"), new_user()
    owner.call("add_todo", title="Secret")
    lists = [list_id for (list_id,) in owner.sql("select id from duebook.lists")]
    keys = """
        select (duebook.newest_changes(%s, '-infinity', 'infinity', 0, null, 9)).list_ids
        from set_config('duebook.now', %s, true)"""
    assert set(owner.sql(keys, [lists, NOW.isoformat()])[0][0]) == set(lists)
    assert stranger.sql(keys, [lists, NOW.isoformat()]) == [(None,)]
