"""When a todo is on hold, and when it is overdue. SQL and the app repeat these rules, and one table tests all three."""

from collections.abc import Iterator, Mapping
from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

from duebook.domain.dates import midnight
from duebook.domain.todo import Todo, TodoList

_DAY = timedelta(1)


def lineage(todo: Todo, known: Mapping[str, Todo]) -> Iterator[Todo]:
    """The todo, and then its parents."""
    above: Todo | None = todo
    while above:
        yield above
        above = known.get(above.parent_id or "")


def open_blockers(todo: Todo, known: Mapping[str, Todo]) -> list[Todo]:
    """Its own, and then its parents'."""
    blockers = (known.get(todo_id) for each in lineage(todo, known) for todo_id in each.blocked_by)
    return [blocker for blocker in blockers if blocker and blocker.is_open]


def waits_until(todo: Todo, known: Mapping[str, Todo], home: TodoList) -> date:
    """Its start, or a parent's or its list's if that is later. `date.max` for someday, and `date.min` for none."""
    if todo.someday or home.someday:
        return date.max
    parent = known.get(todo.parent_id) if todo.parent_id else None
    above = waits_until(parent, known, home) if parent else home.start or date.min
    return max(todo.start, above) if todo.start else above


def is_on_hold(todo: Todo, known: Mapping[str, Todo], home: TodoList, today: date) -> bool:
    return waits_until(todo, known, home) > today


def is_in_today(todo: Todo, known: Mapping[str, Todo], home: TodoList, today: date, zone: ZoneInfo) -> bool:
    deadline = todo.deadline or date.max
    has_come = min(todo.due_day(zone) or date.max, deadline) <= today or todo.start == today
    is_hidden = home.archived or (is_on_hold(todo, known, home, today) and deadline >= today)
    return todo.is_open and has_come and not is_hidden


def is_overdue(todo: Todo, known: Mapping[str, Todo], home: TodoList, now: datetime, zone: ZoneInfo) -> bool:
    return (moment := overdue_from(todo, known, home, zone)) is not None and moment <= now


def overdue_from(todo: Todo, known: Mapping[str, Todo], home: TodoList, zone: ZoneInfo) -> datetime | None:
    """A passed due counts once the todo has started; a passed deadline counts whatever its start."""
    if not todo.is_open:
        return None
    due = midnight(todo.due_on + _DAY, zone) if todo.due_on else todo.due_at
    if due and (start := waits_until(todo, known, home)) != date.min:
        due = None if start == date.max else max(due, midnight(start, zone))
    deadline = midnight(todo.deadline + _DAY, zone) if todo.deadline else None
    return min(due, deadline) if due and deadline else due or deadline
