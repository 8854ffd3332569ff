"""The one path for every write: load a draft, edit it, enforce the invariants, save what differs with its history.

The first try takes no lock while it loads and edits; saving checks that the lists it writes to are still as loaded.
If they are not, it starts again holding their locks. So a change waits only for the lists that it touches.
"""

import asyncio
import random
import time
from collections.abc import Awaitable, Callable, Collection, Iterator
from functools import partial
from itertools import islice
from typing import TypeVar

from anyio import to_thread
from msgspec import Struct
from msgspec.structs import replace

from duebook.db.failures import Conflict
from duebook.db.repository import Repository
from duebook.db.saving import ChangeRecord, Locks, SaveStatements
from duebook.db.selection import Loaded, Search, Selection
from duebook.domain import limits
from duebook.domain.edits.draft import Draft, NotLoaded
from duebook.domain.edits.invariants import enforce
from duebook.domain.edits.time_tracking import stop_timer_if_closed
from duebook.domain.history.difference import Difference, check_text_volume, difference_of
from duebook.domain.history.record import Action
from duebook.domain.history.summary import summarize
from duebook.domain.messages import Message
from duebook.domain.reminder_warnings import reminder_warnings
from duebook.domain.requests import ById, Filter
from duebook.domain.todo import Todo, new_id
from duebook.domain.workspace import Workspace

T = TypeVar("T")

# What a change of the caller's zone may move.
ZONED_TODOS = Search(Filter(zoned=True), "any")

_TODOS_SHOWN = 50
_TODOS_WORTH_A_THREAD = 20  # with long notes or many edits, so few can take tens of milliseconds
_PATIENCE_SECONDS = 30
_FIRST_PAUSE_SECONDS, _LONGEST_PAUSE_SECONDS = 0.02, 0.5


class NotSearched(Exception):
    """The edit needs searches that its selection did not foresee. The change starts again with them."""

    def __init__(self, *searches: Search) -> None:
        self.searches = searches


class Outcome(Struct):
    """What a write did, or with `preview` would do."""

    draft: Draft
    difference: Difference
    todos: list[Todo]  # the first few, those that the caller named first
    change: str | None
    warnings: list[Message]
    preview: bool = False
    replayed: bool = False  # the app sent this before, so `change` is the first one's
    already_added: Collection[str] = ()
    unblocked: dict[str, str] | None = None  # titles by id, after a change that closed todos

    @property
    def workspace(self) -> Workspace:
        return self.draft.workspace

    @property
    def total(self) -> int:
        return self.difference.total

    @property
    def left(self) -> dict[str, int]:
        """How many todos stay open in each list in which it completed or cancelled one, by the list's name."""
        closed = (todo for stored, todo in self.difference.todos.edited if stored.is_open and todo.completed_at)
        counts = self.draft.open_counts()
        return {self.workspace.lists[todo.list_id].name: counts[todo.list_id] for todo in closed}


class Write(Struct):
    selection: Selection
    # Changes the draft, and may fill in the record. It runs again after a conflict, so it must have no other effect.
    edit: Callable[[Loaded, ChangeRecord], None]
    action: Action = "edit"
    preview: bool = False
    recorded: bool = True
    is_large: bool = False  # though few todos are loaded
    locks: Locks | None = None  # to hold from the load on, once a try without them has met another change
    # Runs between loading and editing. Saving checks the lists' revisions for what this read, too.
    read_more: Callable[[Repository, Draft], Awaitable[None]] | None = None


async def write(repository: Repository, wanted: Write) -> Outcome:
    pauses = _pauses()
    while True:
        try:
            if not wanted.locks:
                return await _try(repository, wanted)
            async with repository.transaction() as holding:
                return await _try(holding, wanted)
        except (NotLoaded, NotSearched) as missing:
            if (wider := _widened(wanted.selection, missing)) == wanted.selection:
                raise  # asking for the same again would go on for ever
            wanted.selection = wider
        except _ZoneToStore as first:
            await store_first_zone(repository, first.zone)
        except Conflict:
            if (pause := next(pauses, None)) is None:
                raise
            await asyncio.sleep(pause)


def _widened(selection: Selection, missing: NotLoaded | NotSearched) -> Selection:
    if isinstance(missing, NotSearched):
        return replace(selection, searches=tuple(dict.fromkeys([*selection.searches, *missing.searches])))
    lists = tuple(dict.fromkeys([*selection.lists, *map(ById, missing.list_ids)]))
    return replace(selection, lists=lists, extras=selection.extras | {missing.extra})


async def retry_on_conflict(step: Callable[[], Awaitable[T]]) -> T:
    """For the few writes outside history, which take their list's lock themselves."""
    for pause in _pauses():
        try:
            return await step()
        except Conflict:
            await asyncio.sleep(pause)
    return await step()


