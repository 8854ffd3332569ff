"""Properties over random calls. DUEBOOK_EXAMPLES=500 looks harder."""

import os
from collections import Counter

import psycopg
import pytest
from hypothesis import Phase, given, note, settings
from hypothesis import strategies as st

from tests.support.calls import add, attempt, find, pages, share
from tests.tools.writes import VALUES, odd_value, random_write

# Shrinking a seed finds nothing simpler, so a failure prints its calls instead.
examples = settings(max_examples=int(os.environ.get("DUEBOOK_EXAMPLES", "5")), phases=[Phase.generate])
chances = st.randoms(use_true_random=True)

STATE = """
    with members as (select * from duebook.members where user_id = any (%(users)s::uuid[]))
    select json_build_object(
      'profiles', (
        select json_object_agg(user_id, to_jsonb(p) - 'named_at') from duebook.profiles p
        where user_id = any (%(users)s::uuid[])),
      'lists', (
        select json_object_agg(id, to_jsonb(l) - 'revision') from duebook.lists l
        where id in (select list_id from members)),
      'members', (select json_agg(members) from members),
      'personal', (
        select json_agg(p order by list_id, key) from duebook.personal_settings p
        where list_id in (select list_id from members)),
      'spent', (
        select coalesce(json_object_agg(todo_id, spent), '{}') from (
          select todo_id, sum(c.minutes) as spent from duebook.comments c join duebook.todos t on t.id = todo_id
          where list_id in (select list_id from members) group by 1) sums),
      'todos', (
        select coalesce(json_object_agg(
          id, to_jsonb(t) - '{revision,changed_at,trashed_position,charged_to}'::text[] order by position), '{}')
        from duebook.todos t where list_id in (select list_id from members)))
"""


@pytest.fixture(scope="module")
def state_of(stack):
    with psycopg.connect(stack.superuser_url, autocommit=True) as database:
        yield lambda users: database.execute(STATE, {"users": [user.id for user in users]}).fetchone()[0]


def write(user, tool, arguments):
    """The id of the change, if there is one. It may be refused, but only for a reason that the model can mend."""
    result = attempt(user, tool, **arguments)
    text = result["content"][0]["text"]
    note(f"{user.email[5:9]} {tool} {arguments}\n    {text}")
    assert not any(fault in text for fault in ("unavailable", "went wrong", "cannot be used", "have the right"))
    return result.get("structuredContent", {}).get("change")


def check_invariants(state):
    todos, lists = state["todos"], state["lists"]
    live = [member for member in state["members"] if not lists[member["list_id"]]["deleted_at"]]
    assert len({(member["user_id"], member["name_key"]) for member in live}) == len(live)
    assert all(member["name"] == lists[member["list_id"]]["name"] for member in live if member["role"] == "owner")
    memberships = {(member["user_id"], member["list_id"]) for member in state["members"]}
    open_todos = [todo for todo in todos.values() if todo["open_until"] == "infinity"]
    assert Counter(todo["list_id"] for todo in open_todos) == +Counter(
        {key: each["open_count"] for key, each in lists.items()}
    )
    assert not any(todo["parent_id"] and todos[todo["parent_id"]]["completed_at"] for todo in open_todos)
    for todo in todos.values():
        assert all(todos[each]["list_id"] == todo["list_id"] for each in todo["blocked_by"] if each in todos)
        assert todo["trashed_at"] or not lists[todo["list_id"]]["deleted_at"]
        assert (
            not todo["assignee_id"]
            or todo["open_until"] != "infinity"
            or (todo["assignee_id"], todo["list_id"]) in memberships
        )
        assert not (todo["due_on"] and todo["due_at"]) and bool(todo["repeat"]) == bool(todo["series"])
        assert bool(todo["completed_at"]) == bool(todo["completed_by"]) and todo["spent"] == state["spent"].get(
            todo["id"]
        )
        assert todo["trashed_at"] or todo["section"] in (None, *lists[todo["list_id"]]["sections"])
        assert todo["search"].startswith(todo["title"] + "\n")
        below, depth = todo, 0
        while below["parent_id"]:
            parent, depth = todos[below["parent_id"]], depth + 1
            assert depth <= 5 and parent["list_id"] == below["list_id"]
            assert below["trashed_at"] or not parent["trashed_at"]
            below = parent


def outside_the_trash(state):
    return (
        state["profiles"],
        state["personal"],
        {
            (each["user_id"], each["list_id"], each["muted"], each["folder"])
            for each in state["members"]
            if not state["lists"][each["list_id"]]["deleted_at"]
        },
        {key: each for key, each in state["lists"].items() if not each["deleted_at"]},
        {key: todo for key, todo in state["todos"].items() if not todo["trashed_at"]},
    )


