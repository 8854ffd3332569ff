"""A file's todos join an account: into the lists of their names, and without those that it already has."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable
from functools import partial

from msgspec.structs import replace

from duebook.domain import limits
from duebook.domain.edits.draft import Draft
from duebook.domain.edits.pauses import excuse_past
from duebook.domain.edits.scheduling import pin_to_zone
from duebook.domain.edits.sections import ensure_section
from duebook.domain.import_types import DUEBOOK_SOURCE, ImportMatches, ParsedFile, is_others_row
from duebook.domain.messages import Message
from duebook.domain.todo import Todo, TodoList
from duebook.domain.workspace import Workspace
from duebook.formats.pipeline.personal_settings import add_personal, with_todo_ids

_EARLIER = "earlier"  # marks the keys of todos that a release without row ids may have imported


class _Candidates:
    """Stored todos, each under several keys. Each can be taken once."""

    def __init__(self, stored: list[Todo], keys_of: Callable[[Todo], list[Hashable]]) -> None:
        self._taken: set[str] = set()
        self._by_key: defaultdict[Hashable, list[Todo]] = defaultdict(list)
        for todo in reversed(stored):
            for key in keys_of(todo):
                self._by_key[key].append(todo)

    def take(self, *keys: Hashable) -> Todo | None:
        for waiting in filter(None, map(self._by_key.get, keys)):
            while waiting:
                if (found := waiting.pop()).id not in self._taken:
                    self._taken.add(found.id)
                    return found
        return None


class Merge:
    def __init__(self, imported: ParsedFile, workspace: Workspace) -> None:
        self._imported, self._workspace = imported, workspace
        self._target_lists = _target_lists(imported.lists, workspace)
        self._earlier_lists = {name: workspace.find_list(name) for name in set(imported.earlier_lists.values())}
        homes = filter(None, (*self._target_lists.values(), *self._earlier_lists.values()))
        self.stored_list_ids = [home.id for home in homes if home.id in workspace.lists]
        self.matched_rows: dict[str, str] = {}  # the source ids of rows that matched by what they say, by their todos
        self._same: dict[str, Todo] = {}  # by the id of the file's todo
        self._list_ids: dict[str, str] = {}  # where each of the file's todos is, or will be
        self.stored_parent_ids: tuple[str, ...] = ()  # of new subtasks: the draft must hold them
        self.already_there: list[Todo] = []
        self._differences: list[Message] = []  # how those differ now from the file
        self.new: list[Todo] = []

    def compare(self, stored: ImportMatches) -> None:
        """The same `source_id`; or else equal list, parent, title, due and completion. Each matches one."""
        todos = self._imported.todos
        candidates = _Candidates(stored.todos, partial(self._keys, stored))
        # Of equal rows, a ticked one goes to a todo that is ticked.
        for other_tick in (False, True):
            for todo in todos:
                if todo.id not in self._same and (found := candidates.take(*self._wanted_ids(todo, other_tick))):
                    self._same[todo.id] = found
        for todo in todos:
            parent = self._same.get(todo.parent_id or "")
            list_id = self._list_ids[todo.parent_id] if todo.parent_id else self._target_lists[todo.list_id].id
            may_match = stored.todos and todo.id not in self._same and (parent or not todo.parent_id)
            if may_match and (found := candidates.take(*self._wanted_content(todo, list_id, parent))):
                self._same[todo.id], self.matched_rows[found.id] = found, todo.source_id or ""
            self._list_ids[todo.id] = self._same[todo.id].list_id if todo.id in self._same else list_id
        self.already_there = [todo for todo in todos if todo.id in self._same]
        for todo in self.already_there:
            if changes := self._changes_since(todo, self._same[todo.id]):
                self._differences.append(Message("import_row_now", title=todo.title, changes=changes))
        parents = (self._same.get(todo.parent_id or "") for todo in todos if todo.id not in self._same)
        self.stored_parent_ids = tuple(sorted({parent.id for parent in parents if parent}))

    def _keys(self, stored: ImportMatches, todo: Todo) -> list[Hashable]:
        """Another member's row may be one of their own "Inbox", so it counts only in the list that it is in now."""
        only_in = todo.list_id if is_others_row(todo, self._workspace.profile.user_id) else None
        sources = [(DUEBOOK_SOURCE + todo.id, None), (todo.source_id, only_in)]
        sources += [(each, None) for each in stored.source_ids.get(todo.id, ())]
        ids = [(*source, bool(todo.trashed_at), bool(todo.completed_at)) for source in sources if source[0]]
        content = self._content_keys(todo, todo.list_id, todo.parent_id)
        if (todo.position or 0) >= stored.row_ids_since:
            return [*ids, *content]
        return [*ids, *content, *((_EARLIER, key) for key in content), _title_key(todo, todo.list_id)]

    def _wanted_content(self, todo: Todo, list_id: str, parent: Todo | None) -> list[Hashable]:
        """In its own list, or else as an earlier release would have read it."""
        count = 2 if todo.id in self._imported.due_from_today else 1
        keys = self._content_keys(todo, list_id, parent.id if parent else None)[:count]
        if not parent and (earlier := self._earlier_lists.get(self._imported.earlier_lists.get(todo.id, ""))):
            keys += [(_EARLIER, key) for key in self._content_keys(todo, earlier.id, None)[:count]]
        if todo.id in self._imported.earlier_by_title:
            keys.append(_title_key(todo, list_id))
        return keys

    def _wanted_ids(self, todo: Todo, other_tick: bool) -> list[Hashable]:
        """What lies in the trash is no reason to leave out a todo that does not."""
        return [
            (todo.source_id, list_id, is_trashed, bool(todo.completed_at) != other_tick)
            for is_trashed in ((True, False) if todo.trashed_at else (False,))
            for list_id in (None, self._target_lists[todo.list_id].id)
        ]

    def _changes_since(self, row: Todo, stored: Todo) -> list[Message]:
        is_moved = (row.due_on, row.due_at) != (stored.due_on, stored.due_at)
        found = (
            row.is_open != stored.is_open and Message("import_now_open" if stored.is_open else "import_now_closed"),
            row.title != stored.title and Message("import_now_called", title=stored.title),
            not stored.trashed_at
            and self._target_lists[row.list_id].id != stored.list_id
            and Message("import_now_in", list=self._workspace.lists[stored.list_id]),
            is_moved and row.id not in self._imported.due_from_today and Message("import_now_moved"),
        )
        return [change for change in found if change]

    def _content_keys(self, todo: Todo, list_id: str, parent_id: str | None) -> list[Hashable]:
        """With its due, and on any day: "in 5 days" or "every Monday" falls on another day each time it is read."""
        place = (list_id, parent_id, todo.title, bool(todo.completed_at), bool(todo.trashed_at))
        due, clock = todo.due_at or todo.due_on, todo.due_at and todo.due_at.astimezone(self._workspace.zone).time()
        return [(*place, due), (*place, bool(due), todo.repeat, clock)]

    def add_to(self, draft: Draft) -> None:
        workspace, imported = draft.workspace, self._imported
        only_viewed: Counter[str] = Counter()
        used = {self._list_ids[todo.id] for todo in imported.todos if todo.id not in self._same}
        named = {todo.list_id for todo in imported.todos}
        imported_before = {todo.list_id for todo in self.already_there}
        for wanted in imported.lists:
            # A list whose todos are all elsewhere by now was renamed or merged, and is not made again.
            if (home := self._target_lists[wanted.id]).id not in workspace.lists and (
                home.id in used or wanted.id not in named
            ):
                if home.deleted_at:
                    workspace.lists[home.id] = replace(home)
                else:
                    workspace.add_list(replace(home, folder=_folder_for(home, workspace)))
            elif home.id in workspace.lists and home.role != "viewer" and wanted.id not in imported_before:
                # Only the first time, or what was removed since would come back.
                _add_details(draft, wanted, workspace.lists[home.id])
        for read in imported.todos:
            if read.id not in self._same:
                if (home := workspace.lists[self._list_ids[read.id]]).role == "viewer":
                    only_viewed[home.name] += 1
                else:
                    self.new.append(draft.add(self._linked(read, draft)))
        for comment in imported.comments:
            if comment.todo_id in draft.todos:
                draft.add_comment(comment)
        if imported.personal and not workspace.profile.only_list:
            ids = {todo.id: todo.id for todo in self.new} | {row: todo.id for row, todo in self._same.items()}
            add_personal(draft, with_todo_ids(imported.personal, ids))
        self._warn(draft, used, only_viewed)

    def _linked(self, read: Todo, draft: Draft) -> Todo:
        """A copy whose links lead to the stored todos in place of those that are left out."""
        todo = replace(read, list_id=self._list_ids[read.id])
        if todo.floating_for or todo.remind_at_floating_for:
            pin_to_zone(todo, draft.workspace)  # the zone may have been set while the file was read
        excuse_past(todo, draft.workspace, self._imported.exported_at)
        if todo.id in self._imported.next_untouched and todo.next_id and todo.next_id not in self._same:
            draft.new_occurrences.add(todo.next_id)
        if not self._same:
            return todo
        todo.parent_id = todo.parent_id and self._stored_id(todo.parent_id)
        todo.next_id = todo.next_id and self._stored_id(todo.next_id)
        blockers = (each for each in todo.blocked_by if self._list_ids[each] == todo.list_id)
        todo.blocked_by = tuple(map(self._stored_id, blockers))
        if len(todo.blocked_by) < len(read.blocked_by):
            draft.warn("import_links_dropped")
        if (parent := draft.parent(todo)) and len(draft.ancestors(parent)) >= limits.SUBTASK_DEPTH:
            todo.parent_id = parent.parent_id
            draft.warn("import_too_deep", most=limits.SUBTASK_DEPTH)
        return todo

    def _stored_id(self, todo_id: str) -> str:
        return self._same[todo_id].id if todo_id in self._same else todo_id

    def _warn(self, draft: Draft, used: set[str], only_viewed: Counter[str]) -> None:
        workspace = draft.workspace
        if left_out := self.already_there:
            draft.warn("import_left_out_known", count=len(left_out), titles=[todo.title for todo in left_out])
        if self._differences:
            draft.warn("import_rows_differ", count=len(self._differences), rows=self._differences)
        if only_viewed:
            draft.warn("import_left_out_viewed", count=only_viewed.total(), lists=list(only_viewed))
        if new := [each.name for each in workspace.live_lists() if each.id not in draft.stored_lists]:
            workspace.check_list_count()
            draft.warn("new_list" if len(new) == 1 else "new_lists", list=new[0], lists=new)
        for home in workspace.live_lists():
            if home.id in used and home.id in draft.stored_lists and home.role != "viewer":
                if len(home.members) > 1:
                    draft.warn("import_into_shared", list=home)
                else:
                    draft.warn_if_out_of_sight(home)


