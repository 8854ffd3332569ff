"""Where a todo stands: its list, its parent, its section and its place in the list's own order."""

from collections import Counter
from collections.abc import Iterable, Sequence
from decimal import ROUND_HALF_EVEN, Context, Decimal

from duebook.domain import limits
from duebook.domain.edits.draft import Draft
from duebook.domain.errors import Refused
from duebook.domain.names import key_meant
from duebook.domain.text import fold_name
from duebook.domain.todo import Section, Todo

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
    todo.list_id, todo.section_rank = list_id, None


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

    def place(todo: Todo) -> tuple[str, bool, Decimal | None, list[Decimal]]:
        line = [*reversed(draft.ancestors(todo)), todo]
        rank = line[0].section_rank
        return todo.list_id, rank is not None, rank, [each.order or Decimal(0) for each in line]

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


def fit_sections(draft: Draft, changed: Iterable[Todo]) -> None:
    """Give todos that came into a section its spelling and rank, and subtasks their parent's section."""
    sections = _Sections(draft, changed := list(changed))
    for todo in changed:
        if not todo.section:
            todo.section_rank = None
        elif not todo.parent_id and _has_entered_section(draft, todo):
            section = sections.named(todo, todo.section)
            todo.section, todo.section_rank = section.name, section.rank
    for todo in changed:
        top = draft.ancestors(todo)[-1] if todo.parent_id else todo
        for each in (todo, *draft.descendants(todo)):
            each.section, each.section_rank = top.section, top.section_rank


def _has_entered_section(draft: Draft, todo: Todo) -> bool:
    if todo.section_rank is None:
        return True
    if stored := draft.stored_todos.get(todo.id):
        return (stored.list_id, stored.section, stored.section_rank) != (todo.list_id, todo.section, todo.section_rank)
    return draft.extras.sections is not None and todo.list_id in draft.extras.list_ids


class _Sections:
    def __init__(self, draft: Draft, changed: list[Todo]) -> None:
        self._draft, self._changed = draft, changed
        self._by_list: dict[str, dict[str, Section]] = {}

    def named(self, todo: Todo, name: str) -> Section:
        if todo.list_id not in self._by_list:
            self._draft.need("sections", todo.list_id)
            stored = (each for each in self._draft.extras.sections or () if each.list_id == todo.list_id)
            self._by_list[todo.list_id] = {fold_name(each.name): each for each in stored}
        known = self._by_list[todo.list_id]
        if key := key_meant(name, known):
            return known[key]
        if len(known) >= (most := limits.SECTIONS):
            raise Refused.of("too_many_sections", most=most, list=self._draft.workspace.lists[todo.list_id])
        known[fold_name(name)] = section = Section(todo.list_id, name, self._new_rank(todo, known))
        return section

    def _new_rank(self, todo: Todo, known: dict[str, Section]) -> Decimal:
        """Last; but a section that comes back by undo, or takes all of another's open todos, keeps its place."""
        ranks = [section.rank for section in known.values()]
        if todo.section_rank is not None and todo.section_rank not in ranks:
            return todo.section_rank
        last = max(ranks, default=Decimal(0))
        stored = self._draft.stored_todos.get(todo.id)
        old = stored and stored.list_id == todo.list_id and known.get(fold_name(stored.section or ""))
        if old and self._leaving()[old.list_id, old.name] >= old.open:
            return between(old.rank, min((rank for rank in ranks if rank > old.rank), default=last + 1))
        return last + 1

    def _leaving(self) -> Counter[tuple[str, str | None]]:
        """How many open todos leave each section."""
        draft = self._draft
        tops = (todo for todo in self._changed if not todo.parent_id and todo.id in draft.stored_todos)
        moved = (todo for todo in tops if todo.section != draft.stored_todos[todo.id].section)
        stored = (draft.stored_todos.get(each.id) for todo in moved for each in (todo, *draft.descendants(todo)))
        return Counter((each.list_id, each.section) for each in stored if each and each.is_open)
