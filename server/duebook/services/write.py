"""The one path for every write: lock and load a draft, edit it, save what differs with its history."""

from collections.abc import AsyncIterator, Callable, Collection
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from dataclasses import dataclass
from itertools import islice
from typing import Any, Generic, TypeVar

from anyio import to_thread

from duebook.db.calls import Function, Statement
from duebook.db.plans import ChangeRecord, plan_of
from duebook.db.repository import Repository, Transaction
from duebook.db.selection import LOAD_FOR_CHANGE, Loaded, Selection
from duebook.domain.edits.draft import Draft
from duebook.domain.history.difference import Action, Difference, difference_of
from duebook.domain.history.summary import summarize
from duebook.domain.todo import Todo, new_id
from duebook.domain.workspace import Workspace

LoadedT = TypeVar("LoadedT", bound=Loaded)
T = TypeVar("T")

_SAVE_CHANGE = Function[None]("save_change")
_TODOS_SHOWN = 50
_TODOS_WORTH_A_THREAD = 20  # with long notes or many edits, so few can take tens of milliseconds


@dataclass(slots=True)
class Outcome:
    """What a write did, or with `preview` would do."""

    workspace: Workspace
    todos: list[Todo]  # the first few, those that the caller named first
    total: int
    change: str | None
    remarks: Collection[str]
    preview: bool = False
    sets_alarm: bool = False
    already_added: Collection[str] = ()


class Change(Generic[LoadedT]):
    def __init__(self, transaction: Transaction, workspace: Workspace, loaded: LoadedT) -> None:
        self.loaded = loaded
        self.draft = Draft(workspace, loaded.todos)
        self._transaction = transaction

    async def work(self, job: Callable[[], T], *, is_large: bool = False) -> T:
        """Run a job on the draft; on a large one in a thread, so that other users' calls go on."""
        return await to_thread.run_sync(job) if is_large or len(self.draft.todos) > _TODOS_WORTH_A_THREAD else job()

    async def save(
        self, action: Action = "edit", *, preview: bool = False, recorded: bool = True, **details: Any
    ) -> Outcome:
        """`details` are further fields of ChangeRecord."""
        record = ChangeRecord(new_id(), action, **details) if recorded else None

        def prepare() -> tuple[Difference, Statement | None]:
            difference = difference_of(self.draft)
            if preview or not difference.parts:
                return difference, None
            return difference, _SAVE_CHANGE.statement(plan_for(self.draft, difference, record))

        difference, statement = await self.work(prepare)
        if statement:
            await self._transaction.commit(statement)
        return outcome_of(self.draft, difference, record.id if record and statement else None, preview=preview)

    async def commit_instead(self, function: Function[T], argument: object) -> T:
        """For changes of membership, which lie outside the history."""
        return function.result(await self._transaction.commit(function.statement(argument)))


@asynccontextmanager
async def change_from(
    repository: Repository, load: Function[LoadedT], argument: object, *, bulk: bool = False
) -> AsyncIterator[Change[LoadedT]]:
    async with repository.transaction(load, argument, bulk=bulk) as (transaction, visit, loaded):
        yield Change(transaction, Workspace(*visit, loaded.lists), loaded)


def begin_change(
    repository: Repository, selection: Selection, *, bulk: bool = False
) -> AbstractAsyncContextManager[Change[Loaded]]:
    """Nothing is changed unless `save` is called. `bulk` allows a minute instead of ten seconds."""
    return change_from(repository, LOAD_FOR_CHANGE, selection, bulk=bulk)


def plan_for(draft: Draft, difference: Difference, record: ChangeRecord | None) -> dict[str, Any]:
    if record:
        for part in difference.parts:
            part.summary = summarize(part, record.action, _titles_in(draft, part.after))
    return plan_of(difference, draft.workspace.profile, record)


def _titles_in(draft: Draft, still_there: Collection[str]) -> Callable[[str], str]:
    """A todo that left a list is remembered there by its old title."""
    return lambda todo_id: (draft.todos if todo_id in still_there else draft.stored_todos)[todo_id].title


def outcome_of(draft: Draft, difference: Difference, change: str | None, *, preview: bool = False) -> Outcome:
    shown = {todo_id: draft.todos[todo_id] for todo_id in draft.featured if todo_id in draft.todos}
    shown |= {todo.id: todo for todo in islice(difference.touched(), 2 * _TODOS_SHOWN)}
    todos = list(islice(shown.values(), _TODOS_SHOWN))
    sets_alarm = any(todo.remind and todo.added_by for todo in difference.new_todos) or any(
        values.get("remind") for _, values in difference.edited_todos
    )
    return Outcome(draft.workspace, todos, difference.total, change, draft.remarks, preview, sets_alarm)
