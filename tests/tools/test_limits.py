"""Each limit admits its own value, and refuses one more by name. No reply floods the context."""

import json
import random
import string

import psycopg
import pytest

from harness.tokens import count_tokens
from tests.support.calls import add, add_many, edit, edit_refused, invite, pages, titles


def numbered(count):
    return [f"n{number}" for number in range(count)]


def copy_todo(stack, todo_id, copies):
    """Straight into the table, as adding so many through the tools would take minutes."""
    with psycopg.connect(stack.superuser_url) as database:
        database.execute(
            """insert into duebook.todos (id, list_id, position, search, title, tags, tag_keys,
                 repeat_from_completion, due_shift, start_shift, added_by, added_at)
               select id || n, list_id, nextval('duebook.positions'), search, title, tags, tag_keys,
                 false, 0, 0, added_by, added_at
               from duebook.todos, generate_series(1, %s) n where id = %s""",
            [copies, todo_id],
        )


@pytest.mark.parametrize(
    ("tool", "limit", "arguments"),
    [
        ("add_todo", 500, lambda n: {"title": "🎉" * n}),
        ("add_todo", 20_000, lambda n: {"title": "A", "notes": "é" * n}),
        ("add_todo", 50, lambda n: {"title": "A", "tags": numbered(n)}),
        ("add_todo", 100, lambda n: {"title": "A", "tags": ["x" * n]}),
        ("add_todo", 100, lambda n: {"title": "A", "list": "x" * n}),
        ("add_todo", 200, lambda n: {"title": "A", "subtasks": numbered(n)}),
        ("add_todos", 200, lambda n: {"todos": [{"title": "A"}] * n}),
        ("update_todos", 200, lambda n: {"changes": [{"where": {"query": "a"}, "due": "today"}] * n}),
        ("list_todos", 200, lambda n: {"limit": n}),
        ("list_todos", 200, lambda n: {"ids": numbered(n)}),
        ("update_settings", 100, lambda n: {"display_name": "x" * n}),
    ],
)
def test_limits_on_arguments(user, tool, limit, arguments):
    assert f"{limit:,}" in user.refused(tool, **arguments(limit + 1))
    user.call(tool, **arguments(limit))


def test_notes_and_tags_cannot_grow_past_their_limits(user):
    todo = add(user, "Full", notes="x" * 19_998, tags=numbered(49))
    edit(user, todo, append_notes="y", add_tags=["last"])
    assert "20,000" in edit_refused(user, todo, append_notes="z")
    assert "50" in edit_refused(user, todo, add_tags=["one more"])


@pytest.mark.slow
def test_todos_under_one_where(stack, user):
    todo = add(user, "Many")
    copy_todo(stack, todo, 5000)
    assert "5,000" in user.refused("delete_todos", where={"query": "many"})
    assert "5,000" in user.refused("update_todos", changes=[{"where": {"query": "many"}, "due": "today"}])
    user.call("delete_todos", ids=[todo])
    assert user.call("update_todos", changes=[{"where": {"query": "many"}, "due": "today"}]).data["total"] == 5000
    assert user.call("undo").data["total"] == 5000
    assert user.call("list_todos", undated=True).data["total"] == 5000


@pytest.mark.slow
def test_lists_per_user(user, other):
    add_many(user, [{"title": "A", "list": name} for name in numbered(998)])
    other.call("save_list", list="Shared")
    link = invite(other, "Shared")
    user.call("join_list", link=link)
    assert "1,000" in user.refused("add_todo", title="A", list="One more")
    assert "1,000" in user.refused("save_list", list="One more")
    assert user.call("join_list", link=link).data["list"] == "Shared"
    other.call("save_list", list="Another")
    link = invite(other, "Another")
    assert "1,000" in user.refused("join_list", link=link)
    user.call("delete_list", list="n0")
    user.call("join_list", link=link)


@pytest.mark.slow
def test_todos_per_user(run_stack):
    with run_stack() as stack:
        user = stack.new_user()
        todo = add(user, "Many", repeat="FREQ=DAILY")
        copy_todo(stack, todo, 200_000 - 301)
        assert user.call("add_todos", todos=[{"title": "Last", "subtasks": numbered(149)}] * 2).data["total"] == 300
        assert "200,000" in user.refused("add_todo", title="One more")
        assert "200,000" in user.refused("complete_todo", id=todo)
        user.call("delete_todos", where={"query": "last"})
        add(user, "One more")


@pytest.mark.parametrize(
    "alphabet",
    [string.ascii_lowercase + " ", string.ascii_letters + string.digits, string.punctuation, "搬家準備齉爨𠜎🦩"],
    ids=["words", "letters", "punctuation", "rare"],
)
@pytest.mark.slow
def test_no_reply_of_several_todos_exceeds_20000_tokens(user, alphabet):
    chance = random.Random(0)

    def noise(length):
        return "x" + "".join(chance.choices(alphabet, k=length - 1))

    todos = [
        {"title": noise(500), "notes": noise(2000), "list": noise(100), "tags": [noise(100) for _ in range(n % 3 * 8)]}
        | ({"due": "today", "repeat": "FREQ=DAILY"} if n % 2 else {})
        for n in range(45)
    ]
    added = user.call("add_todos", todos=todos)
    listed = list(pages(user, limit=200))
    ids = [todo["id"] for page in listed for todo in page.tasks]
    assert len(ids) == len(set(ids)) == added.data["total"] == 45
    replies = [added, *listed, user.call("list_todos", ids=ids), user.call("show_todos")]
    replies.append(user.call("update_todos", changes=[{"id": todo, "status": "completed"} for todo in ids[::2]]))
    replies += [user.call("get_agenda", review=True, days=366), user.call("list_changes"), user.call("undo")]
    texts = [reply.text + json.dumps(reply.data, ensure_ascii=False, separators=(",", ":")) for reply in replies]
    assert {text[:30]: size for text, size in zip(texts, count_tokens(texts), strict=True) if size > 20_000} == {}


def test_long_notes_do_not_flood_a_reply(user):
    add_many(user, [{"title": f"Todo {n}", "notes": "Some long notes. " * 300} for n in range(300)])
    page = user.call("list_todos", limit=200)
    assert all(todo["more_notes"] and len(todo["notes"]) == 200 for todo in page.tasks)
    assert count_tokens([page.text + json.dumps(page.data)])[0] <= 20_000
    assert len(set(titles(user))) == page.data["total"] == 300
