"""Growth counts against whoever caused it, a full account can be tidied, and the counters equal a recount."""

import random

import pytest

from duebook.db.database import Database
from duebook.domain import limits
from duebook.domain.caller import AssistantCaller
from duebook.services.delete_account import delete_account
from tests.db.helpers import age_rows, miscounted_usage, rows_with, with_database
from tests.support.calls import add, add_many, attempt, complete, edit, find, get, share, summaries, titles, undo

LONG = "".join(f"{number * 7919 % 100003:x} " for number in range(4000))[:19_000]


@pytest.fixture(scope="module")
def stack(run_stack):
    """Its own, as ageing and purging reach every user."""
    with run_stack(duebook_rate_limit="1000000/minute") as running:
        yield running


@pytest.fixture(autouse=True)
def small_accounts(monkeypatch):
    monkeypatch.setattr(limits, "TODOS_PER_USER", 1000)
    monkeypatch.setattr(limits, "BYTES_PER_USER", 1_000_000)


@pytest.fixture
def ann(stack):
    return stack.new_user("UTC", "Ann")


@pytest.fixture
def ben(stack, ann):
    share(ann, "Home", ben := stack.new_user("UTC", "Ben"))
    return ben


def list_id(user, name):
    return user.sql("select id from duebook.my_lists where name = %s", [name])[0][0]


def used_bytes(user):
    return user.sql("select sum(bytes) from duebook.usage")[0][0]


def test_an_editor_who_enlarges_and_ticks_anothers_todos_reaches_his_own_limit(ann, ben):
    add_many(ann, [{"title": f"Chore {n}", "list": "Home"} for n in range(200)])
    before, everything = used_bytes(ann), {"where": {"list": "Home", "status": "open"}}
    ben.call("update_todos", changes=[everything | {"notes": LONG[:900], "repeat": "FREQ=DAILY"}])
    ticks = [attempt(ben, "update_todos", changes=[everything | {"status": "completed"}]) for _ in range(4)]
    assert not ticks[0].get("isError") and "1 MB" in ticks[-1]["content"][0]["text"]
    assert used_bytes(ann) < before
    add(ann, "Her own", notes=LONG)
    undo(ann, ann.call("update_todos", changes=[everything | {"clear": ["notes"]}]))


def test_new_occurrences_count_against_whoever_ticks(ann, ben):
    todo = add(ann, "Clean", list="Home", repeat="FREQ=DAILY", subtasks=[f"n{n}" for n in range(199)])
    for _ in range(5):
        todo = complete(ben, todo)["id"]
    assert "1,000 todos" in ben.refused("complete_todo", id=todo)
    assert complete(ann, todo)


def test_a_full_account_can_shrink_and_undo_but_not_grow(ann):
    add_many(ann, [{"title": f"Long {n}", "notes": LONG} for n in range(50)])
    first = find(ann)[0]["id"]
    assert "1 MB" in ann.refused("update_todos", changes=[{"where": {"query": "long"}, "notes": LONG[::-1]}])
    cleared = ann.call("update_todos", changes=[{"where": {"query": "long"}, "notes": LONG[::-2]}])
    assert used_bytes(ann) > limits.BYTES_PER_USER
    assert "1 MB" in ann.refused("add_todo", title="More")
    assert "1 MB" in ann.refused("update_todos", changes=[{"id": first, "comment": "More"}])
    undone = undo(ann, cleared)
    assert get(ann, first)["notes"] == LONG and undone.data["total"] == 50


def test_a_full_account_gets_its_room_back_by_emptying_the_trash(ann):
    add_many(ann, [{"title": f"Long {n}", "notes": LONG} for n in range(50)])
    more = [{"title": f"More {n}", "notes": LONG} for n in range(3)]
    ann.call("update_todos", changes=[{"where": {"query": "long 1"}, "clear": ["notes"]}])
    complete(ann, "Long 2")
    undo(ann, ann.call("delete_todos", where={"list": "Inbox", "status": "all"}))
    ann.call("delete_todos", where={"list": "Inbox", "status": "all"})
    assert "empty" in ann.refused("add_todos", todos=more)
    assert ann.call("empty_trash", list_id=list_id(ann, "Inbox")).data == {"total": 50}
    assert used_bytes(ann) < 1000
    ann.call("add_todos", todos=more)


