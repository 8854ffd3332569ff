"""Keeping a filter under a name, and applying it together with other conditions."""

from typing import Any

from msgspec.structs import asdict, replace

from duebook.domain import limits
from duebook.domain.dates import resolve_day
from duebook.domain.edits.draft import Draft
from duebook.domain.edits.sections import find_section, require_section
from duebook.domain.errors import Refused
from duebook.domain.names import bare, key_meant
from duebook.domain.personal import SavedFilter, filter_key
from duebook.domain.requests import ById, Filter
from duebook.domain.text import fold_name
from duebook.domain.todo import TodoList
from duebook.domain.workspace import ME, Workspace, member_handle

_UNSET = asdict(Filter())
_PEOPLE = ("assignee", "completed_by")


def find_filter(workspace: Workspace, name: str) -> SavedFilter | None:
    workspace.require_all_lists()
    by_key = {fold_name(each.name): each for each in workspace.filters}
    return by_key.get(key_meant(name, by_key) or "")


def save_filter(draft: Draft, name: str, where: Filter) -> None:
    """It replaces one of that name."""
    draft.need_personal()
    workspace = draft.workspace
    if where.ids:
        raise Refused.of("filter_takes_no_ids")
    saved, key = SavedFilter(name, _bound(workspace, expanded(workspace, where))), filter_key(name)
    if key not in workspace.personal and len(workspace.filters) >= (most := limits.SAVED_FILTERS):
        raise Refused.of("too_many_filters", most=most)
    draft.warn("filter_saved" if workspace.personal.get(key, saved) == saved else "filter_replaced", name=name)
    workspace.personal[key] = saved


def delete_filter(draft: Draft, name: str) -> None:
    draft.need_personal()
    workspace = draft.workspace
    if saved := find_filter(workspace, name):
        del workspace.personal[filter_key(saved.name)]
        draft.warn("filter_deleted", name=saved.name)
    else:
        draft.warn("no_such_filter" if workspace.filters else "no_filters", name=name, names=_names(workspace))


def expanded(workspace: Workspace, given: Filter) -> Filter:
    """With the conditions of the saved filter that it names, so that a todo must meet both."""
    if not given.filter:
        return given
    if not (saved := find_filter(workspace, given.filter)):
        raise Refused.of(
            "no_such_filter" if workspace.filters else "no_filters", name=given.filter, names=_names(workspace)
        )
    as_named(workspace, saved)
    conditions = asdict(replace(given, filter=None))
    for name, value in asdict(saved.where).items():
        if conditions[name] == _UNSET[name]:
            conditions[name] = value
        elif value not in (_UNSET[name], conditions[name]):
            if (both := _both(workspace, name, value, conditions[name])) is None:
                raise Refused.of("filter_contradicted", name=saved.name, field=name)
            conditions[name] = both
    return Filter(**conditions)


def as_named(workspace: Workspace, saved: SavedFilter) -> Filter:
    """With today's names for its list and its members. Refuses one whose list, section or member is gone."""
    where, homes = saved.where, workspace.live_lists()
    if isinstance(where.list, ById):
        if not (homes := [each for each in homes if each.id == where.list.id]):
            raise Refused.of("filter_list_gone", name=saved.name)
        where = replace(where, list=homes[0].name)
    if where.section and not any(where.section in each.sections for each in homes):
        raise Refused.of("filter_section_gone", name=saved.name, section=where.section)
    names = {member_handle(user): name for each in homes for user, name in workspace.member_names(each.id).items()}
    people = {field: names.get(handle) for field in _PEOPLE if (handle := getattr(where, field)) not in (None, ME)}
    if None in people.values():
        raise Refused.of("filter_member_gone", name=saved.name)
    return replace(where, **people)


def _names(workspace: Workspace) -> list[str]:
    return [each.name for each in workspace.filters]


def _bound(workspace: Workspace, where: Filter) -> Filter:
    """With ids in place of names. A section that only one list has means that list."""
    home = workspace.require_list(where.list) if where.list else None
    if where.folder:
        workspace.require_folder(where.folder)
    if where.section:
        homes = [home] if home else [each for each in workspace.live_lists() if find_section(each, where.section)]
        if not homes:
            raise Refused.of("no_list_has_section", name=where.section)
        home = homes[0] if len(homes) == 1 else None
        where = replace(where, section=require_section(homes[0], where.section))
    people = {field: _handle(workspace, home, name) for field in _PEOPLE if (name := getattr(where, field))}
    return replace(where, list=ById(home.id) if home else None, assignees=(), completers=(), **people)


def _handle(workspace: Workspace, home: TodoList | None, name: str) -> str:
    user_id, *namesakes = (workspace.require_member(home.id, name),) if home else workspace.users_named(name)
    if namesakes:
        raise Refused.of("filter_member_unclear", name=name)
    return ME if user_id == workspace.profile.user_id else member_handle(user_id)


def _both(workspace: Workspace, name: str, saved: Any, given: Any) -> Any:
    """The one condition that stands for two different ones, or None."""
    if name in ("tags", "without_tags"):
        return (*saved, *given)
    if name == "query":
        return f"{saved} {given}"
    if name in ("max_minutes", "untouched_days"):
        return (min if name == "max_minutes" else max)(saved, given)
    if name.endswith(("_from", "_to")):
        return (min if name.endswith("_to") else max)(saved, given, key=lambda day: resolve_day(day, workspace.today))
    if name == "status":
        return next(iter({saved, given} & {"open", "completed"}), None) if "all" in (saved, given) else None
    if name == "list":
        return saved if workspace.require_list(given).id == saved.id else None
    if name in _PEOPLE:
        return saved if set(workspace.users_named(saved)) <= set(workspace.users_named(given)) else None
    return saved if bare(saved) == bare(given) else None
