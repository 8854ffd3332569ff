"""A file's entries become lists of todos, nested, linked and in order."""

from collections import defaultdict
from datetime import UTC, datetime
from unicodedata import normalize

from duebook.domain import limits
from duebook.domain.errors import Refused
from duebook.domain.file_formats import ImportFormat
from duebook.domain.import_types import ROW_SOURCE, ParsedFile
from duebook.domain.text import fold, fold_name, one_line, sha256_hex
from duebook.domain.todo import INBOX, Todo, TodoList, new_id
from duebook.formats.pipeline.dependencies import EntryIndex, link_blockers, link_occurrences
from duebook.formats.pipeline.import_context import Entry, ImportContext, too_many_todos, truncate
from duebook.formats.pipeline.list_notes import gather_list_notes
from duebook.formats.pipeline.personal_settings import with_todo_ids
from duebook.formats.pipeline.subtask_tree import nest
from duebook.formats.pipeline.truncation import build_comments, build_time_entries, build_todo, set_notes


class _Lists:
    """The file's lists, with names that differ only in case or accents as one."""

    def __init__(self, context: ImportContext) -> None:
        self._context = context
        self._by_spelling: dict[str, TodoList] = {}
        self._sections: defaultdict[str, dict[str, str]] = defaultdict(dict)
        self._deleted = sum(each.deleted_at is not None for each in context.lists)  # those do not count
        self.by_key: dict[str, TodoList] = {}

    def named(self, spelling: str) -> TodoList:
        if spelling not in self._by_spelling:
            name = one_line(spelling) or INBOX
            if len(name) > limits.NAME_CHARACTERS:
                self._context.warn(f"A list's name is cut to {limits.NAME_CHARACTERS} characters", name, "list")
                name = truncate(name, limits.NAME_CHARACTERS)
            self._by_spelling[spelling] = self.by_key.setdefault(fold(name), TodoList(new_id(), name))
            if len(self.by_key) > limits.LISTS_PER_USER + self._deleted:
                raise Refused(f"An account holds at most {limits.LISTS_PER_USER:,} lists. Import into one list.")
        return self._by_spelling[spelling]

    def section(self, list_id: str, entry: Entry, *, lasts: bool) -> str | None:
        """In its first spelling. A todo in the trash may name one that has been removed."""
        if not (name := one_line(entry.section or "")):
            return None
        if len(name) > limits.NAME_CHARACTERS:
            self._context.add_note(entry, "Section", name, f"is cut to {limits.NAME_CHARACTERS} characters")
            name = truncate(name, limits.NAME_CHARACTERS)
        known = self._sections[list_id] if lasts else {}
        if fold_name(name) not in known and len(known) == limits.SECTIONS:
            self._context.add_note(entry, "Section", name, f"is one of over {limits.SECTIONS} in its list")
            return None
        return known.setdefault(fold_name(name), name)

    def declare_section(self, list_name: str, name: str) -> None:
        """So that it keeps its place, and comes along even if it is empty."""
        if name := truncate(one_line(name), limits.NAME_CHARACTERS):
            known = self._sections[self.named(list_name).id]
            if fold_name(name) in known or len(known) < limits.SECTIONS:
                known.setdefault(fold_name(name), name)
            else:
                self._context.warn(f"A list's sections beyond {limits.SECTIONS} are left out", name, "section")

    def finished(self) -> list[TodoList]:
        for each in self.by_key.values():
            each.sections = tuple(self._sections[each.id].values())
        return list(self.by_key.values())

    def describe(self, described: list[TodoList]) -> None:
        """A deleted list comes along only for the sake of its todos in the trash, and yields to a live namesake."""
        in_use = {entry.list_name for entry in self._context.entries}
        for each in sorted(described, key=lambda each: each.deleted_at is None):
            if each.deleted_at is None or each.name in in_use:
                found = self.named(each.name)
                found.archived, found.muted = each.archived, each.muted
                found.start, found.someday = each.start or found.start, each.someday
                found.folder = truncate(one_line(each.folder or ""), limits.NAME_CHARACTERS) or found.folder
                found.deleted_at = each.deleted_at and self._context.workspace.now