def test_emptying_the_trash_leaves_no_copy_and_spares_the_rest(stack, ann, ben):
    both = ann.call("add_todos", todos=[{"title": "marked title", "notes": "marked notes"}, {"title": "Kept"}])
    todo, kept = (each["id"] for each in both.tasks)
    edit(ann, todo, title="marked again", notes="marked anew", comment="marked comment", list="Home")
    edit(ben, todo, add_tags=["marked"], comment="marked reply")
    add(ben, "marked subtask", parent=todo)
    deletion = ben.call("delete_todos", ids=[todo])
    ann.call("delete_todos", ids=[add(ann, "In another trash")])

    home = list_id(ann, "Home")
    assert "owner" in ben.refused("empty_trash", list_id=home)
    stack.new_user().refused("empty_trash", list_id=home)
    assert ann.call("empty_trash", list_id=home).data == {"total": 2}
    assert rows_with(stack, "marked") == [] and "marked" not in str(summaries(ann))
    assert titles(ann, status="trashed") == ["In another trash"]
    assert "not found" in ben.refused("undo", change=deletion.data["change"])
    assert [each["id"] for each in undo(ann, both).tasks] == [kept]
    assert ann.call("empty_trash", list_id=home).data == {"total": 0}


def test_undo_does_not_link_a_todo_to_one_that_is_deleted_for_good(ann):
    parent, blocker = add(ann, "Parent"), add(ann, "Blocker")
    todo = add(ann, "Step", parent=parent, blocked_by=[blocker])
    freed = edit(ann, todo, clear=["parent", "blocked_by"])
    ann.call("delete_todos", ids=[parent, blocker])
    ann.call("empty_trash", list_id=list_id(ann, "Inbox"))
    undo(ann, freed)
    assert not {"parent", "blocked_by"} & get(ann, todo).keys()


@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in (1, 2))])
def test_the_counters_equal_a_recount_after_any_steps(stack, clock, ann, ben, seed):
    dice, home = random.Random(seed), list_id(ann, "Home")

    def change(user, **fields):
        todos = find(user, status=dice.choice(["all", "all", "trashed"])) or [{"id": "none"}]
        return "update_todos", {"changes": [{"id": dice.choice(todos)["id"], **fields}]}

    def place():
        return dice.choice(["Home", "Home", "Inbox", "Other"])

    steps = [
        lambda _: ("add_todo", {"title": f"T{dice.random()}", "list": place(), "subtasks": ["Step"]}),
        lambda _: ("add_todo", {"title": f"R{dice.random()}", "list": place(), "repeat": "FREQ=DAILY"}),
        lambda _: ("import_todos", {"text": f"- [ ] I{dice.random()}", "list": place()}),
        lambda user: change(user, notes=LONG[: dice.randint(1, 5000)]),
        lambda user: change(user, comment="Seen"),
        lambda user: change(user, list=place()),
        lambda user: change(user, status=dice.choice(["open", "completed"])),
        lambda user: ("delete_todos", {"ids": [change(user)[1]["changes"][0]["id"]]}),
        lambda _: ("undo", {}),
        lambda _: ("delete_list", {"list": "Other"}),
        lambda _: ("empty_trash", {"list_id": home}),
    ]
    for _ in range(50):
        tool, arguments = dice.choice(steps)(user := dice.choice([ann, ben]))
        attempt(user, tool, **arguments)
        assert miscounted_usage(stack.superuser_url) == [], (tool, arguments)
    assert used_bytes(ann) and used_bytes(ben)

    gone = dice.choice([ann, ben])
    endings = [
        lambda: attempt(ben, "set_member", list="Home", member="me", role="none") if seed else None,
        lambda: with_database(
            stack, clock, lambda db: delete_account(db.repository(AssistantCaller(gone.id, gone.session_id)))
        ),
        lambda: age_rows(stack, clock, days=31) or with_database(stack, clock, Database.purge),
    ]
    for ending in endings:
        ending()
        assert miscounted_usage(stack.superuser_url) == []
    assert rows_with(stack, gone.id) == []
