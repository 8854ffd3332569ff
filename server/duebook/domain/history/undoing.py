"""Reverting a recorded change in a draft.

It is refused only for a later change that its author can still undo. Whatever else stands in the way (a member who has
left, a todo that is out of reach) is left as it is and warned of, so that undo never gets stuck.
"""

from collections import defaultdict
from collections.abc import Collection
from typing import TypeVar

from msgspec import Struct, convert, to_builtins
from msgspec.structs import replace

from duebook.domain.edits import sections
from duebook.domain.edits.draft import Draft
from duebook.domain.edits.invariants import detach_if_stray
from duebook.domain.edits.scheduling import pin_to_zone
from duebook.domain.errors import Refused
from duebook.domain.fields import CLAIM_COLUMNS, COUNTED_COLUMNS, blank
from duebook.domain.history import notes_edits
from duebook.domain.history.kinds import (
    COMMENTS,
    LISTS,
    PERSONAL,
    PREFERENCES,
    SETTINGS,
    TODOS,
    AnyKind,
    PersonalSetting,
    kind_of,
)
from duebook.domain.history.record import UndoTarget, Values
from duebook.domain.history.relations import drop_links_out_of_reach, mend_families
from duebook.domain.messages import Message
from duebook.domain.permissions import require_writer
from duebook.domain.todo import Comment, Todo, TodoList

StructT = TypeVar("StructT", bound=Struct)


def revert(draft: Draft, target: UndoTarget, *, as_far_as_possible: bool = False) -> None:
    """Its author passes over lists that they can no longer write; `as_far_as_possible`, even over all of them."""
    _Undo(draft, target, as_far_as_possible).run()


