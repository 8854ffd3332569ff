"""Adding todos, safely under retries."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from datetime import datetime, timedelta
from functools import cached_property
from itertools import dropwhile
from operator import attrgetter

from msgspec.structs import replace

from duebook.db.repository import Repository
from duebook.db.saving import ChangeRecord
from duebook.db.selection import Loaded
from duebook.domain import limits
from duebook.domain.edits.adding import add_todo
from duebook.domain.edits.blocking import set_blockers
from duebook.domain.edits.draft import Draft, Extra
from duebook.domain.edits.lists import file_new_lists
from duebook.domain.edits.placing import is_next_after
from duebook.domain.errors import Refused, about_item
from duebook.domain.fields import PLAIN_FIELDS
from duebook.domain.messages import Message
from duebook.domain.names import bare, has_whole_words, titles_alike
from duebook.domain.requests import TOP, ById, Fields, NewTodo
from duebook.domain.text import fold_name, searchable, sha256_hex
from duebook.domain.todo import INBOX, Todo
from duebook.services.look_up import LookUp, Name, offering_near_titles, selection_of
from duebook.services.write import NotSearched, Outcome, Write, write

_COMPARED = attrgetter(
    *("title", "list_id", "parent_id", "due_on", "deadline", "start", "someday", "notes", "repeat"),
    *("repeat_from_completion", "if_missed", "skip_dates", "assignee_id", "rotation", "notify", "notify_everyone"),
    *(field.name for field in PLAIN_FIELDS),
)


class Addition:
    """The part of a change that adds these todos. `batch` is the argument that held them, for errors to name."""

    def __init__(self, repository: Repository, items: Sequence[NewTodo], batch: str = "todos") -> None:
        titles = [title for item in items for title in (item.title, *item.subtasks) if title]
        names = [name for item in items for name in _names_in(item)]
        made_here = set(map(searchable, titles)) if names else set()
        existing = (
            Name(item.title, list=item.list, may_be_id=False) for item in items if item.skip_existing and item.title
        )
        default_list = ById(token.list_id) if (token := repository.token) and token.list_id else INBOX
        self._items, self._names, self._batch, self.titles = items, names, batch, titles
        self.selection = replace(
            selection_of([*(name for name in names if searchable(name.text) not in made_here), *existing]),
            lists=tuple(dict.fromkeys(item.list or default_list for item in items)),
            extras=frozenset(extra for item in items for extra in extras_for(item)),
            adding=tuple(dict.fromkeys(item.title for item in items if item.title)),
            fingerprint=sha256_hex(repr(items)) if names else None,
        )
        self.is_large = len(titles) > limits.BATCH_ITEMS
        self.already_added: set[str] = set()

    def apply(self, loaded: Loaded) -> list[Todo]:
        """Returns each item's todo, which may have been there already."""
        _overlook_first_try(loaded)
        added = _add_all(loaded, self._items, self._names, self._batch)
        self.already_added = {todo.id for todo in added if todo.id in loaded.draft.stored_todos}
        return added


class PendingAddition:
    """One try's addition beside edits. It comes after them, or as soon as one of them links to a todo that it adds."""

    def __init__(self, addition: Addition, loaded: Loaded) -> None:
        self._addition, self._loaded = addition, loaded

    @cached_property
    def todos(self) -> list[Todo]:
        return self._addition.apply(self._loaded)

    def todo_named(self, name: Name, in_list: str | None) -> Todo | None:
        """As in an add, a new todo goes before a stored one that fits no better. None if no new title fits."""
        text, titles = name.text, self._addition.titles
        if not any(searchable(title) == searchable(text) or has_whole_words(title, text) for title in titles):
            return None
        look_up = LookUp(self._loaded)
        for todo in self.todos:
            _note_made(self._loaded.draft, look_up, todo)
        return look_up.one(name, in_list=in_list, prefer_made=True)


async def add_todos(repository: Repository, items: Sequence[NewTodo], folder: str | None = None) -> Outcome:
    addition = Addition(repository, items)

    def edit(loaded: Loaded, record: ChangeRecord) -> None:
        record.fingerprint = addition.selection.fingerprint
        added = addition.apply(loaded)
        if folder:
            file_new_lists(
                loaded.draft, (todo.list_id for todo in added if todo.id not in addition.already_added), folder
            )

    async with offering_near_titles(repository):
        outcome = await write(repository, Write(addition.selection, edit, "add", is_large=addition.is_large))
    outcome.already_added = addition.already_added
    return outcome


def extras_for(given: Fields) -> Iterator[Extra]:
    """What setting these fields will need loaded. One that is missed here only costs a round trip."""
    if given.after:
        yield "order"
    if given.blocked_by:
        yield "links"


def _neighbour(item: NewTodo, text: str) -> Name:
    return Name(text, "all", list=item.list)


def _original(text: str) -> Name:
    return Name(text, "all", with_archived=True)  # a template may be long done, or put away


