"""Reading todos a page at a time."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from decimal import Decimal
from itertools import chain

from msgspec import Struct
from msgspec.structs import asdict

from duebook.db.calls import Call, Function
from duebook.db.filters import sql_filter
from duebook.db.runner import BaseRepository
from duebook.domain import limits
from duebook.domain.personal import PersonalSettings
from duebook.domain.requests import Bookmark, Filter, Sort
from duebook.domain.todo import Comment, Todo, TodoList
from duebook.domain.workspace import Workspace

Place = tuple[str, tuple[Decimal, ...]]


class PageRequest(Struct):
    filter: Filter
    limit: int
    after: Bookmark | None = None
    sort: Sort = "due"
    count_subtasks: bool = False
    in_full: bool = False  # whole notes, and all comments
    oldest_comments: int | None = None  # only so many, for a reader who has had the later ones
    with_list_notes: bool = False  # only in the first of several requests
    with_personal: bool = False  # likewise
    changed_since: Mapping[str, int] | None = None  # a revision by list id


class Page(Struct, gc=False):
    todos: list[Todo]
    total: int
    has_more: bool
    related: list[Todo]  # their parents and blockers, with only the fields that showing them needs
    comments: list[Comment]
    progress: dict[str, tuple[int, int]]  # subtasks done, and in all, by parent
    lists: list[TodoList]
    list_notes: dict[str, str] | None
    personal: PersonalSettings | None
    sort: Sort
    as_of: datetime
    closed_until: datetime
    places: list[Place] | None  # each todo's, in the manual order
    stored_due_at: list[datetime | None] = []  # each todo's, which showing it may alter

    def __post_init__(self) -> None:
        self.stored_due_at = self.stored_due_at or [todo.due_at for todo in self.todos]

    def bookmark(self, index: int) -> Bookmark:
        """Where a page that ends with this todo leaves off."""
        last, due_at, place = self.todos[index], self.stored_due_at[index], self.places[index] if self.places else None
        start = (self.as_of, self.closed_until, last.position)
        if self.sort != "due":
            return Bookmark(*start, place=place, added_at=None if place else last.added_at)
        if last.trashed_at or (last.completed_at and last.completed_at <= self.closed_until):
            return Bookmark(*start, closed_at=last.trashed_at or last.completed_at)
        return Bookmark(*start, None, last.due_on, due_at, last.priority)


_READ_TODOS = Function[Page]("read_todos", Page)


class Pages(BaseRepository):
    async def read(self, requests: Sequence[PageRequest]) -> tuple[Workspace, list[Page]]:
        """All in one round trip."""
        now = self._runner.clock()
        profile, _, values = await self._runner.run(*(self._call(request, now) for request in requests), now=now)
        pages = [_READ_TODOS.result(value) for value in values]
        # Each page is read as of its own moment, so a later one may know a new list.
        lists = chain.from_iterable(page.lists for page in pages)
        return Workspace(profile, now, lists, pages[0].list_notes, pages[0].personal), pages

    def _call(self, request: PageRequest, now: datetime) -> Call:
        as_of = request.after.as_of if request.after else now
        wanted = sql_filter(request.filter, "current", as_of, self._runner.caller.user_id)
        if request.changed_since is not None:
            wanted |= {"status": "any", "with_archived": True, "since": request.changed_since}
        argument = {
            "filter": wanted,
            "as_of": as_of,
            "sort": request.sort,
            "limit": request.limit,
            # One character more than is shown tells whether there are more.
            "text_length": limits.NOTES_CHARACTERS if request.in_full else limits.SHOWN_NOTES_CHARACTERS + 1,
            "comments": limits.COMMENTS if request.in_full else 1,
        }
        if request.with_list_notes:
            argument["list_notes"] = True
        if request.with_personal:
            argument["personal"] = True
        if request.oldest_comments:
            argument["oldest_comments"] = request.oldest_comments
        if request.after:
            argument["after"] = asdict(request.after)
        if request.count_subtasks:
            argument["count_subtasks"] = True
        return _READ_TODOS(argument)
