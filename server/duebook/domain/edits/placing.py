"""Where a todo stands: its list, its parent and its place in the list's own order."""

from collections.abc import Iterable, Sequence
from decimal import ROUND_HALF_EVEN, Context, Decimal

from duebook.domain.edits.draft import Draft
from duebook.domain.errors import Refused
from duebook.domain.todo import Todo

# Postgres's own limit on the digits of a number. A place gains one for about every three moves into the same gap.
_EXACT = Context(prec=16_000, rounding=ROUND_HALF_EVEN)
# All that one change puts last, a step apart, stays before the next position that the database gives.
_STEP = Decimal("0.000001")


def move(draft: Draft, todo: Todo, list_id: str) -> None:
    """Subtasks come along, except those that the same call has already sent elsewhere, and those in the trash."""
    if todo.list_id == list_id:
        return
    for subtask in draft.subtasks(todo):
        if subtask.list_id == todo.list_id and not subtask.trashed_at:
            move(draft, subtask, list_id)
    todo.list_id = list_id


def put_under(draft: Draft, todo: Todo, parent: Todo) -> None:
    if todo.parent_id != parent.id:
        if parent.trashed_at:
            raise Refused.of("in_trash", todo=parent)
        if parent.completed_at and not todo.completed_at:
            raise Refused.of("parent_completed", todo=parent)
        draft.set_parent(todo, parent.id)
        draft.check_nesting(todo)
    move(draft, todo, parent.list_id)


def put_after(draft: Draft, todos: Sequence[Todo], anchor: Todo | None) -> None:
    """These todos of one list, in this order, next after `anchor`, or first. No other stored todo's rank changes."""
    list_id, placed = todos[0].list_id, {todo.id for todo in todos}
    others = [each for each in draft.todos.values() if each.list_id == list_id and each.id not in placed]
    ranks = _ranks_around(draft, list_id, others)
    # Todos that this change adds have no position yet, so they get ranks that are as late.
    latest = max([draft.extras.order.end if draft.extras.order else Decimal(0), *ranks])
    for each in others:
        if each.order is None:
            each.rank = latest = latest + _STEP
            ranks.append(latest)
    if anchor is None:
        high = min([*ranks, latest])
        low = high - len(todos) - 1
    else:
        assert anchor.order is not None
        low = anchor.order
        high = min((rank for rank in ranks if rank > low), default=latest + (len(todos) + 1) * _STEP)
    for todo, rank in zip(todos, _spread(low, high, len(todos)), strict=True):
        todo.rank = rank


def is_next_after(draft: Draft, todo: Todo, anchor: Todo | None, aside: Iterable[Todo]) -> bool:
    """Whether a stored todo lies next after `anchor`, or first, but for those `aside`."""
    stored = (each for each in draft.stored_todos.values() if each.list_id == todo.list_id)
    ranks = set(_ranks_around(draft, todo.list_id, stored)) - {each.order for each in aside}
    low, own = anchor.order if anchor else Decimal("-Infinity"), todo.order
    return low is not None and own is not None and low < own and not any(low < rank < own for rank in ranks)


def _ranks_around(draft: Draft, list_id: str, todos: Iterable[Todo]) -> list[Decimal]:
    """Those of these todos, the list's first, and the one that follows each todo of the draft."""
    draft.need("order", list_id)
    following = (rank for home, rank in draft.extras.order.ranks if home == list_id) if draft.extras.order else ()
    return [*following, *(order for each in todos if (order := each.order) is not None)]


def _spread(low: Decimal, high: Decimal, count: int) -> list[Decimal]:
    """So many rising numbers between the two. Halving keeps them short."""
    if not count:
        return []
    middle = between(low, high)
    return [*_spread(low, middle, count // 2), middle, *_spread(middle, high, (count - 1) // 2)]


def in_manual_order(draft: Draft, todos: Iterable[Todo]) -> list[Todo]:
    """Stored todos, each parent before its subtasks."""

    def place(todo: Todo) -> tuple[str, int, list[Decimal]]:
        line = [*reversed(draft.ancestors(todo)), todo]
        sections = (None, *draft.workspace.lists[todo.list_id].sections)
        return (
            todo.list_id,
            sections.index(todo.section) if todo.section in sections else 0,
            [each.order or Decimal(0) for each in line],
        )

    return sorted(todos, key=place)


def between(low: Decimal, high: Decimal) -> Decimal:
    """The number nearest their middle that has the fewest digits."""
    middle = _EXACT.divide(_EXACT.add(low, high), 2)
    digits = max(0, -_EXACT.subtract(high, low).adjusted() - 1)
    if digits > _EXACT.prec - 100:
        raise Refused.of("crowded_place")
    while not low < (rounded := _EXACT.quantize(middle, Decimal(1).scaleb(-digits))) < high:
        digits += 1
    return rounded
