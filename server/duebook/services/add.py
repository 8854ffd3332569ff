"""Adding todos, safely under retries."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from datetime import date
from operator import attrgetter

from msgspec.structs import replace

from duebook.db.calls import Function
from duebook.db.plans import ChangeRecord
from duebook.db.repository import Repository
from duebook.db.selection import Selection
from duebook.domain import limits
from duebook.domain.edits import editing
from duebook.domain.edits.draft import Draft
from duebook.domain.errors import about_item
from duebook.domain.history.difference import difference_of
from duebook.domain.requests import NewTodo
from duebook.domain.text import distinct_tags, fold
from duebook.domain.todo import INBOX, Todo, TodoList, new_id
from duebook.domain.workspace import Profile, Workspace
from duebook.services.titles import Titles, offering_near_titles
from duebook.services.write import Outcome, begin_change, outcome_of, plan_for

_ADD_DIRECTLY = Function[TodoList | None]("add_directly", TodoList | None)
_COMPARED = attrgetter(
    *("title", "list_id", "parent_id", "due_on", "due_at", "deadline", "start", "priority", "notes"),
    *("repeat", "repeat_from_completion", "remind", "minutes", "assignee_id"),
)
_NOBODY = "00000000-0000-0000-0000-000000000000"


async def add_todos(repository: Repository, items: Sequence[NewTodo]) -> Outcome:
    if len(items) == 1 and _is_self_contained(items[0]) and (outcome := await _add_directly(repository, items[0])):
        return outcome

    parents = [item.parent for item in items if item.parent]
    titles = Titles(parents=parents)
    selection = Selection(
        ids=parents,
        searches=titles.searches,
        added_titles=list({item.title for item in items if item.title}),
        since=repository.clock() - limits.RETRY_WINDOW,
        only_lists=None if parents else [fold(item.list) for item in items if item.list],
    )
    async with offering_near_titles(repository), begin_change(repository, selection) as change:
        draft = change.draft
        titles.read(draft, change.loaded.matches)
        is_large = sum(len(item.subtasks) for item in items) > limits.BATCH_ITEMS
        already_added = await change.work(lambda: _add_all(draft, items, titles), is_large=is_large)
        outcome = await change.save("add")
    outcome.already_added = already_added
    return outcome


def _add_all(draft: Draft, items: Sequence[NewTodo], titles: Titles) -> set[str]:
    """Returns the ids of the todos that were there already."""
    recent = _recently_added(draft)
    ids_by_title: dict[str, str] = {}  # a parent may be an earlier item of this call
    already_added = set()
    for index, item in enumerate(items):
        with about_item("todos", index, len(items)):
            parent = ids_by_title.get(fold(item.parent or "")) or titles.parent_id(item.parent)
            todo = _add(draft, replace(item, parent=parent))
        if twin := _take_twin(draft, todo, recent[_given_fields(todo)]):
            for repeated in [todo, *draft.descendants(todo)]:
                draft.remove(repeated)
            already_added.add(twin.id)
        draft.feature(twin or todo)
        ids_by_title[fold(todo.title)] = (twin or todo).id
    return already_added


def _add(draft: Draft, item: NewTodo) -> Todo:
    workspace = draft.workspace
    author = workspace.profile.user_id
    todo = draft.add(Todo(new_id(), workspace.inbox.id, "", tags=distinct_tags(item.tags), added_by=author))
    editing.set_values(todo, item)
    editing.set_dates(todo, item, workspace)
    editing.set_place(draft, todo, item)
    for title in item.subtasks:
        draft.ancestors(draft.add(Todo(new_id(), todo.list_id, title, parent_id=todo.id, added_by=author)))
    draft.remark_if_archived(workspace.lists[todo.list_id])
    return todo


def _is_self_contained(item: NewTodo) -> bool:
    """Whether it can be stored without knowing the user's zone, todos or fellow members."""
    days = (item.due.day if item.due else None, item.deadline, item.start)
    return all(day is None or isinstance(day, date) for day in days) and not (
        item.parent or item.assignee or item.repeat or (item.due and item.due.at)
    )


async def _add_directly(repository: Repository, item: NewTodo) -> Outcome | None:
    """Draft it in a stand-in account; the database then fills in the list and the author, or declines."""
    now = repository.clock()
    draft = Draft(Workspace(Profile(_NOBODY, "", None, False), now, [TodoList("", INBOX, inbox=True)]))
    draft.feature(_add(draft, replace(item, list=None)))
    difference, record = difference_of(draft), ChangeRecord(new_id(), "add")
    request = {
        "plan": plan_for(draft, difference, record),
        "list_key": fold(item.list or INBOX),
        "since": now - limits.RETRY_WINDOW,
    }
    visit, home = await repository.call(_ADD_DIRECTLY, request, changing=True)
    if home is None:
        return None
    draft.workspace = Workspace(*visit, [home])
    for todo in difference.new_todos:
        todo.list_id = home.id
    return outcome_of(draft, difference, record.id)


def _recently_added(draft: Draft) -> defaultdict[Hashable, list[Todo]]:
    since, author = draft.workspace.now - limits.RETRY_WINDOW, draft.workspace.profile.user_id
    by_fields: defaultdict[Hashable, list[Todo]] = defaultdict(list)
    for todo in draft.stored_todos.values():
        if todo.is_open and todo.added_by == author and todo.added_at and todo.added_at > since:
            by_fields[_given_fields(todo)].append(todo)
    return by_fields


def _take_twin(draft: Draft, todo: Todo, candidates: list[Todo]) -> Todo | None:
    """The earlier todo that this one repeats. Each stands for one item only, so a call may add two alike."""
    subtasks = [subtask.title for subtask in draft.subtasks(todo)]
    for candidate in candidates:
        theirs = [sub.title for sub in draft.subtasks(candidate) if not sub.trashed_at and sub.id in draft.stored_todos]
        if theirs[: len(subtasks)] == subtasks:
            candidates.remove(candidate)
            return candidate
    return None


def _given_fields(todo: Todo) -> Hashable:
    return _COMPARED(todo), frozenset(map(fold, todo.tags))
