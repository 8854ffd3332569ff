"""Naming a todo by its id or its title: the one with that very title, else the one with those whole words."""

import re
from collections.abc import AsyncIterator, Callable, Iterable, Iterator, Sequence
from contextlib import asynccontextmanager
from itertools import islice
from typing import NamedTuple

from duebook.db.filters import DefaultStatus
from duebook.db.pages import Page, PageRequest
from duebook.db.repository import Repository
from duebook.db.selection import Loaded, Search, Selection
from duebook.domain.errors import Refused
from duebook.domain.messages import Message
from duebook.domain.names import SHORTEST_MISSPELT, has_nearly_words, has_whole_words
from duebook.domain.requests import Filter, ListRef
from duebook.domain.text import query_words, quoted, searchable
from duebook.domain.todo import Todo, is_id
from duebook.domain.workspace import Workspace
from duebook.services.write import NotSearched

_CANDIDATES_SHOWN = 10
_CANDIDATES_LOADED = 25
_WORDS_TRIED = 4
_SPELLINGS_COMPARED = 100
# Chinese and Japanese put no spaces between words, so each character is tried as one.
_WORD = re.compile(r"[\u3400-\u9fff]|[^\s\u3400-\u9fff]+")


class Name(NamedTuple):
    """What a caller sent for a todo. Open todos are always preferred to others that `status` admits."""

    text: str
    status: DefaultStatus = "open"
    may_be_id: bool = True
    list: ListRef | None = None
    with_archived: bool = False

    @property
    def is_id(self) -> bool:
        return self.may_be_id and is_id(self.text)

    @property
    def search(self) -> Search:
        within = Filter(list=self.list, with_archived=self.with_archived)
        return Search(within, self.status, self.text, limit=_CANDIDATES_LOADED)


class NoSuchTodo(Refused):
    def __init__(self, name: Name) -> None:
        kind = {"open": "open todo", "trashed": "todo in the trash"}.get(name.status, "todo")
        super().__init__()
        self.saying("todo_gone" if name.is_id else "no_such_todo", id=name.text, kind=kind, words=name.text)
        self.name = name


def selection_of(names: Iterable[Name]) -> Selection:
    """A name in the shape of an id is searched for as a word only once it has proved to be none."""
    names = list(names)
    ids = dict.fromkeys(name.text.lower() for name in names if name.may_be_id)
    return Selection(tuple(ids), tuple(dict.fromkeys(name.search for name in names if not name.is_id)))


class LookUp:
    def __init__(self, loaded: Loaded, names: Iterable[Name] = ()) -> None:
        """If one of the call's `names` proves to need a search, all get theirs, so that it starts again only once."""
        self._loaded, self._draft, self._names = loaded, loaded.draft, names
        self._made: dict[str, dict[str, Todo]] = {}

    def note_made(self, todo: Todo) -> None:
        """Later items of the same call can name it. Of several with one title, they mean the one noted last."""
        namesakes = self._made.setdefault(searchable(todo.title), {})
        namesakes[todo.id] = namesakes.pop(todo.id, todo)

    def one(
        self, name: Name, *, in_list: str | None = None, prefer_made: bool = False, but: Todo | None = None
    ) -> Todo:
        """With `in_list`, todos of that list go before all others. No title means the todo `but`."""
        if todo := self._by_id(name):
            return todo
        candidates = (
            in_list and self._best(name, prefer_made, lambda todo: todo is not but and todo.list_id == in_list)
        ) or self._best(name, prefer_made, lambda todo: todo is not but)
        if not candidates:
            raise NoSuchTodo(name)
        if len(candidates) > 1:
            kind = "open todos" if candidates[0].is_open else "todos"
            raise Refused.of("several_match", kind=kind, candidates=described(self._draft.workspace, candidates))
        return candidates[0]

    def best(self, name: Name) -> list[Todo]:
        return self._best(name, False)

    def stored(self, name: Name) -> list[Todo]:
        """All that have its words, as they stood before the call."""
        if name.search not in self._loaded.found:
            raise NotSearched(name.search, *(each.search for each in self._names if not self._by_id(each)))
        return [self._draft.stored_todos[todo_id] for todo_id in reversed(self._loaded.found[name.search].ids)]

    def _by_id(self, name: Name) -> Todo | None:
        todos = self._draft.todos
        return todos.get(name.text.lower()) or todos.get(name.text) if name.may_be_id else None

    def _best(self, name: Name, prefer_made: bool, admits: Callable[[Todo], bool] = lambda _: True) -> list[Todo]:
        for tier in self._tiers(name, prefer_made, admits):
            if found := [todo for each in tier if (todo := self._draft.todos.get(each.id)) and admits(todo)]:
                # The search ignores accents and hyphens, yet "ch 1-2" must not stand in the way of "ch 12".
                to_the_letter = [todo for todo in found if todo.title.casefold() == name.text.casefold()]
                return to_the_letter or found
        return []

    def _tiers(self, name: Name, prefer_made: bool, admits: Callable[[Todo], bool]) -> Iterator[Sequence[Todo]]:
        key = searchable(name.text)
        equal_made = list(islice(filter(admits, reversed(self._made.get(key, {}).values())), 1))
        if prefer_made:
            yield equal_made
        stored = self.stored(name)
        open_todos, closed = [todo for todo in stored if todo.is_open], [todo for todo in stored if not todo.is_open]
        yield [todo for todo in open_todos if searchable(todo.title) == key]
        if not prefer_made:
            yield open_todos
            yield equal_made
        words = [joined for joined, _ in query_words(name.text)]
        holding = (todos.values() for title, todos in self._made.items() if any(word in title for word in words))
        yield [todo for todos in holding for todo in todos if has_whole_words(todo.title, name.text)]
        yield open_todos
        # Of a series' closed occurrences, the latest is the one that is meant.
        latest = [todo for todo in closed if not any(todo.next_id == each.id for each in closed)]
        yield [todo for todo in latest if searchable(todo.title) == key]
        yield latest