def build_todos(context: ImportContext, name: ImportFormat, into_list: str | None) -> ParsedFile:
    _drop_blanks(context)
    _put_in_order(context.entries)
    list_notes = gather_list_notes(context, into_list)
    lists = _Lists(context)
    if into_list:
        _move_to_one_list(context, into_list)
    else:
        lists.describe(context.lists)
    for list_name, section in context.sections:
        lists.declare_section(into_list or list_name, section)
    for list_name, notes in list_notes.items():
        lists.named(list_name).notes = notes

    entries, names = context.entries, EntryIndex(context.entries)
    made: dict[int, Todo] = {}
    parents: dict[int, int | None] = {}
    depths: dict[int, int] = {}
    for index, above, depth in nest(context, names):
        entry, parents[index], depths[index] = entries[index], above, depth
        if above is None:
            todo = made[index] = build_todo(entry, lists.named(entry.list_name).id, context)
            todo.section = lists.section(todo.list_id, entry, lasts=not todo.trashed_at)
            place = fold(one_line(entry.list_name) or INBOX)
        else:
            parent = made[above]
            if entries[above].closes_subtasks and parent.completed_at:
                _close_with(entry, parent, context)
            todo = made[index] = build_todo(entry, parent.list_id, context)
            todo.section, place = parent.section, parent.source_id or ""
            _note_other_place(entry, entries[above], context)
            if todo.trashed_at or not parent.trashed_at:
                todo.parent_id = parent.id
        todo.source_id = todo.source_id or _row_id(place, one_line(entry.title), _due_as_written(entry))
        context.report_progress("Checking", len(made), len(entries))
    _reopen_parents(context, made, parents)
    link_blockers(context, names, made, parents)
    link_occurrences(entries, names, made)

    imported = ParsedFile(name, lists.finished(), [])
    for index, todo in made.items():
        entry = entries[index]
        imported.todos.append(todo)
        if entry.comments:
            imported.comments += build_comments(todo, entry, context)
        if entry.time_entries:
            imported.comments += build_time_entries(todo, entry, context)
        if entry.notes:
            for part in set_notes(todo, entry, depths[index], context):
                part.source_id = _row_id(todo.source_id or "", part.title)
                imported.todos.append(part)
        if entry.earlier_list and not into_list:
            imported.earlier_lists[todo.id] = truncate(one_line(entry.earlier_list), limits.NAME_CHARACTERS)
        if entry.earlier_by_title:
            imported.earlier_by_title.add(todo.id)
        if entry.due_from_today:
            imported.due_from_today.add(todo.id)
        if entry.next_untouched and todo.next_id:
            imported.next_untouched.add(todo.id)
    if len(imported.todos) > context.most_todos:
        raise too_many_todos(context.most_todos)
    if context.personal:
        ids = {entries[index].key or "": todo.id for index, todo in made.items()}
        imported.personal = with_todo_ids(context.personal, ids)
    live = {todo.list_id for todo in imported.todos if not todo.trashed_at}
    for each in imported.lists:
        if each.id in live:
            each.deleted_at = None
    return imported


def _row_id(*parts: str) -> str:
    return ROW_SOURCE + sha256_hex(normalize("NFKC", "\n".join(parts)))[:20]


def _due_as_written(entry: Entry) -> str:
    """The same on whichever day the file is read, and however a spreadsheet has spelled the date."""
    due = entry.due
    if typed := due and entry.typed_dates.get(due.toordinal()):
        return f"{typed} {entry.at}"
    return f"{due.astimezone(UTC) if isinstance(due, datetime) and due.tzinfo else due} {entry.at}"


def _note_other_place(subtask: Entry, parent: Entry, context: ImportContext) -> None:
    own_list = "" if subtask.list_name in context.stand_in_lists else subtask.list_name
    for label, own, above in (("List", own_list, parent.list_name), ("Section", subtask.section, parent.section)):
        if own and own != above and fold(own) != fold(above or INBOX):
            context.add_note(subtask, label, own, "of a subtask gives way to its parent's")
    subtask.list_name, subtask.section = parent.list_name, parent.section


def _put_in_order(entries: list[Entry]) -> None:
    """The entries of a list that state their place change places among themselves."""
    places: defaultdict[str, list[int]] = defaultdict(list)
    for index, entry in enumerate(entries):
        if entry.order is not None:
            places[entry.list_name].append(index)
    for indexes in places.values():
        in_order = sorted((entries[index] for index in indexes), key=lambda entry: entry.order or 0)
        for index, entry in zip(indexes, in_order, strict=True):
            entries[index] = entry


def _close_with(entry: Entry, parent: Todo, context: ImportContext) -> None:
    if not entry.is_closed:
        entry.done, entry.cancelled = True, parent.cancelled
        context.warn("An unticked subtask of a closed todo is closed with it", entry.title)
    entry.done_at = entry.done_at or parent.completed_at


def _reopen_parents(context: ImportContext, made: dict[int, Todo], parents: dict[int, int | None]) -> None:
    for index, above in reversed(parents.items()):
        if above is not None and made[index].is_open and made[index].parent_id and made[above].completed_at:
            parent, entry = made[above], context.entries[above]
            label = "Cancelled" if parent.cancelled else "Completed"
            entry.notes.append(f"{label}: {entry.done_at:%Y-%m-%d}" if entry.done_at else label)
            context.warn("A closed todo with an open subtask is reopened, and says so in the notes", parent.title)
            parent.completed_at, parent.cancelled = None, False


def _drop_blanks(context: ImportContext) -> None:
    """Leave out the entries that say nothing, as apps keep the empty lines that people leave behind."""
    parents = {entry.parent_key for entry in context.entries} - {None}
    kept = []
    for entry in context.entries:
        has_text = any(text.strip() for text in (entry.title, *entry.notes, *entry.tags))
        if has_text or entry.due or entry.deadline or entry.comments or entry.key in parents:
            kept.append(entry)
        else:
            context.warn("Empty todos are left out", "")
    context.entries = kept


def _move_to_one_list(context: ImportContext, into_list: str) -> None:
    names = {entry.list_name for entry in context.entries} - {""}
    as_tags = {name for name in names if len(names) > 1 and fold(name) not in (fold(into_list), fold(INBOX))}
    for entry in context.entries:
        if entry.list_name in as_tags:
            entry.tags.append(entry.list_name)
            context.warn("The file's own lists become tags", entry.list_name)
        entry.list_name = into_list
    for each in context.lists:
        if each.folder or each.start or each.someday:
            context.warn("The folders and starts of the file's own lists are left out", each.name, "list")
