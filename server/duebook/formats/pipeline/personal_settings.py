"""A user's own saved filters, order of Today and timer, on their way out of an account and into one."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress

from msgspec.structs import asdict, replace

from duebook.domain import limits
from duebook.domain.dates import resolve_day, within_range
from duebook.domain.edits.draft import Draft
from duebook.domain.errors import Refused
from duebook.domain.personal import DAY_ORDER, TIMER, DayOrder, PersonalValue, SavedFilter, Timer, filter_key
from duebook.domain.requests import Filter
from duebook.domain.saved_filters import as_named, save_filter
from duebook.domain.text import one_line, storable
from duebook.domain.workspace import Workspace

_FIELDS = Filter.__struct_fields__
# Those that `save_filter` keeps. The others are Duebook's own.
_CONDITIONS = _FIELDS[_FIELDS.index("query") : _FIELDS.index("filter")]
_MOST = {"max_minutes": limits.MINUTES, "untouched_days": 36_500}


def usable_filters(workspace: Workspace) -> Iterator[SavedFilter]:
    """With names in place of ids. One whose list, section or member is gone can no longer be stated."""
    for saved in workspace.filters:
        with suppress(Refused):
            yield replace(saved, where=as_named(workspace, saved))


def with_todo_ids(values: Iterable[PersonalValue], ids: Mapping[str, str]) -> list[PersonalValue]:
    """Each todo that they name is replaced by the one that stands for it."""
    found: list[PersonalValue] = []
    for value in values:
        if isinstance(value, DayOrder):
            found.append(replace(value, todo_ids=tuple(ids[each] for each in value.todo_ids if each in ids)))
        elif isinstance(value, Timer):
            found += [replace(value, todo_id=ids[value.todo_id])] if value.todo_id in ids else []
        elif (parent := value.where.parent) is None:
            found.append(value)
        else:
            found.append(replace(value, where=replace(value.where, parent=ids.get(parent, ""))))
    return found


def add_personal(draft: Draft, values: Iterable[PersonalValue]) -> None:
    """What the user has stays. Only todos that are new bring their place in Today and their timer."""
    draft.need_personal()
    workspace, new = draft.workspace, draft.todos.keys() - draft.stored_todos.keys()
    for value in values:
        if isinstance(value, SavedFilter):
            _add_filter(draft, one_line(value.name), value.where)
        elif isinstance(value, DayOrder):
            if ids := [each for each in value.todo_ids if each in new]:
                own = workspace.day_order or DayOrder(value.day, ())
                both = tuple(dict.fromkeys([*own.todo_ids, *ids]))[: limits.PLANNED_TODOS]
                workspace.personal[DAY_ORDER] = DayOrder(min(max(own.day, value.day), workspace.today), both)
        elif value.todo_id in new:
            if workspace.timer:
                draft.warn("import_timer_left_out")
            else:
                workspace.personal[TIMER] = replace(value, started_at=min(value.started_at, workspace.now))
                draft.warn("import_timer_runs", todo=draft.todos[value.todo_id])


def _add_filter(draft: Draft, name: str, where: Filter) -> None:
    if filter_key(name) not in draft.workspace.personal:
        with suppress(Refused, OverflowError):
            if 0 < len(name) <= limits.NAME_CHARACTERS and _is_within_limits(where, draft.workspace):
                save_filter(draft, name, where)
                return
        draft.warn("import_filter_left_out", name=name[: limits.NAME_CHARACTERS])


def _is_within_limits(where: Filter, workspace: Workspace) -> bool:
    conditions = {name: value for name, value in asdict(where).items() if name in _CONDITIONS}
    for name, value in conditions.items():
        if value is not None and name.endswith(("_from", "_to")):
            within_range(resolve_day(value, workspace.today))
    texts = [*where.tags, *where.without_tags, *(value for value in conditions.values() if isinstance(value, str))]
    return (
        where == Filter(**conditions)
        and len(texts) <= 3 * limits.TAGS
        and all(0 < len(text) <= limits.TITLE_CHARACTERS and text == storable(text) for text in texts)
        and all(0 <= (conditions[name] or 0) <= most for name, most in _MOST.items())
    )
