"""Entries become todos and lists within Duebook's limits. What exceeds a limit moves to the notes."""

from duebook.domain import limits
from duebook.domain.errors import Refused
from duebook.domain.text import distinct_tags, fold, one_line, storable
from duebook.domain.todo import INBOX, Todo, TodoList, new_id
from duebook.formats.pipeline.nesting import nest
from duebook.formats.pipeline.reading import Entry, Reading, too_many_todos
from duebook.formats.pipeline.timing import schedule

_UNTITLED = "(untitled)"


class _Lists:
    """The file's lists, with names that differ only in case or accents as one."""

    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        self._by_spelling: dict[str, TodoList] = {}
        self.by_key: dict[str, TodoList] = {}

    def named(self, spelling: str) -> TodoList:
        if spelling not in self._by_spelling:
            name = one_line(spelling) or INBOX
            if len(name) > limits.NAME_CHARACTERS:
                self._reading.warn(f"A list's name is cut to {limits.NAME_CHARACTERS} characters", name, "list")
                name = _cut(name, limits.NAME_CHARACTERS)
            self._by_spelling[spelling] = self.by_key.setdefault(fold(name), TodoList(new_id(), name))
            if len(self.by_key) > limits.LISTS_PER_USER:
                raise Refused(f"An account holds at most {limits.LISTS_PER_USER:,} lists. Import into one list.")
        return self._by_spelling[spelling]

    def describe(self, described: list[TodoList]) -> None:
        """A deleted list comes along only for the sake of its todos in the trash, and yields to a live namesake."""
        in_use = {entry.list_name for entry in self._reading.entries}
        for each in sorted(described, key=lambda each: each.deleted_at is None):
            if each.deleted_at is None or each.name in in_use:
                found = self.named(each.name)
                found.archived = each.archived
                found.deleted_at = each.deleted_at and self._reading.workspace.now


def assemble(reading: Reading, into_list: str | None) -> tuple[list[TodoList], list[Todo]]:
    _drop_blanks(reading)
    lists = _Lists(reading)
    if into_list:
        _gather(reading, into_list)
    else:
        lists.describe(reading.lists)

    todos: list[Todo] = []
    made: dict[int, Todo] = {}
    for index, parent_index, depth in nest(reading):
        entry = reading.entries[index]
        parent = None if parent_index is None else made[parent_index]
        todo = made[index] = _todo(entry, parent.list_id if parent else lists.named(entry.list_name).id, reading)
        if parent and (todo.trashed_at or not parent.trashed_at):
            todo.parent_id = parent.id
        todos.append(todo)
        reading.advance("Checking", len(made), len(reading.entries))
        if entry.notes:
            todos += _set_notes(todo, entry, depth, reading)
    if len(todos) > limits.IMPORT_TODOS:
        raise too_many_todos()
    _link_occurrences(reading.entries, made)
    live = {todo.list_id for todo in todos if not todo.trashed_at}
    for each in lists.by_key.values():
        if each.id in live:
            each.deleted_at = None
    return list(lists.by_key.values()), todos


def _link_occurrences(entries: list[Entry], made: dict[int, Todo]) -> None:
    """Links only lead forward, so they cannot form a cycle."""
    later: dict[str | None, str] = {}
    for index in reversed(range(len(entries))):
        entry = entries[index]
        if entry.next_key:
            made[index].next_id = later.pop(entry.next_key, None)
        later[entry.key] = made[index].id


def _drop_blanks(reading: Reading) -> None:
    """Leave out the entries that say nothing, as apps keep the empty lines that people leave behind."""
    parents = {entry.parent_key for entry in reading.entries} - {None}

    def says_something(entry: Entry) -> bool:
        if entry.title.strip() or entry.due or entry.deadline or entry.key in parents:
            return True
        if any(text.strip() for text in (*entry.notes, *entry.tags)):
            return True
        reading.warn("Empty todos are left out", "")
        return False

    reading.entries = list(filter(says_something, reading.entries))


