"""Random changes by two members, with no database. Each seed is one story; DUEBOOK_EXAMPLES=20000 looks harder."""

import os
import random
import re
from collections import Counter
from contextlib import suppress
from decimal import Decimal
from graphlib import TopologicalSorter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from duebook.domain.dates import parse_due
from duebook.domain.edits.adding import add_todo
from duebook.domain.edits.day_order import put_first
from duebook.domain.edits.editing import apply_edit
from duebook.domain.edits.lists import apply_list_edit
from duebook.domain.edits.occurrences import hash_in
from duebook.domain.edits.placing import between
from duebook.domain.errors import Refused
from duebook.domain.history import notes_edits
from duebook.domain.requests import ById, Edit, Filter, ListEdit, NewTodo
from duebook.domain.saved_filters import delete_filter, save_filter
from tests.domain.household import ANA, BEN, Household

STORIES = int(os.environ.get("DUEBOOK_EXAMPLES", "300"))
GROUPS = 3
LONG_NOTES = "A long note. " * 20
NEEDS_A_LIST = "It takes a change of a list, which its owner can make"
REPEATS = ["FREQ=DAILY", "FREQ=WEEKLY;COUNT=3"]
STATUSES = ["completed"] * 4 + ["open"] * 3 + ["skipped", "cancelled", "trashed", "trashed", "restored", "restored"]

stories = pytest.mark.parametrize(
    "group", [0, *(pytest.param(group, marks=pytest.mark.slow) for group in range(1, GROUPS))]
)


def each_story(group, tell):
    for seed in range(group, STORIES, GROUPS):
        log = []
        try:
            tell(Household(), random.Random(seed), log)
        except Exception as error:
            error.add_note("\n".join([f"seed {seed}", *map(str, log)]))
            raise


def short(request):
    return {name: value for name in request.__struct_fields__ if (value := getattr(request, name))}


def random_add(chance, home, user):
    open_ids = [todo.id for todo in home.visible(user) if todo.is_open]
    place = chance.choice([{"list": ById("home")}] * 3 + [{}, {"list": "Other"}])
    if open_ids and chance.random() < 0.4:
        place = {chance.choice(["parent", "parent", "after", "copy_of"]): chance.choice(open_ids)}
    repeat = chance.choice([None, *REPEATS])
    return NewTodo(
        title=f"t{len(home.todos)}",
        repeat=repeat,
        rotate=("me", "Ben") if repeat and chance.random() < 0.2 else (),
        section=chance.choice([None, None, "One", "Two"]),
        subtasks=("a", "b")[: chance.choice([0, 0, 1, 2])],
        **place,
    )


def random_edit(chance, home, user):
    todos = home.visible(user)
    other, status = chance.choice(todos).id, chance.choice(STATUSES)
    fitting = {"open": lambda todo: not todo.is_open, "restored": lambda todo: todo.trashed_at}
    if chance.random() < 0.55:
        return Edit(
            id=chance.choice(list(filter(fitting.get(status, lambda todo: todo.is_open), todos)) or todos).id,
            status=status,
        )
    fields = [
        *({name: other} for name in ("parent", "after")),
        *({"list": ById(list_id)} for list_id in ("home", user)),
        *({"timer": action} for action in ("start", "start", "stop")),
        {"spent": chance.choice([30, 30, -30])},
        *({"clear": (name,)} for name in ("parent", "section", "blocked_by", "repeat")),
        *(
            {"assignee": "Ben"},
            {"blocked_by": (other,)},
            {"blocked_by": (other,)},
            {"comment": "Seen"},
            {"after": "top"},
        ),
        *(
            {"section": chance.choice(["One", "two", "Three"])},
            {"title": f"r{chance.random():.3}"},
            {"start": "someday"},
        ),
        *(
            {"notes": LONG_NOTES},
            {"append_notes": "More"},
            {"due": parse_due("+2dT09:00"), "series": chance.random() < 0.5},
        ),
    ]
    return Edit(id=chance.choice([todo for todo in todos if not todo.trashed_at] or todos).id, **chance.choice(fields))


def random_other(chance, home, user):
    """A change of a list's own fields, or of what is personal."""
    todo_id, name = chance.choice(home.visible(user)).id, chance.choice("AB")
    of_list = chance.choice([{"append_notes": "More"}, {"notes": LONG_NOTES}, {"sections": ("Two", "Four")}])
    return chance.choice(
        [
            lambda draft: put_first(draft, [draft.todos[todo_id]]),
            lambda draft: save_filter(draft, name, Filter(list="Home", parent=todo_id)),
            lambda draft: delete_filter(draft, name),
            lambda draft: apply_list_edit(draft, draft.workspace.require_list("Home"), ListEdit(**of_list)),
        ]
    )