@pytest.mark.parametrize("people", [1, 2])
@examples
@given(chance=chances)
def test_any_writes_undone_in_reverse_pass_back_through_every_state(new_user, state_of, people, chance):
    users = [new_user(timezone=chance.choice([None, "America/New_York"]), name=f"P{n}") for n in range(people)]
    for guest in users[1:]:
        share(users[0], "Home", guest)
        share(guest, "Work", users[0])
    state, made = state_of(users), {}
    for _ in range(30):
        user = chance.choice(users)
        change = write(user, *random_write(chance, list(state["todos"].values()), list(made)))
        before, state = state, state_of(users)
        check_invariants(state)
        if change:
            made[change] = user, before
        else:
            assert state == before

    for change, (user, before) in reversed(made.items()):
        assert write(user, "undo", {"change": change})
        state = state_of(users)
        check_invariants(state)
        assert outside_the_trash(state) == outside_the_trash(before)
        assert before["todos"].keys() <= state["todos"].keys()


@examples
@given(chance=chances)
def test_odd_arguments_get_an_answer_or_a_plain_refusal(new_user, chance):
    user = new_user(timezone=chance.choice(["Pacific/Kiritimati", "Etc/GMT+12", "Europe/Amsterdam"]))
    todo = add(user, "milk", due="todayT18:00", repeat="FREQ=DAILY", subtasks=["bins"])
    for tool in user.rpc("tools/list")["tools"] * 3:
        write(user, tool["name"], odd_value(chance, tool["inputSchema"], todo))
    assert user.call("get_agenda", days=366, review=True).data["lists"] and user.call("list_changes").data["changes"]


@pytest.mark.parametrize("sort", ["due", "plan", "newest"])
@examples
@given(chance=chances, status=st.sampled_from([None, "open", "all"]))
def test_paging_gives_each_todo_once_while_todos_are_added_and_completed(new_user, sort, chance, status):
    user = new_user(timezone=chance.choice(["UTC", "America/New_York", "Pacific/Chatham"]))

    def add_some(count):
        fields = ("due", "priority", "repeat", "list", "section")
        todos = [{name: chance.choice([None, None, *VALUES[name]]) for name in fields} for _ in range(count)]
        return user.call("add_todos", todos=[{"title": str(chance.random()), **todo} for todo in todos]).tasks

    ids = [todo["id"] for todo in add_some(20)]
    for todo in chance.sample(ids, 8):
        attempt(user, "update_todos", changes=[{"id": todo, chance.choice(["parent", "after"]): chance.choice(ids)}])
    user.call("update_todos", changes=[{"id": todo, "status": "completed"} for todo in chance.sample(ids, 4)])
    expected, seen = [todo["id"] for todo in find(user, status=status, sort=sort)], []
    for page in pages(user, status=status, sort=sort, limit=chance.randint(3, 7)):
        seen += [todo["id"] for todo in page.tasks]
        add_some(1)
        done = {todo["id"] for todo in user.call("complete_todo", id=chance.choice(ids)).tasks if todo["completed"]}
        expected = [todo for todo in expected if status != "open" or todo in seen or todo not in done]
    assert len(seen) == len(set(seen))
    assert [todo for todo in seen if todo in expected] == expected


@examples
@given(chance=chances)
def test_the_first_page_from_the_indexes_is_the_one_that_sorting_everything_gives(new_user, chance):
    user = new_user(timezone=chance.choice(["UTC", "America/New_York", "Pacific/Chatham"]))
    fields, dues = ("priority", "list"), [None, *VALUES["due"], "todayT00:00", "+1dT00:00"]
    todos = [
        {"due": chance.choice(dues), **{name: chance.choice([None, *VALUES[name]]) for name in fields}}
        for _ in range(40)
    ]
    added = user.call("add_todos", todos=[{"title": "Alike", **todo} for todo in todos]).tasks
    for todo in chance.sample(added, 5):
        user.call("complete_todo", id=todo["id"])
    for limit in (1, 7, 38, 50):
        assert user.call("list_todos", limit=limit).tasks == user.call("list_todos", query="alike", limit=limit).tasks
    assert user.call("list_todos", limit=1).data["total"] == 40


@examples
@given(chance=chances)
def test_the_filter_and_the_reply_agree_on_what_is_overdue(new_user, chance):
    user = new_user(timezone=chance.choice(["UTC", "Pacific/Kiritimati", "Etc/GMT+12"]))
    days = [None, None, "-1d", "today", "+1d"]
    choices = {"due": [*days, "todayT00:00", "todayT23:59"], "deadline": days, "start": [*days, "someday"]}
    todos = [{"title": f"n{n}", **{name: chance.choice(values) for name, values in choices.items()}} for n in range(30)]
    user.call("add_todos", todos=[todo | {"parent": f"n{n - 10}" if n >= 10 else None} for n, todo in enumerate(todos)])
    in_text = {line[:10] for line in user.call("list_todos").text.splitlines() if " overdue" in line}
    assert {todo["id"] for todo in find(user, overdue=True)} == in_text