def _names_in(item: NewTodo) -> Iterator[Name]:
    if item.parent:
        yield Name(item.parent)
    if item.copy_of:
        yield _original(item.copy_of)
    yield from (_neighbour(item, text) for text in (item.after, *item.blocked_by) if text and text != TOP)


def _overlook_first_try(loaded: Loaded) -> None:
    """In a retry, words mean what they meant at first, though they may also fit what was added then."""
    stored, earlier = loaded.draft.stored_todos, loaded.earlier
    first = stored.get(earlier.subject_id or "") if earlier else None
    if earlier and first and earlier.author_id == loaded.draft.workspace.profile.user_id:
        in_order = dropwhile(lambda todo: todo is not first, stored.values())
        made = {todo.id for todo in in_order if (todo.added_by, todo.added_at) == (earlier.author_id, earlier.made_at)}
        for found in loaded.found.values():
            found.ids = [todo_id for todo_id in found.ids if todo_id not in made]


def _add_all(loaded: Loaded, items: Sequence[NewTodo], names: list[Name], batch: str) -> list[Todo]:
    draft, look_up = loaded.draft, LookUp(loaded, names)
    _need_earlier_copies(loaded, items)
    recent, titles = _recently_added(draft), {title for item in items for title in (item.title, *item.subtasks)}
    existing = _open_by_title(draft) if any(item.skip_existing for item in items) else {}
    added: list[Todo] = []
    for index, item in enumerate(items):
        with about_item(batch, index, len(items)):
            todo = add_todo(draft, by_ids := _with_ids(draft, look_up, item))
        # The app gives each of its adds an id, and sends a retry with the same key.
        twin = None if item.new_id else _find_duplicate(draft, by_ids, todo, recent[_given_fields(todo)], titles)
        if item.skip_existing and not twin:
            twin = _find_existing(draft, item, todo, existing[searchable(todo.title)])
        if twin:
            for repeated in [todo, *draft.descendants(todo)]:
                draft.remove(repeated)
            todo = twin
        draft.feature(todo)
        added.append(todo)
        if names:
            _note_made(draft, look_up, todo)
    if any(item.blocked_by for item in items):
        _link(draft, look_up, items, added, batch)
    _warn_about_resemblances(loaded, [todo for item, todo in zip(items, added, strict=True) if not item.copy_of])
    return added


def _link(draft: Draft, look_up: LookUp, items: Sequence[NewTodo], added: list[Todo], batch: str) -> None:
    """Of steps with one title, a step waits for the nearest before it, or else for the nearest after it."""
    for todo in reversed(added):
        _note_made(draft, look_up, todo)
    for index, (item, todo) in enumerate(zip(items, added, strict=True)):
        if item.blocked_by and not (item.skip_existing and todo.id in draft.stored_todos):
            with about_item(batch, index, len(items)):
                blockers = (
                    look_up.one(_neighbour(item, text), in_list=todo.list_id, prefer_made=True, but=todo)
                    for text in item.blocked_by
                )
                set_blockers(draft, todo, [blocker.id for blocker in blockers])
            if item.after and len(items) == 1:
                _warn_about_followers(draft, todo)
        _note_made(draft, look_up, todo)


def _note_made(draft: Draft, look_up: LookUp, todo: Todo) -> None:
    for each in (*draft.descendants(todo), todo):
        look_up.note_made(each)


def _need_earlier_copies(loaded: Loaded, items: Sequence[NewTodo]) -> None:
    """A retry is spotted by its title, which a copy named by id may leave to its original."""
    originals = (loaded.draft.todos.get(item.copy_of.lower()) for item in items if item.copy_of and not item.title)
    if searches := {_original(each.title).search for each in originals if each} - loaded.found.keys():
        raise NotSearched(*searches)


def _warn_about_followers(draft: Draft, inserted: Todo) -> None:
    """A step put into a chain does not hold up the rest of it by itself."""
    stored = (draft.todos[todo_id] for todo_id in draft.stored_todos if todo_id != inserted.id)
    followers = [todo for todo in stored if todo.is_open and set(todo.blocked_by) & set(inserted.blocked_by)]
    if followers:
        draft.warn("followers_do_not_wait", todo=inserted, followers=followers)


def _with_ids(draft: Draft, look_up: LookUp, item: NewTodo) -> NewTodo:
    if not (item.parent or item.after or item.copy_of):
        return item
    home = draft.workspace.find_list(item.list) if isinstance(item.list, str) else item.list
    parent = (
        look_up.one(Name(item.parent), in_list=home.id if home else None, prefer_made=True) if item.parent else None
    )
    after = item.after
    if after and after != TOP:
        after = look_up.one(_neighbour(item, after), in_list=parent.list_id if parent else None, prefer_made=True).id
    copy_of = item.copy_of and _copied(look_up, item.copy_of).id
    return replace(item, parent=parent and parent.id, after=after, copy_of=copy_of)


def _copied(look_up: LookUp, text: str) -> Todo:
    original = look_up.one(_original(text), prefer_made=True)
    if original.trashed_at:
        raise Refused.of("in_trash", todo=original)
    return original