def random_step(chance, home, log, *, may_leave):
    """The author and the change, if the step made one."""
    user, dice = chance.choice([ANA, BEN]), chance.random()
    with suppress(Refused):
        if dice < 0.2 or not home.visible(user):
            log.append((user, "add", short(item := random_add(chance, home, user))))
            change = home.write(user, lambda draft: log.append(add_todo(draft, item).id), "add")
        elif dice < 0.4 and home.history(user):
            log.append((user, "undo", target := chance.choice(home.history(user)[-10:]).id))
            change = home.undo(user, target)
        elif dice < 0.42 and may_leave and BEN in home.roles["home"]:
            log.append("Ben leaves")
            change = home.leave()
        elif dice > 0.9:
            log.append((user, "a list, the day order or a filter"))
            change = home.write(user, random_other(chance, home, user))
        else:
            log.append((user, short(edit := random_edit(chance, home, user))))
            change = home.write(
                user, lambda draft: log.append(getattr(apply_edit(draft, draft.todos[edit.id], edit), "id", ""))
            )
        log.append(f"  -> {change}")
        return user, change
    return user, None


def check_invariants(home):
    todos, waits = home.todos, TopologicalSorter()
    for todo in todos.values():
        assert todo.trashed_at or not home.lists[todo.list_id].deleted_at
        assert todo.assignee_id in (None, *home.roles[todo.list_id])
        assert todo.comment_count == sum(
            each.todo_id == todo.id and not each.minutes for each in home.comments.values()
        )
        assert bool(todo.completed_by) == bool(todo.completed_at)
        assert all(todos[each].list_id == todo.list_id for each in todo.blocked_by if each in todos)
        waits.add(todo.id, *todo.blocked_by)
        if parent := todos.get(todo.parent_id):
            assert (parent.list_id, parent.section) == (todo.list_id, todo.section)
            assert parent.is_open or not todo.is_open, "an open subtask under a closed parent"
            assert todo.trashed_at or not parent.trashed_at
            waits.add(parent.id, todo.id)
        assert parent or not todo.parent_id
    waits.prepare()
    assert all(
        todo.section in (None, *home.lists[todo.list_id].sections) for todo in todos.values() if not todo.trashed_at
    )


def check_series(home, first_of):
    """`first_of` remembers each occurrence's series, as links between them come and go."""
    for todo in home.todos.values():
        if (following := home.todos.get(todo.next_id)) and following.list_id != todo.list_id:
            # Whoever cannot see it there still gets a next occurrence here.
            first_of[following.id] = following.id
        elif following:
            first_of.setdefault(following.id, first_of.get(todo.id, todo.id))
    open_repeats = [todo for todo in home.todos.values() if todo.is_open and todo.repeat]
    # Reopening keeps a successor that was edited, and stays linked to it.
    last_of_chains = [todo for todo in open_repeats if todo.next_id not in home.todos]
    assert max(Counter(first_of.get(todo.id, todo.id) for todo in last_of_chains).values(), default=1) == 1


@stories
def test_the_invariants_hold_under_undo_in_any_order_and_leaving(group):
    def tell(home, chance, log):
        first_of = {}
        for _ in range(40):
            random_step(chance, home, log, may_leave=True)
            check_invariants(home)
            check_series(home, first_of)

    each_story(group, tell)


@stories
def test_undoing_in_reverse_passes_back_through_every_state(group):
    def tell(home, chance, log):
        made = []
        for _ in range(25):
            before = home.state()
            user, change = random_step(chance, home, log, may_leave=False)
            if change:
                made.append((user, change, before))
        for user, change, before in reversed(made):
            log.append(f"back: {change}")
            home.undo(user, change)
            assert home.state() == before

    each_story(group, tell)


