"""Giving a todo to exactly one agent."""

from collections.abc import Callable

from msgspec import Struct
from msgspec.structs import replace

from duebook.db.pages import PageRequest
from duebook.db.repository import Repository
from duebook.db.saving import ChangeRecord
from duebook.db.selection import Loaded, Search, Selection
from duebook.domain.edits import claiming
from duebook.domain.edits.draft import Draft
from duebook.domain.edits.editing import add_comment
from duebook.domain.edits.sections import require_section
from duebook.domain.messages import Message
from duebook.domain.overdue import open_blockers
from duebook.domain.permissions import require_writer
from duebook.domain.requests import Filter
from duebook.domain.todo import Todo, TodoList
from duebook.domain.workspace import Workspace
from duebook.services.look_up import LookUp, Name, offering_near_titles, selection_of
from duebook.services.write import Outcome, Write, write

_NAMED = 5
_HELD_AT_ONCE = 50


class ClaimRequest(Struct):
    agent: str
    within: Filter  # a list, a section and tags
    todo: str | None = None
    comment: str | None = None


async def claim_todo(repository: Repository, wanted: ClaimRequest, minutes: int) -> Outcome:
    """The named todo; else the one that the agent holds, so that a retry is safe; else the first that is ready."""
    for_agents = replace(wanted.within, without_tags=(claiming.HUMAN,))
    held = _held_by(wanted.agent, Filter(list=for_agents.list, without_tags=for_agents.without_tags))
    ready = Search(replace(for_agents, ready=True, mine=True, writable=True), limit=1, in_plan_order=True)
    outcome = await _write(
        repository, wanted, (held, ready), 1, lambda draft, todo: claiming.claim(draft, todo, wanted.agent, minutes)
    )
    if not outcome.todos:
        outcome.warnings.extend(await _why_none_is_ready(repository, wanted.within))
    return outcome


async def release_todos(repository: Repository, wanted: ClaimRequest) -> Outcome:
    """The named todo, or else all that the agent holds."""
    held = _held_by(wanted.agent, wanted.within)
    return await _write(
        repository, wanted, (held,), _HELD_AT_ONCE, lambda draft, todo: claiming.release(draft, todo, wanted.agent)
    )


def _held_by(agent: str, within: Filter) -> Search:
    return Search(replace(within, claimed=True, claimed_by=agent, with_archived=True), limit=_HELD_AT_ONCE)


def _chosen(loaded: Loaded, wanted: ClaimRequest, searches: tuple[Search, ...]) -> list[Todo]:
    if wanted.within.list:
        require_writer(home := loaded.draft.workspace.require_list(wanted.within.list))
        if wanted.within.section:
            require_section(home, wanted.within.section)
    if wanted.todo:
        return [LookUp(loaded).one(Name(wanted.todo, list=wanted.within.list))]
    ids = next(filter(None, (loaded.found[search].ids for search in searches)), [])
    return [loaded.draft.todos[todo_id] for todo_id in ids]


async def _write(
    repository: Repository,
    wanted: ClaimRequest,
    searches: tuple[Search, ...],
    most: int,
    act: Callable[[Draft, Todo], None],
) -> Outcome:
    lapsed = Search(Filter(claimed=True, lapsed_claim=wanted.agent, with_archived=True), limit=_NAMED)

    def edit(loaded: Loaded, _: ChangeRecord) -> None:
        draft = loaded.draft
        for todo in (chosen := _chosen(loaded, wanted, searches)[:most]):
            act(draft, todo)
            draft.feature(todo)
            if wanted.comment:
                add_comment(draft, todo, wanted.comment, is_retry=True)
        if wanted.comment and not chosen:
            draft.warn("comment_not_added")
        for todo in (draft.todos[todo_id] for todo_id in loaded.found[lapsed].ids):
            until = (todo.claimed_until or draft.workspace.now).astimezone(draft.workspace.zone)
            draft.warn("claim_lapsed", todo=todo, agent=todo.claimed_by, until=until)

    named = selection_of([Name(wanted.todo, list=wanted.within.list)]) if wanted.todo else Selection(searches=searches)
    async with offering_near_titles(repository):
        # A claim is no part of history, but a comment is.
        selection = replace(named, searches=(*named.searches, lapsed))
        return await write(repository, Write(selection, edit, recorded=bool(wanted.comment)))


async def _why_none_is_ready(repository: Repository, within: Filter) -> list[Message]:
    still_open = replace(within, status="open")
    filters = (
        replace(within, claimed=True),
        replace(within, blocked=True),
        still_open,
        replace(still_open, with_archived=True),
    )
    workspace, (claimed, blocked, everything, anywhere) = await repository.pages.read(
        [PageRequest(each, _NAMED, sort="plan") for each in filters]
    )
    if not everything.total:
        archived = [home.name for home in _lists_of(anywhere.todos, workspace)]
        return [Message("none_outside_archive", lists=archived) if archived else Message("none_open")]
    reasons = [Message("none_ready", count=everything.total)]
    held = [home for home in _lists_of(everything.todos, workspace) if home.is_on_hold(workspace.today)]
    reasons += (
        Message("list_for_someday" if each.someday else "list_on_hold", list=each, start=each.start) for each in held
    )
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
    if not (claimed.total or blocked.total) and everything.total > sum(home.open for home in held):
        reasons.append(Message("none_started"))
    return reasons


def _lists_of(todos: list[Todo], workspace: Workspace) -> list[TodoList]:
    return [workspace.lists[list_id] for list_id in dict.fromkeys(todo.list_id for todo in todos)]