async def ids_named(repository: Repository, texts: Sequence[str], *, must_exist: bool = False) -> tuple[str, ...]:
    """For filters, which SQL applies: the ids of todos that were named by title. What names none stays as it is."""
    names = [Name(text, "any", with_archived=True) for text in texts]
    ids = tuple(name.text.lower() for name in names)
    async with offering_near_titles(repository):
        look_up = LookUp(
            await repository.drafts.load(Selection(ids, tuple(dict.fromkeys(name.search for name in names))))
        )
        return tuple(look_up.one(name).id if must_exist or look_up.best(name) else name.text.lower() for name in names)


@asynccontextmanager
async def offering_near_titles(repository: Repository) -> AsyncIterator[None]:
    """Adds to a miss the closed or archived todos that match, and open ones with a near spelling or one word."""
    try:
        yield
    except NoSuchTodo as miss:
        title, most = miss.name.text, _CANDIDATES_SHOWN + 1
        words = sorted(dict.fromkeys(_WORD.findall(title)), key=len, reverse=True)[:_WORDS_TRIED]
        requests = [
            PageRequest(Filter(query=title, status=status, with_archived=True), most) for status in ("all", "trashed")
        ]
        requests += [PageRequest(Filter(query=word, status="open"), most) for word in words]
        workspace, (anywhere, trashed, *pages) = await repository.pages.read([*requests, *spelling_requests(title)])
        pages, alike = pages[: len(words)], pages[len(words) :]
        exact = [todo for todo in (*anywhere.todos, *trashed.todos) if has_whole_words(todo.title, title)]
        near = [todo for page in sorted(pages, key=lambda page: page.total) for todo in page.todos]
        if candidates := list({todo.id: todo for todo in (*exact[:3], *spelled_nearly(title, alike), *near)}.values()):
            miss.for_model = Message(
                "maybe_one_of", missing=miss.for_model, candidates=described(workspace, candidates)
            ).words("model")
        elif not miss.name.is_id:
            miss.for_model = Message("try_other_words", missing=miss.for_model).words("model")
        raise


def spelling_requests(text: str) -> list[PageRequest]:
    """One typing mistake leaves the start or the end of a word as it should be, so these find the word meant."""
    word = max(searchable(text).split(), key=len, default="")
    size = (len(word) - 1) // 2
    parts = dict.fromkeys((word[:size], word[-size:])) if len(word) >= SHORTEST_MISSPELT else ()
    return [PageRequest(Filter(query=part, status="open"), _SPELLINGS_COMPARED) for part in parts]


def spelled_nearly(text: str, pages: Iterable[Page]) -> list[Todo]:
    found = {todo.id: todo for page in pages for todo in page.todos}
    words = sorted(searchable(text).split(), key=len)[-_WORDS_TRIED:]
    return list(islice((todo for todo in found.values() if has_nearly_words(todo.title, words)), _CANDIDATES_SHOWN))


def described(workspace: Workspace, candidates: list[Todo]) -> list[Message]:
    """With all that could tell namesakes apart."""
    messages = []
    for todo in candidates:
        home, due = workspace.lists[todo.list_id], todo.due_at and todo.due_at.astimezone(workspace.zone)
        assignee = workspace.member_names(home.id).get(todo.assignee_id or "")
        facts = (
            todo.section and f"section {quoted(todo.section)}",
            todo.parent_id and f"subtask of {todo.parent_id}",
            assignee and f"assigned to {quoted(assignee)}",
            "in the trash" if todo.trashed_at else todo.completed_at and "completed",
            f"due {due:%Y-%m-%dT%H:%M}" if due else todo.due_on and f"due {todo.due_on}",
        )
        where, told = "the archived list " if home.archived else "", "".join(f", {fact}" for fact in facts if fact)
        messages.append(Message("candidate", todo=todo, where=where, list=home, facts=told))
    return messages