@stories
def test_undo_is_never_stuck_on_a_change_that_nobody_can_undo(group):
    def get_past(home, user, change, log, depth=0):
        """Follows each refusal's advice, as the author of the change that it names."""
        for _ in range(40):
            try:
                log.append(("get past", user, change))
                return home.undo(user, change, bare=True)
            except Refused as refusal:
                log.append(refusal)
                if named := re.search(r'Undo change "(\w+)" first', refusal.for_model):
                    author = next(part.author_id for part in home.parts if part.id == named[1])
                    assert depth < 40
                    if get_past(home, author, named[1], log, depth + 1) == NEEDS_A_LIST:
                        return NEEDS_A_LIST
                elif subtask := re.search(r"has a new subtask, .* \((\w+)\)\. Delete", refusal.for_model):
                    edit = Edit(id=subtask[1], status="trashed")
                    home.write(user, lambda draft, edit=edit: apply_edit(draft, draft.todos[edit.id], edit))
                elif refusal.code in ("list_gone", "belongs_in_deleted_list", "undo_name_taken"):
                    return NEEDS_A_LIST
                else:
                    raise
        raise AssertionError("stuck")

    def tell(home, chance, log):
        for _ in range(25):
            random_step(chance, home, log, may_leave=True)
        for user in (ANA, BEN):
            for change in dict.fromkeys(
                part.id for part in reversed(home.history(user)) if part.author_id == user and not part.undoes
            ):
                get_past(home, user, change, log)
                check_invariants(home)

    each_story(group, tell)


@stories
def test_deleting_and_then_restoring_changes_nothing(group):
    def tell(home, chance, log):
        for _ in range(20):
            random_step(chance, home, log, may_leave=True)
        home.personal[ANA].pop("timer", None)  # deleting its todo would stop it
        live = [todo.id for todo in home.visible(ANA) if not todo.trashed_at]
        before, chosen = home.state(), chance.sample(live, min(len(live), 4))
        for status in ("trashed", "restored"):
            for todo_id in chance.sample(chosen, len(chosen)):
                log.append(edit := Edit(id=todo_id, status=status))
                home.write(ANA, lambda draft, edit=edit: apply_edit(draft, draft.todos[edit.id], edit))
        assert home.state() == before

    each_story(group, tell)


@stories
def test_moves_give_the_order_that_a_plain_list_would_and_write_one_row_each(group):
    def tell(home, chance, log):
        expected = []

        def add(draft, after):
            todo = add_todo(draft, NewTodo(title="t", after=after))
            expected.insert(0 if after == "top" else expected.index(after) + 1 if after else len(expected), todo.id)

        for _ in range(15):
            if len(expected) < 3 or chance.random() < 0.3:
                home.write(
                    ANA, lambda draft: [add(draft, chance.choice([None, "top", *expected])) for _ in range(3)], "add"
                )
                continue
            moved, before = expected.pop(chance.randrange(len(expected))), dict(home.todos)
            edit = Edit(id=moved, after=chance.choice(["top", *expected]))
            home.write(ANA, lambda draft, edit=edit: apply_edit(draft, draft.todos[edit.id], edit))
            expected.insert(0 if edit.after == "top" else expected.index(edit.after) + 1, moved)
            assert {key for key, todo in home.todos.items() if todo != before[key]} <= {moved}
        assert sorted(home.todos, key=lambda key: home.todos[key].order) == expected

    each_story(group, tell)


def test_a_thousand_moves_into_one_gap_stay_apart_and_short():
    low, high = Decimal(10**12), Decimal(10**12 + 1)
    for _ in range(1000):
        middle = between(low, high)
        assert low < middle < high
        high = middle
    assert len(str(high)) < 500
    with pytest.raises(Refused, match="neighbours"):
        between(low, Decimal(f"{low}.{'0' * 15_950}1"))


def test_a_digest_from_the_first_release_keeps_its_value():
    home = Household()
    home.write(ANA, lambda draft: add_todo(draft, NewTodo(title="Bins", repeat="FREQ=DAILY")), "add")
    (draft, (todo,)) = home.draft(ANA), home.draft(ANA).todos.values()
    plain = hash_in(draft, todo)
    todo.rank, todo.began_by, todo.streak, todo.claimed_by, todo.position = Decimal(3), BEN, 4, "agent", 99
    assert hash_in(draft, todo) == plain
    todo.comment_count = 1
    assert hash_in(draft, todo) != plain


@given(st.text(max_size=5), st.text(max_size=5), st.text(max_size=5), st.text(max_size=5), st.integers(0, 400))
def test_history_keeps_only_what_differs_in_long_notes(head, old_middle, new_middle, tail, split):
    common = LONG_NOTES * 2
    old, new = (head + common[:split] + middle + common[split:] + tail for middle in (old_middle, new_middle))
    before, after = notes_edits.recorded(old, new)
    assert notes_edits.in_full(new, before, after) == (old, new) and len(before["text"]) <= len(old_middle)