def _recently_added(draft: Draft) -> defaultdict[Hashable, list[Todo]]:
    since, author = draft.workspace.now - limits.RETRY_WINDOW, draft.workspace.profile.user_id
    by_fields: defaultdict[Hashable, list[Todo]] = defaultdict(list)
    for todo in draft.stored_todos.values():
        is_recent = todo.is_open and todo.added_by == author and todo.added_at and todo.added_at > since
        if is_recent and draft.todos.get(todo.id) == todo:  # one that this call has ticked or changed is not meant
            draft.need_notes(todo)
            by_fields[_given_fields(todo)].append(todo)
    return by_fields


def _given_fields(todo: Todo) -> Hashable:
    section = None if todo.parent_id else bare(todo.section or "")
    return _COMPARED(todo), frozenset(map(fold_name, todo.tags)), section


def _find_duplicate(
    draft: Draft, item: NewTodo, todo: Todo, candidates: list[Todo], titles: set[str | None]
) -> Todo | None:
    """The earlier todo that this one repeats. Each stands for one item only, so a call may add two alike."""
    subtasks = [subtask.title for subtask in draft.subtasks(todo)]
    counts_from_now = any(moment and moment.from_now for moment in (item.due, *item.remind_at))
    for candidate in candidates:
        theirs = [sub.title for sub in draft.subtasks(candidate) if not sub.trashed_at and sub.id in draft.stored_todos]
        # "+20min" sent again a little later is a later moment, yet the same request.
        slack = draft.workspace.now - (candidate.added_at or draft.workspace.now) + timedelta(minutes=1)
        is_itself = candidate.id in (item.copy_of, item.after)
        if (
            theirs[: len(subtasks)] == subtasks
            and _same_moments(candidate, todo, slack * counts_from_now)
            and not is_itself
            and _waits_as_asked(draft, candidate, item)
            and _lies_as_asked(draft, candidate, item, titles)
        ):
            candidates.remove(candidate)
            return candidate
    return None


def _open_by_title(draft: Draft) -> defaultdict[str, list[Todo]]:
    by_title: defaultdict[str, list[Todo]] = defaultdict(list)
    for todo in draft.todos.values():
        if todo.is_open:
            by_title[searchable(todo.title)].append(todo)
    return by_title


def _find_existing(draft: Draft, item: NewTodo, todo: Todo, namesakes: list[Todo]) -> Todo | None:
    """The one in its list and under its parent, and in its section if it names one."""
    for other in namesakes:
        in_section = not item.section or bare(item.section) == bare(other.section or "")
        if in_section and (other.list_id, other.parent_id) == (todo.list_id, todo.parent_id):
            draft.warn("existing_left_alone")
            return other
    return None


def _waits_as_asked(draft: Draft, earlier: Todo, item: NewTodo) -> bool:
    def means(text: str, blocker: Todo) -> bool:
        return text.lower() == blocker.id or has_whole_words(blocker.title, text)

    if item.copy_of and not item.blocked_by:
        return True
    blockers = [draft.todos[todo_id] for todo_id in earlier.blocked_by if todo_id in draft.todos]
    return len(blockers) <= len(item.blocked_by) and all(
        any(means(text, blocker) for blocker in blockers) for text in item.blocked_by
    )


def _lies_as_asked(draft: Draft, earlier: Todo, item: NewTodo, titles: set[str | None]) -> bool:
    """Only what came with it, and comes again now, may lie between it and the todo that it is to follow."""
    if not item.after:
        return True
    anchor = None if item.after in (TOP, item.parent) else draft.require(item.after)
    along = (each for each in draft.stored_todos.values() if each.added_at == earlier.added_at and each.title in titles)
    return is_next_after(draft, earlier, anchor, along)


def _same_moments(earlier: Todo, todo: Todo, slack: timedelta) -> bool:
    def moments(each: Todo) -> list[datetime]:
        return [*([each.due_at] if each.due_at else []), *each.remind_at]

    return (bool(earlier.due_at), len(earlier.remind_at)) == (bool(todo.due_at), len(todo.remind_at)) and all(
        timedelta() <= new - old <= slack for old, new in zip(moments(earlier), moments(todo), strict=True)
    )


def _warn_about_resemblances(loaded: Loaded, added: list[Todo]) -> None:
    draft = loaded.draft
    closed = {todo.id for todo in draft.todos.values() if not todo.is_open} if loaded.similar else ()
    others = [(*each, searchable(each[2])) for each in loaded.similar if each[0] not in closed]
    alike = []
    for todo in added if others else ():
        if todo.id not in draft.stored_todos and not todo.parent_id:
            key = searchable(todo.title)
            near = (each for each in others if each[1] == todo.list_id and (key in each[3] or each[3] in key))
            if other := next((each for each in near if titles_alike(each[2], todo.title)), None):
                alike.append(Message("resembles", title=todo.title[:60], other=Todo(*other[:3])))
    if alike:
        draft.warn("resemblances", pairs=alike)