def _pauses() -> Iterator[float]:
    """Waiting here holds no connection, so those who wait for one list delay nobody else."""
    deadline, pause = time.monotonic() + _PATIENCE_SECONDS, _FIRST_PAUSE_SECONDS
    yield 0
    while time.monotonic() < deadline:
        yield random.uniform(pause / 2, pause)
        pause = min(2 * pause, _LONGEST_PAUSE_SECONDS)


class _ZoneToStore(Exception):
    def __init__(self, zone: str) -> None:
        self.zone = zone


async def store_first_zone(repository: Repository, zone: str) -> None:
    """A hint becomes the zone of a user who has none. It is no change of theirs, so undo skips it."""

    def edit(loaded: Loaded, _: ChangeRecord) -> None:
        profile = loaded.draft.workspace.profile
        profile.timezone = profile.timezone or zone

    plain = repository.using(replace(repository.request_context, zone_hint=None, request_key=None))
    await write(plain, Write(Selection(searches=(ZONED_TODOS,)), edit, recorded=False))


async def _try(repository: Repository, wanted: Write) -> Outcome:
    loaded = await repository.drafts.load(wanted.selection, wanted.locks)
    draft, request_context = loaded.draft, repository.request_context
    if zone := draft.workspace.profile.hinted_zone:
        raise _ZoneToStore(zone)
    shown = limits.APP_PAGE_ITEMS if request_context.from_app else _TODOS_SHOWN
    if (earlier := loaded.earlier) and earlier.is_replay:
        todos = [draft.todos[earlier.subject_id]] if earlier.subject_id in draft.todos else []
        return Outcome(draft, difference_of(draft), todos, earlier.id, [], replayed=True)
    if wanted.read_more:
        await wanted.read_more(repository, draft)

    record = ChangeRecord(
        new_id(), wanted.action, request_key=request_context.request_key, from_app=request_context.from_app
    )
    if wanted.is_large or len(draft.todos) > _TODOS_WORTH_A_THREAD:  # so that other users' calls go on
        difference, plan, warnings = await to_thread.run_sync(_work_out, wanted, loaded, record, repository)
    else:
        difference, plan, warnings = _work_out(wanted, loaded, record, repository)
    outcome = Outcome(draft, difference, _first_todos(draft, difference, shown), None, warnings, wanted.preview)
    if plan:
        closed = [todo for stored, todo in difference.todos.edited if stored.is_open and not todo.is_open]
        try:
            unblocked = await repository.drafts.save(plan, closed)
        except Conflict:
            wanted.locks = plan.locks | (wanted.locks or Locks())
            raise
        outcome.change = record.id if wanted.recorded and difference.parts else None
        outcome.unblocked = unblocked if unblocked or any(todo.completed_at for todo in closed) else None
    return outcome


def _work_out(
    wanted: Write, loaded: Loaded, record: ChangeRecord, repository: Repository
) -> tuple[Difference, SaveStatements | None, list[Message]]:
    """What the edit changes, how to save that, and what to say about it."""
    draft = loaded.draft
    wanted.edit(loaded, record)
    if wanted.action != "undo":  # which puts the timer back as it was
        stop_timer_if_closed(draft, repository.request_context.made_at)
    enforce(draft)
    difference = difference_of(draft)
    if wanted.action != "import":  # a file has its own limit
        check_text_volume(draft, difference)
    warnings = [*draft.warnings.values(), *reminder_warnings(draft, difference, wanted.action, repository.channels)]
    if wanted.preview or not difference.list_ids:
        return difference, None, warnings
    if not (wanted.recorded and difference.parts):
        return difference, SaveStatements(draft, difference, None, wanted.locks), warnings
    record.subject_id = record.subject_id or next(iter(draft.featured), None)
    for part in difference.parts:
        summarize(part, record.action, partial(_title_in, draft, part.list_id))
    return difference, SaveStatements(draft, difference, record, wanted.locks), warnings


def _title_in(draft: Draft, list_id: str, todo_id: str) -> str:
    """A todo that left a list is remembered there by its old title."""
    if todo_list := draft.workspace.lists.get(todo_id):
        return todo_list.name
    todo = draft.todos.get(todo_id)
    return (todo if todo and todo.list_id == list_id else draft.stored_todos[todo_id]).title


def _first_todos(draft: Draft, difference: Difference, most: int) -> list[Todo]:
    shown = {todo_id: draft.todos[todo_id] for todo_id in draft.featured if todo_id in draft.todos}
    shown |= {todo.id: todo for todo in islice(difference.touched(), 2 * most)}
    return list(islice(shown.values(), most))
