"""Giving a todo to exactly one agent."""

from collections.abc import Callable

from duebook.db.pages import PageRequest
from duebook.db.repository import Repository
from duebook.db.saving import ChangeRecord
from duebook.db.selection import Loaded, Search, Selection
from duebook.domain.edits import claiming
from duebook.domain.messages import Message
from duebook.domain.overdue import open_blockers
from duebook.domain.permissions import require_writer
from duebook.domain.requests import Filter, ListRef
from duebook.domain.todo import Todo
from duebook.services.look_up import LookUp, Name, offering_near_titles, selection_of
from duebook.services.write import Outcome, Write, write

_NAMED = 5
_HELD_AT_ONCE = 50


async def claim_todo(
    repository: Repository, agent: str, wanted_list: ListRef | None, todo: str | None, minutes: int
) -> Outcome:
    """The named todo; else the one that the agent holds, so that a retry is safe; else the first that is ready."""
    held = _held_by(agent, wanted_list)
    ready = Search(Filter(list=wanted_list, ready=True, mine=True, writable=True), limit=1, in_plan_order=True)

    def edit(loaded: Loaded, _: ChangeRecord) -> None:
        chosen = _chosen(loaded, wanted_list, todo, held, ready)
        if chosen:
            claiming.claim(loaded.draft, chosen[0], agent, minutes)
            loaded.draft.feature(chosen[0])

    outcome = await _write(repository, wanted_list, todo, (held, ready), edit)
    if not outcome.todos:
        outcome.warnings.extend(await _why_none_is_ready(repository, wanted_list))
    return outcome


async def release_todos(repository: Repository, agent: str, wanted_list: ListRef | None, todo: str | None) -> Outcome:
    """The named todo, or else all that the agent holds."""
    held = _held_by(agent, wanted_list)

    def edit(loaded: Loaded, _: ChangeRecord) -> None:
        for each in _chosen(loaded, wanted_list, todo, held):
            claiming.release(loaded.draft, each, agent)
            loaded.draft.feature(each)

    return await _write(repository, wanted_list, todo, (held,), edit)


def _held_by(agent: str, wanted_list: ListRef | None) -> Search:
    return Search(Filter(list=wanted_list, claimed=True, claimed_by=agent, with_archived=True), limit=_HELD_AT_ONCE)


def _chosen(loaded: Loaded, wanted_list: ListRef | None, todo: str | None, *searches: Search) -> list[Todo]:
    if wanted_list:
        require_writer(loaded.draft.workspace.require_list(wanted_list))
    if todo:
        return [LookUp(loaded).one(Name(todo, list=wanted_list))]
    ids = next(filter(None, (loaded.found[search].ids for search in searches)), [])
    return [loaded.draft.todos[todo_id] for todo_id in ids]


async def _write(
    repository: Repository,
    wanted_list: ListRef | None,
    todo: str | None,
    searches: tuple[Search, ...],
    edit: Callable[[Loaded, ChangeRecord], None],
) -> Outcome:
    selection = selection_of([Name(todo, list=wanted_list)]) if todo else Selection(searches=searches)
    async with offering_near_titles(repository):
        return await write(repository, Write(selection, edit, recorded=False))


async def _why_none_is_ready(repository: Repository, wanted_list: ListRef | None) -> list[Message]:
    filters = (
        Filter(list=wanted_list, claimed=True),
        Filter(list=wanted_list, blocked=True),
        Filter(list=wanted_list, status="open"),
    )
    _, (claimed, blocked, everything) = await repository.pages.read(
        [PageRequest(each, _NAMED, sort="plan") for each in filters]
    )
    if not everything.total:
        return [Message("none_open")]
    reasons = [Message("none_ready", count=everything.total)]
    if claimed.total:
        claims = [Message("claimed_by", todo=todo, agent=todo.claimed_by) for todo in claimed.todos]
        reasons.append(Message("some_claimed", count=claimed.total, claims=claims))
    if blocked.total:
        known = {todo.id: todo for todo in blocked.related}
        waits = [
            Message("waits_for", todo=todo, blocker=blockers[0])
            for todo in blocked.todos
            if (blockers := open_blockers(todo, known))
        ]
        reasons.append(Message("some_blocked", count=blocked.total, waits=waits))
    if not (claimed.total or blocked.total):
        reasons.append(Message("none_started"))
    return reasons
