"""Naming a todo by its title: the one open todo whose title equals it, else the one that has its words."""

import re
from collections.abc import AsyncIterator, Iterable, Sequence
from contextlib import asynccontextmanager

from duebook.db.filters import title_equals, title_has_words
from duebook.db.repository import Repository
from duebook.db.selection import Search
from duebook.domain.edits.draft import Draft, named
from duebook.domain.errors import Refused
from duebook.domain.requests import Filter
from duebook.domain.text import quoted
from duebook.domain.todo import Todo
from duebook.domain.workspace import Workspace
from duebook.services.find import PageRequest, read_pages

_CANDIDATES_SHOWN = 10
_WORDS_TRIED = 4
# Chinese and Japanese put no spaces between words, so each character is tried as one.
_WORD = re.compile(r"[\u3400-\u9fff]|[^\s\u3400-\u9fff]+")


class _NoSuchTitle(Refused):
    def __init__(self, message: str, title: str) -> None:
        super().__init__(message)
        self.title = title


class Titles:
    """Its `searches` go first in a selection; `read` then takes their matches off the front."""

    def __init__(
        self, titles: Iterable[str | None] = (), *, parents: Iterable[str | None] = (), all_matches: bool = False
    ) -> None:
        """A parent is an id if there is such a todo. Without `all_matches`, an equal title ends the search."""
        unless_ids = {parent: parent for parent in parents if parent} | {title: None for title in titles if title}
        self._titles = list(unless_ids)
        self._found: dict[str, tuple[list[Todo], list[Todo]]] = {}
        self.searches = [
            Search(match(title), limit=_CANDIDATES_SHOWN + 1, fallback=fallback, unless_id=unless_id)
            for title, unless_id in unless_ids.items()
            for match, fallback in ((title_equals, False), (title_has_words, not all_matches))
        ]

    def read(self, draft: Draft, matches: Sequence[list[str]]) -> Sequence[list[str]]:
        self._draft = draft
        todos = [[draft.todos[todo_id] for todo_id in reversed(ids)] for ids in matches[: len(self.searches)]]
        self._found = dict(zip(self._titles, zip(todos[::2], todos[1::2], strict=True), strict=True))
        return matches[len(self.searches) :]

    def best(self, title: str) -> list[Todo]:
        equal, containing = self._found[title]
        # The search ignores accents and hyphens, yet "ch 1-2" must not stand in the way of "ch 12".
        to_the_letter = [todo for todo in equal if todo.title.casefold() == title.casefold()]
        return to_the_letter if to_the_letter and len(equal) <= _CANDIDATES_SHOWN else equal or containing

    def all(self, title: str) -> list[Todo]:
        equal, containing = self._found[title]
        return equal + containing

    def only(self, title: str) -> Todo:
        candidates = self.best(title)
        if not candidates:
            raise _NoSuchTitle(f"Todo not found. No open todo has the words {quoted(title)} in its title.", title)
        if len(candidates) > 1:
            listed = _listed(self._draft.workspace, candidates)
            raise Refused(f"Several open todos match: {listed}. Send the id of the right one.")
        return candidates[0]

    def parent_id(self, parent: str | None) -> str | None:
        return self.only(parent).id if parent and parent not in self._draft.todos else parent


@asynccontextmanager
async def offering_near_titles(repository: Repository) -> AsyncIterator[None]:
    """Adds to a miss the todos that have one of the words, the rarest word first."""
    try:
        yield
    except _NoSuchTitle as miss:
        words = sorted(dict.fromkeys(_WORD.findall(miss.title)), key=len, reverse=True)[:_WORDS_TRIED]
        requests = [PageRequest(Filter(query=word, status="open"), _CANDIDATES_SHOWN + 1) for word in words]
        workspace, pages = await read_pages(repository, requests)
        near = {todo.id: todo for page in sorted(pages, key=lambda page: page.total) for todo in page.todos}
        if near:
            listed = _listed(workspace, list(near.values()))
            raise Refused(f"{miss} Send the id if it is one of these: {listed}.") from None
        raise Refused(f"{miss} Try other words, or list_todos.") from None


def _listed(workspace: Workspace, candidates: list[Todo]) -> str:
    described = [
        f"{named(todo)} in {quoted(workspace.lists[todo.list_id].name)}"
        + (f", due {day}" if (day := todo.due_day(workspace.zone)) else "")
        for todo in candidates[:_CANDIDATES_SHOWN]
    ]
    return "; ".join(described) + ("; and more" if len(candidates) > _CANDIDATES_SHOWN else "")