class _Undo:
    def __init__(self, draft: Draft, target: UndoTarget, as_far_as_possible: bool) -> None:
        self._draft, self._target = draft, target
        lists = draft.workspace.lists
        parts = [part for part in target.parts if lists[part.list_id].role != "viewer"]
        self._is_partial = len(parts) < target.parts[0].parts
        # Or else a change could stand in the way of earlier ones, though nobody can undo it.
        self._insists = as_far_as_possible or any(part.author_id == draft.workspace.profile.user_id for part in parts)
        self._before = {key: dict(values) for part in parts for key, values in part.before.items()}
        self._after = {key: dict(values) for part in parts for key, values in part.after.items()}
        self._altered_later = {later.key for later in target.later}
        # The change that stands in the way of each field of each thing.
        self._blocking: defaultdict[str, dict[str, str]] = defaultdict(dict)
        for later in target.later:
            members = lists[later.list_id].members
            if not members or any(each.user_id == later.author_id and each.role != "viewer" for each in members):
                self._blocking[later.key][kind_of(later.key)[0].field_of(later.column)] = later.change

    def run(self) -> None:
        draft = self._draft
        if self._is_partial and not self._insists:
            for part in self._target.parts:
                require_writer(draft.workspace.lists[part.list_id])
            raise Refused.of("undo_out_of_reach")
        self._keep_private()
        ids: defaultdict[AnyKind, list[str]] = defaultdict(list)
        for key in {**self._before, **self._after}:
            kind, own_id = kind_of(key)
            ids[kind].append(own_id)

        if ids[SETTINGS]:
            self._put_back(SETTINGS, SETTINGS.prefix, Message("your_settings"), draft.workspace.profile)
        for own_id in ids[PERSONAL]:
            self._revert_personal(own_id)
        for comment_id in ids[COMMENTS]:
            self._revert_comment(comment_id)
        self._revert_todos(ids[TODOS])
        for list_id in draft.workspace.lists.keys() & ids[PREFERENCES]:
            todo_list = draft.workspace.lists[list_id]
            self._put_back(PREFERENCES, PREFERENCES.prefix + list_id, Message("the_list", list=todo_list), todo_list)
        for list_id in ids[LISTS]:
            self._revert_sections(draft.workspace.lists[list_id])
            self._revert_list(list_id)
        if self._is_partial and not (self._insists or draft.differs()):
            raise Refused.of("undo_out_of_reach")
        if self._is_partial:
            draft.warn("undone_in_part")

    def _keep_private(self) -> None:
        """What came out of the trash in private history goes back there in private."""
        for part in self._target.parts:
            if self._draft.workspace.lists[part.list_id].inbox:
                restored = {key for key in part.after if part.before.get(key, {}).get("trashed_at")}
                self._draft.extras.partly_hidden |= restored

    def _reachable(self, todo_id: str) -> Todo | None:
        todo = self._draft.todos.get(todo_id)
        if todo and self._draft.workspace.lists[todo.list_id].role != "viewer":
            return todo
        self._is_partial = True
        return None

    def _put_back(
        self, kind: AnyKind, key: str, subject: Message | Todo, current: Struct, after: Values | None = None
    ) -> None:
        """Give a thing its old values, field by field."""
        before, after = self._before[key], after or self._after[key]
        old, left = _with_values(current, before), _with_values(current, after)
        by_field = defaultdict(list)
        for column in after:
            by_field[kind.field_of(column)].append(column)
        for field, columns in by_field.items():
            if change := self._blocking[key].get(field):
                raise Refused.of("undo_conflict", subject=subject, field=field, change=change)
            if _agree(current, left, columns):
                for column in columns:
                    setattr(current, column, getattr(old, column))
            elif not _agree(current, old, columns):
                self._draft.warn("field_stays", field=field, subject=subject)

    def _revert_personal(self, own_id: str) -> None:
        draft, key = self._draft, PERSONAL.prefix + own_id
        draft.need_personal()
        if (
            len(self._after | self._before) > 1
        ):  # a later timer or order must not keep a tick or a due from being undone
            self._blocking.pop(key, None)
        setting = PersonalSetting(draft.workspace.personal.pop(own_id, None))
        self._put_back(PERSONAL, key, Message("your_settings"), setting)
        if setting.value:
            draft.workspace.personal[own_id] = setting.value

    def _revert_comment(self, comment_id: str) -> None:
        draft, key = self._draft, COMMENTS.prefix + comment_id
        if self._target.parts[0].author_id != draft.workspace.profile.user_id:
            raise Refused.of("undo_not_author")
        if not self._reachable((self._before.get(key) or self._after[key])["todo_id"]):
            return
        if key in self._before:
            draft.add_comment(convert(self._before[key], Comment))
        elif comment := draft.comments.get(comment_id):
            draft.remove_comment(comment)

    def _revert_todos(self, todo_ids: list[str]) -> None:
        draft, is_add = self._draft, self._target.parts[0].action in ("add", "import")
        made, removed, copies = [], [], {}
        for todo_id in todo_ids:
            before, after = self._before.get(todo_id), self._after.get(todo_id)
            if before is not None and after is not None:
                if todo := self._reachable(todo_id):
                    self._revert_edit(todo)
            elif before and "id" in before:
                removed.append(convert(before, Todo))
            elif after and "copy_of" in after:
                copies[todo_id] = after["copy_of"]
            elif after and "added" in after:
                self._trash_added(todo_id)
            elif after or before:  # it moved from or to a list that is out of reach
                self._is_partial = True
            elif is_add:
                self._trash_added(todo_id)
            elif todo_id in draft.todos:
                made.append(draft.todos[todo_id])
        self._remove_trash_copies(copies)
        self._withdraw(made)
        self._bring_back(removed)
        self._bring_back_trash_copies(removed)
        reverted = {todo_id: draft.todos[todo_id] for todo_id in todo_ids if todo_id in draft.todos}
        for todo in reverted.values():
            drop_links_out_of_reach(draft, todo)
        mend_families(draft, reverted)

    def _trash_added(self, todo_id: str) -> None:
        if todo := self._reachable(todo_id):
            todo.trashed_at = todo.trashed_at or self._draft.workspace.now

    def _remove_trash_copies(self, originals: dict[str, str]) -> None:
        """Those whose original is back, unless they have been restored and used."""
        draft = self._draft
        for copy_id, original_id in originals.items():
            copy, original = draft.todos.get(copy_id), draft.todos.get(original_id)
            is_unused = copy and copy.trashed_at and copy_id not in self._altered_later
            if copy and original and is_unused and original.list_id == copy.list_id:
                for subtask in draft.subtasks(copy):
                    draft.set_parent(subtask, None)
                draft.remove(copy)

    def _revert_edit(self, todo: Todo) -> None:
        draft, before, after = self._draft, self._before[todo.id], self._after[todo.id]
        if "notes" in after:
            draft.need_notes(todo)
            before["notes"], after["notes"] = notes_edits.in_full(todo.notes, before["notes"], after["notes"])
        if not (todo.floating_for or todo.remind_at_floating_for) and _with_values(todo, after) != todo:
            # The first zone may have pinned this time or series since, which is no change of the user's.
            pinned = _with_values(todo, {"floating_for": draft.workspace.profile.user_id, **after})
            pin_to_zone(pinned, draft.workspace)
            after = {column: to_builtins(getattr(pinned, column)) for column in after}
        if after.get("assignee_id") not in (None, *draft.workspace.member_names(todo.list_id)):
            after = after | {"assignee_id": todo.assignee_id}  # as their leaving made it
        edited = replace(todo)
        self._put_back(TODOS, todo.id, todo, edited, after)
        draft.set_parent(todo, edited.parent_id)
        for column in after:
            setattr(todo, column, getattr(edited, column))
        pin_to_zone(todo, draft.workspace)

    def _withdraw(self, made: list[Todo]) -> None:
        """Remove the occurrences that the change made, unless that would cost somebody's work."""
        draft, made_ids = self._draft, {todo.id for todo in made}
        followed = {todo.next_id for todo in draft.todos.values() if todo.id not in made_ids}
        before_it = {stored.next_id: draft.todos.get(stored.id) for stored in draft.stored_todos.values()}
        for top in [todo for todo in made if todo.parent_id not in made_ids]:
            tree = [top, *draft.descendants(top)]
            for todo in tree:
                if todo.id not in made_ids and not todo.trashed_at:
                    raise Refused.of("undo_new_subtask", todo=top, subtask=todo)
                if todo.id in made_ids and (changes := self._blocking[todo.id]):
                    field, change = next(iter(changes.items()))
                    raise Refused.of("undo_conflict", subject=todo, field=field, change=change)
            if top.id in followed or not self._reachable(top.id):
                continue
            leaving = [todo for todo in tree if todo.id in made_ids]
            if draft.has_timer(leaving) or any(
                todo.comment_count or todo.spent or todo.id in self._altered_later for todo in leaving
            ):
                draft.warn("next_occurrence_stays", todo=top)
                if earlier := before_it.get(top.id):
                    earlier.next_id, earlier.next_digest = top.id, draft.stored_todos[earlier.id].next_digest
                continue
            for todo in tree:
                if todo.id in made_ids:
                    draft.remove(todo)
                else:
                    detach_if_stray(draft, todo)
            draft.warn("next_occurrence_removed", todo=top)

    def _bring_back(self, removed: list[Todo]) -> None:
        """Only where the todo before it in its series leads to it again, so that no series is doubled."""
        draft, by_id = self._draft, {todo.id: todo for todo in removed}
        followed = {todo.next_id for todo in draft.todos.values()}
        for todo in removed:
            top = todo
            while top.parent_id in by_id:
                top = by_id[top.parent_id]
            if top.id in followed and todo.id not in draft.todos:
                blank(todo, (*CLAIM_COLUMNS, *COUNTED_COLUMNS))
                pin_to_zone(draft.add(todo), draft.workspace)

    def _bring_back_trash_copies(self, removed: list[Todo]) -> None:
        """A move that is redone leaves the same copies as before, so that what was done to them can be redone too."""
        draft = self._draft
        moved = (each for each in draft.stored_todos.values() if draft.todos.get(each.id, each).list_id != each.list_id)
        originals = {(each.list_id, each.title, each.added_at): each.id for each in moved}
        for copy in (todo for todo in removed if todo.trashed_at and todo.id not in draft.todos):
            if original_id := originals.pop((copy.list_id, copy.title, copy.added_at), None):
                blank(copy, COUNTED_COLUMNS)
                draft.trash_copies[draft.add(copy).id] = original_id

    def _revert_sections(self, home: TodoList) -> None:
        """Apart from the list's other fields, as later changes to the sections never stand in the way."""
        key = LISTS.prefix + home.id
        before, after = self._before.get(key, {}).pop("sections", ()), self._after[key].pop("sections", ())
        in_use = {name for list_id, name in self._target.sections_in_use if list_id == home.id}
        in_use.update(
            todo.section or "" for todo in self._draft.todos.values() if todo.list_id == home.id and not todo.trashed_at
        )
        home.sections = sections.reverted(home.sections, before, after, in_use)
        made, gone = set(after) - set(before), set(before) - set(after)
        if len(made) == len(gone) == 1:
            (new,), (old,) = made, gone
            left = (key for key, values in self._before.items() if values.get("section") == old)
            if all(self._after.get(key, {}).get("section") == new for key in left):  # it was renamed, and not replaced
                self._draft.renamed_sections.append((home.id, new, old))

    def _revert_list(self, list_id: str) -> None:
        draft, workspace, key = self._draft, self._draft.workspace, LISTS.prefix + list_id
        todo_list, before = workspace.lists[list_id], self._before.get(key)
        in_use = list_id in self._target.lists_in_use or any(
            todo.list_id == list_id and not todo.trashed_at for todo in draft.todos.values()
        )
        made_it_appear = before is None or before.get("deleted_at")
        if made_it_appear and (in_use or (before is None and len(todo_list.members) > 1)):
            draft.warn("list_stays", list=todo_list)
            return
        if before and "notes" in before:
            draft.need("list_notes", list_id)
            after = self._after[key]
            before["notes"], after["notes"] = notes_edits.in_full(todo_list.notes, before["notes"], after["notes"])
        if before is None:
            todo_list.deleted_at = todo_list.deleted_at or workspace.now
        else:
            restored = _with_values(todo_list, before)
            namesake = None if restored.deleted_at else workspace.list_called(restored.name)
            self._put_back(LISTS, key, Message("the_list", list=todo_list), todo_list)
            if namesake not in (None, todo_list):
                raise Refused.of("undo_name_taken", name=restored.name)
        workspace.lists_changed()


def _with_values(current: StructT, values: Values) -> StructT:
    return convert({**to_builtins(current), **values}, type(current))


def _agree(one: Struct, other: Struct, columns: Collection[str]) -> bool:
    return all(getattr(one, column) == getattr(other, column) for column in columns)