def _gather(reading: Reading, into_list: str) -> None:
    names = {entry.list_name for entry in reading.entries} - {""}
    as_tags = {name for name in names if len(names) > 1 and fold(name) not in (fold(into_list), fold(INBOX))}
    for entry in reading.entries:
        if entry.list_name in as_tags:
            entry.tags.append(entry.list_name)
            reading.warn("The file's own lists become tags", entry.list_name)
        entry.list_name = into_list


def _todo(entry: Entry, list_id: str, reading: Reading) -> Todo:
    todo = Todo(
        id=new_id(),
        list_id=list_id,
        title=_title(entry, reading),
        priority=entry.priority,
        tags=_tags(entry, reading) if entry.tags else (),
        remind=_minutes(entry, "Reminder", entry.remind, reading),
        minutes=_minutes(entry, "Duration", entry.minutes, reading),
        assignee_id=reading.workspace.profile.user_id if entry.mine else None,
        due_shift=entry.due_shift,
        start_shift=entry.start_shift,
        added_by=reading.workspace.profile.user_id,
    )
    schedule(todo, entry, reading)
    if len(entry.list_name) > limits.NAME_CHARACTERS:
        entry.notes.append(f"List: {entry.list_name[: limits.TITLE_CHARACTERS]}")
    return todo


def _title(entry: Entry, reading: Reading) -> str:
    title = one_line(entry.title)
    if not title:
        first_line = next((one_line(note.strip().partition("\n")[0]) for note in entry.notes if note.strip()), "")
        title = _cut(first_line, limits.NAME_CHARACTERS) or _UNTITLED
        reading.warn("A todo without a title is given one", title)
    elif len(title) > limits.TITLE_CHARACTERS:
        entry.notes.insert(0, entry.title)
        reading.spend(len(title))
        reading.warn(f"A title is cut to {limits.TITLE_CHARACTERS} characters, and is whole in the notes", title)
        title = _cut(title, limits.TITLE_CHARACTERS)
    return title


def _tags(entry: Entry, reading: Reading) -> tuple[str, ...]:
    distinct = distinct_tags(filter(None, map(one_line, entry.tags)))
    kept = [tag for tag in distinct if len(tag) <= limits.NAME_CHARACTERS][: limits.TAGS]
    if len(kept) < len(distinct):
        left = ", ".join(tag for tag in distinct if tag not in kept)
        reading.keep(entry, "Tags", left, f"are over {limits.TAGS}, or one is over {limits.NAME_CHARACTERS} characters")
    return tuple(kept)


def _minutes(entry: Entry, label: str, minutes: int | None, reading: Reading) -> int | None:
    if minutes and not 0 < minutes <= limits.MINUTES:
        reading.keep_unread(entry, label, f"{minutes} minutes")
        return None
    return minutes or None


def _set_notes(todo: Todo, entry: Entry, depth: int, reading: Reading) -> list[Todo]:
    """Gives the further todos that hold what does not fit."""
    notes, size = storable("\n".join(entry.notes)), limits.NOTES_CHARACTERS
    todo.notes = notes[:size] if notes.strip() else None
    if todo.notes is None or len(notes) <= size:
        return []
    reading.warn(f"Notes of over {size:,} characters go on in subtasks", todo.title)
    return [
        Todo(
            id=new_id(),
            list_id=todo.list_id,
            title=f"Notes, part {part}: {_cut(todo.title, limits.NAME_CHARACTERS)}",
            notes=notes[start : start + size],
            parent_id=todo.id if depth < limits.SUBTASK_DEPTH else todo.parent_id,
            completed_at=todo.completed_at,
            trashed_at=todo.trashed_at,
            added_by=todo.added_by,
        )
        for part, start in enumerate(range(size, len(notes), size), 2)
    ]


def _cut(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"