def _title_key(todo: Todo, list_id: str) -> Hashable:
    return _EARLIER, list_id, todo.title, bool(todo.completed_at), bool(todo.trashed_at)


def _folder_for(wanted: TodoList, workspace: Workspace) -> str | None:
    return wanted.folder and (workspace.find_folder(wanted.folder) or wanted.folder)


def _add_details(draft: Draft, wanted: TodoList, home: TodoList) -> None:
    """A list that the user has loses nothing, and is not put on hold."""
    for section in wanted.sections:
        ensure_section(home, section)
    if not draft.workspace.profile.only_list:
        home.folder = home.folder or _folder_for(wanted, draft.workspace)
    if (wanted.start or wanted.someday) and (wanted.start, wanted.someday) != (home.start, home.someday):
        draft.warn("import_start_left_out", list=home)
    if wanted.notes:
        draft.need("list_notes", home.id)
        if wanted.notes not in (home.notes or ""):
            both = f"{home.notes}\n\n{wanted.notes}" if home.notes else wanted.notes
            fits = len(both) <= limits.NOTES_CHARACTERS
            home.notes = both if fits else home.notes
            draft.warn("import_notes_added" if fits else "import_notes_left_out", list=home)


def _target_lists(lists: list[TodoList], workspace: Workspace) -> dict[str, TodoList]:
    """The user's list of that name, or else the file's. Two that the file tells apart stay apart."""
    homes = {each.id: workspace.list_called(each.name) for each in lists}
    taken = {home.id for home in homes.values() if home}
    for each in lists:
        if not homes[each.id] and (alike := workspace.find_list(each.name)) and alike.id not in taken:
            homes[each.id] = alike
            taken.add(alike.id)
    return {each.id: homes[each.id] or each for each in lists}
