"""Reading todos a page at a time."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from msgspec import Struct
from msgspec.structs import asdict

from duebook.db.calls import Function, Statement
from duebook.db.filters import sql_filter
from duebook.db.repository import Repository
from duebook.domain import limits
from duebook.domain.errors import Refused
from duebook.domain.requests import Bookmark, Filter
from duebook.domain.text import quoted
from duebook.domain.todo import Todo, TodoList
from duebook.domain.workspace import Workspace
from duebook.services.lists import COUNT_OPEN, READ_LISTS, read_workspace


class _StoredPage(Struct, gc=False):
    total: int
    lists: list[TodoList]
    ids: list[str]
    todos: list[Todo]
    progress: dict[str, tuple[int, int]] | None
    last_completion: datetime


_READ_PAGE = Function[_StoredPage]("read_page", _StoredPage)


@dataclass(slots=True)
class PageRequest:
    filter: Filter
    limit: int
    after: Bookmark | None = None
    count_subtasks: bool = False


@dataclass(slots=True)
class Page:
    todos: list[Todo]
    total: int
    has_more: bool
    progress: dict[str, tuple[int, int]]  # subtasks done, and in all, by parent
    as_of: datetime
    closed_until: datetime

    def bookmark(self, last: Todo) -> Bookmark:
        closed = bool(last.trashed_at or (last.completed_at and last.completed_at <= self.closed_until))
        return Bookmark(self.as_of, self.closed_until, closed, last.due_on, last.due_at, last.priority, last.position)


async def read_pages(
    repository: Repository, requests: Sequence[PageRequest], *, count_open: bool = False
) -> tuple[Workspace, list[Page]]:
    """In one round trip. With `count_open`, the account's lists say how many open todos each has."""
    assignees = await find_assignees(repository, [request.filter for request in requests])
    statements = [_statement(request, users) for request, users in zip(requests, assignees, strict=True)]
    if count_open:
        statements.append(READ_LISTS.statement(COUNT_OPEN))
    visit, values = await repository.read(*statements)

    stored = [_READ_PAGE.result(value) for value in values[: len(requests)]]
    workspace = Workspace(*visit, READ_LISTS.result(values[-1]) if count_open else stored[0].lists)
    pages = []
    for request, page in zip(requests, stored, strict=True):
        check_list_exists(workspace, request.filter)
        by_id = {todo.id: todo for todo in page.todos if todo.list_id in workspace.lists}
        todos = [by_id[todo_id] for todo_id in page.ids[: request.limit] if todo_id in by_id]
        after = request.after
        first_read = (after.as_of, after.closed_until) if after else (visit.now, page.last_completion)
        pages.append(Page(todos, page.total, len(page.ids) > request.limit, page.progress or {}, *first_read))
    return workspace, pages


def _statement(request: PageRequest, assignees: set[str]) -> Statement:
    # One todo and one character more than is shown tell whether there are more.
    notes_length = limits.NOTES_CHARACTERS if request.filter.ids else limits.SHOWN_NOTES_CHARACTERS + 1
    return _READ_PAGE.statement(
        {
            "filter": sql_filter(request.filter, "current", assignees),
            "limit": request.limit + 1,
            "after": request.after and asdict(request.after),
            "notes_length": notes_length,
            "count_subtasks": request.count_subtasks or bool(request.filter.ids),
        }
    )


def check_list_exists(workspace: Workspace, given: Filter) -> None:
    if given.list:
        workspace.require_list(given.list, or_deleted=given.status == "trashed")


async def find_assignees(repository: Repository, filters: Sequence[Filter]) -> list[set[str]]:
    """For each filter, the users whom its `assignee` names. Costs a round trip only if one does."""
    if not any(given.assignee for given in filters):
        return [set() for _ in filters]
    workspace = await read_workspace(repository)
    return [_users_named(workspace, given.assignee) if given.assignee else set() for given in filters]


def _users_named(workspace: Workspace, name: str) -> set[str]:
    users = {user_id for list_id in workspace.lists if (user_id := workspace.find_member(list_id, name))}
    if not users:
        known = {name for list_id in workspace.lists for name in workspace.member_names(list_id).values()}
        names = ", ".join(map(quoted, sorted(known)[:20]))
        raise Refused(f'`assignee`: nobody in your lists is called {quoted(name)}. Send "me" or one of {names}.')
    return users
