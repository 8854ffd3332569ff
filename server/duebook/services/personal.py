"""Ordering one's own day, and keeping filters."""

from collections.abc import Sequence

from msgspec.structs import replace

from duebook.db.repository import Repository
from duebook.db.saving import ChangeRecord
from duebook.db.selection import Loaded, Selection
from duebook.domain import saved_filters
from duebook.domain.edits.day_order import put_first, reorder
from duebook.domain.requests import Filter
from duebook.services.look_up import LookUp, Name, ids_named, offering_near_titles, selection_of
from duebook.services.write import Outcome, Write, write

_PERSONAL = Selection(extras=frozenset(("personal",)))


async def plan_day(repository: Repository, todos: Sequence[str]) -> Outcome:
    if repository.request_context.from_app:
        by_id = replace(_PERSONAL, ids=tuple(todos))
        return await write(repository, Write(by_id, lambda loaded, _: reorder(loaded.draft, todos)))
    names = [Name(text) for text in todos]

    def edit(loaded: Loaded, _: ChangeRecord) -> None:
        look_up = LookUp(loaded, names)
        put_first(loaded.draft, [look_up.one(name) for name in names])

    async with offering_near_titles(repository):
        return await write(repository, Write(replace(selection_of(names), extras=_PERSONAL.extras), edit))


async def save_filter(repository: Repository, name: str, where: Filter) -> Outcome:
    if where.parent:
        where = replace(where, parent=(await ids_named(repository, [where.parent], must_exist=True))[0])
    return await write(
        repository, Write(_PERSONAL, lambda loaded, _: saved_filters.save_filter(loaded.draft, name, where))
    )


async def delete_filter(repository: Repository, name: str) -> Outcome:
    return await write(repository, Write(_PERSONAL, lambda loaded, _: saved_filters.delete_filter(loaded.draft, name)))
