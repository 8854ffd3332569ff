"""What a PUT means: a new todo, an edit, a move from another list, or a completed occurrence of a repeat."""

from msgspec.structs import replace

from duebook.caldav import series
from duebook.caldav.dav_xml import CALDAV, DavError
from duebook.caldav.merging import MAYBE_DROPPED, UNKNOWN_TO_APPLE, Merge, put_under
from duebook.caldav.parsing import Sent, Upload, invalid
from duebook.caldav.rendering import day_of, shown_due, values_of
from duebook.caldav.values import Stamp, Values
from duebook.db.caldav import Resource, SavedResource, Version
from duebook.domain import limits
from duebook.domain.edits import lifecycle, placing
from duebook.domain.edits.draft import Draft
from duebook.domain.edits.occurrences import fresh_copy
from duebook.domain.fields import REPEAT_COLUMNS, blank
from duebook.domain.repeats.series import covers, next_occurrence
from duebook.domain.requests import ById
from duebook.domain.todo import Todo, new_id
from duebook.domain.workspace import Workspace

EXTRA_BYTES = 32 * 1024
MOST_EXTRAS = 100
_UNTITLED = "Untitled"


class Put:
    def __init__(
        self, upload: Upload, name: str, found: list[Resource], workspace: Workspace, *, creates: bool
    ) -> None:
        """`found` are the resources that it may concern. With `creates`, the client says that it is new here."""
        self._upload, self._name, self._workspace, self._creates = upload, name, workspace, creates
        self._list_id = list_id = upload.todo.values.list_id
        self._here = [each for each in found if each.todo.list_id == list_id and not each.is_gone]
        self.replaced = next((each for each in self._here if each.name == name), None)
        same = (each for each in found if each.uid == upload.uid and not workspace.lists[each.todo.list_id].deleted_at)
        self.own = min(same, key=lambda each: (each not in self._here, each.is_gone), default=None)
        self._base, self._silent = self._find_base()
        self.is_move = bool(self.own) and not self._base.has("list_id", list_id)
        if self.replaced and self.replaced is not self.own:
            raise DavError(409, "Another todo has this address.", CALDAV + "no-uid-conflict")
        if self.own in self._here and not (self.replaced or self.is_move):
            raise DavError(409, "This todo is in the list already, at another address.", CALDAV + "no-uid-conflict")
        self.todo_ids = (*(each.todo.id for each in found), *filter(None, [self._base.occurrence]))

    def _find_base(self) -> tuple[Stamp, frozenset[str]]:
        """The version that the client has edited, and the fields that it cannot clear."""
        own, borne = self.own, self._upload.todo.stamp
        if not own:
            return Stamp("", frozenset()), frozenset()
        # A client that writes twice without reading edits what it wrote.
        is_own_text = own.version and own.version.written_over == borne
        stored = own.version and Stamp.parse(own.version.stamp)
        base = (not is_own_text and Stamp.parse(borne)) or stored or Stamp.of(own.todo, self._current(own))
        silent = frozenset() if borne or is_own_text else MAYBE_DROPPED
        return base, UNKNOWN_TO_APPLE | (silent & {"extras"}) if self._upload.is_from_apple else silent

    @property
    def catches_up(self) -> bool:
        """Whether it moves a series on to where that stands, as after writing the completed copy first."""
        own, values = self.own, self._upload.todo.values
        is_behind = own and own.todo.repeat and not self._base.is_of(own.todo)
        return bool(own and is_behind and not self._base.has("due", values.due) and self._is_due(own.todo, values))

    def _current(self, resource: Resource) -> Values:
        return values_of(resource, self._workspace)

    def apply(self, draft: Draft) -> tuple[SavedResource, Version]:
        own, sent = self.own, self._upload.todo
        current = self._current(own) if own else Values(self._list_id)
        merge = Merge(draft, sent, self._base, current, self._silent)
        saved = SavedResource("", self._upload.uid, self._name, None, {}, is_new=False)
        if own:
            todo, seen = self._edit(draft, own, merge, saved)
        elif copied := self._completed_occurrence(draft):
            todo = seen = copied
        else:
            todo, saved.is_new = self._add(draft, merge, saved), True
            seen = todo
        saved.todo_id, saved.extras = todo.id, merge.extras()
        if len(saved.extras) > MOST_EXTRAS or (size := _size_of(saved.extras)) > EXTRA_BYTES:
            text = (
                f"Duebook keeps at most {MOST_EXTRAS} other properties of a todo, of {EXTRA_BYTES // 1024} KB in all."
            )
            raise invalid(text, "max-resource-size")
        saved.most_bytes = limits.BYTES_PER_USER if size > _size_of(current.extras) else None
        stamp = Stamp.of(seen, merge.values) if seen else self._base._replace(marks=frozenset(merge.values.marks()))
        return saved, Version(str(stamp), sent.stamp[:2_500])

    def _add(self, draft: Draft, merge: Merge, saved: SavedResource) -> Todo:
        sent, workspace = self._upload.todo, draft.workspace
        home = workspace.require_list(ById(self._list_id))
        todo = draft.add(Todo(new_id(), home.id, _UNTITLED, added_by=workspace.profile.user_id, added_at=workspace.now))
        draft.feature(todo)
        merge.apply(todo, with_dates=True)
        _close_as_sent(draft, todo, sent)
        self._place(draft, todo, merge, saved)
        return self._apply_instances(draft, todo)

    def _edit(self, draft: Draft, own: Resource, merge: Merge, saved: SavedResource) -> tuple[Todo, Todo | None]:
        """Gives the todo that now has the resource, and the occurrence that the client has, unless it stays behind."""
        todo, values = draft.require(own.todo.id), merge.values
        # What somebody else has trashed or moved meanwhile takes the edit, and stays where they put it.
        is_wanted_back = self._creates or self.is_move or not own.version or own.version.deleted
        trash = {} if is_wanted_back else {each.id: each.trashed_at for each in draft.todos.values() if each.trashed_at}
        parent_id = todo.parent_id
        if todo.trashed_at:
            if (parent := draft.parent(todo)) and parent.trashed_at:
                draft.set_parent(todo, None)
            lifecycle.restore(draft, todo)
        if self.is_move or self._creates:
            placing.move(draft, todo, self._list_id)
        elif todo.list_id != self._list_id:
            saved.name = own.name
        earlier = draft.todos.get(self._base.occurrence)
        is_reopened = earlier and earlier is not todo and earlier.is_open and earlier.next_id is None
        is_behind = not (self._base.is_of(todo) or is_reopened)
        if earlier and earlier.next_id == todo.id and values.status == "open" and merge.is_set("status"):
            lifecycle.reopen(draft, earlier)  # it takes back a tick that it has not read the outcome of
            if todo.id not in draft.todos:
                todo, is_behind = earlier, False
        draft.feature(todo)

        ticks, through = 0, None
        if todo.is_open and todo.repeat and values.due and values.status == "open" and merge.is_set("due"):
            if self._upload.is_from_tasks_org:
                ticks = series.count_ticks(todo, values, self._base, self._workspace)
            if not is_behind:
                through = series.moved_on(todo, values.due, self._base, self._workspace)
        merge.apply(todo, with_dates=not (is_behind or ticks or through))
        self._place(draft, todo, merge, saved)
        if ticks:
            series.complete_each(draft, todo, ticks)
        elif through:
            series.complete(draft, todo, None, through)
        elif not is_behind:
            merge.set_status(todo)
        holder = self._apply_instances(draft, series.latest(draft, todo))
        if own.todo.id in trash:
            lifecycle.trash(draft, holder)
            for each in draft.todos.values():
                each.trashed_at = trash.get(each.id, each.trashed_at)
            draft.set_parent(todo, todo.parent_id or parent_id)
        has_caught_up = values.status == "open" and self._is_due(holder, values)
        return holder, holder if has_caught_up else None if is_behind else todo

    def _is_due(self, todo: Todo, values: Values) -> bool:
        return series.is_due(todo, values.due, self._workspace)

    def _completed_occurrence(self, draft: Draft) -> Todo | None:
        """Apple moves a series on, and writes a completed copy under a new UID. That is the closed occurrence."""
        sent, workspace = self._upload.todo, self._workspace
        for each in self._here if sent.values.status == "completed" else ():
            todo = draft.require(each.todo.id)
            if todo.title != sent.values.title or not todo.repeat:
                continue
            if self._is_due(todo, sent.values):
                if todo.completed_at and each.uid == todo.next_id:
                    return todo
                through = min(workspace.now, series.due_moment(todo, workspace))
                if todo.is_open and each.version and next_occurrence(todo, workspace.now, workspace.zone, through):
                    series.complete(draft, todo, sent.completed_at)
                    return todo
            elif todo.is_open and each.version and series.was_moved_from(todo, sent.values.due, workspace):
                # After several ticks, the move that came first looked like a reschedule.
                series.complete_as_scheduled(draft, todo, sent.completed_at)
                return todo
        return None

    def _place(self, draft: Draft, todo: Todo, merge: Merge, saved: SavedResource) -> None:
        """Under its parent, and above the subtasks that came before it."""
        own, wanted = self.own, merge.values.parent
        is_loose = own and own.parent_uid and not todo.parent_id
        if is_loose and own and not merge.is_cleared("parent") and not merge.is_set("parent"):
            wanted = own.parent_uid
        elif not merge.is_set("parent"):
            wanted = None
        if wanted or merge.is_cleared("parent"):
            draft.set_parent(todo, None)
        if (parent := draft.parent(todo)) and parent.list_id != todo.list_id and own:
            wanted = own.parent_uid  # its parent may follow it to this list
            draft.set_parent(todo, None)
        neighbours = [(each, draft.todos.get(each.todo.id)) for each in self._here if todo.list_id == self._list_id]
        parent = next((other for each, other in neighbours if each.uid == wanted), None)
        saved.awaited_parent = None if parent and put_under(draft, todo, parent) else wanted
        for each, other in neighbours:
            if other and each.parent_uid == saved.uid and not other.parent_id:
                put_under(draft, other, todo)

    def _apply_instances(self, draft: Draft, todo: Todo) -> Todo:
        """Thunderbird and jtx Board add a VTODO for each occurrence that they change. Gives the series' open one."""
        workspace, master = self._workspace, self._upload.todo
        for instance in self._upload.instances:
            due = shown_due(todo, workspace)
            if not (todo.repeat and todo.is_open and due and instance.stands_for):
                break
            day = day_of(instance.stands_for) + master.lead
            moved = replace(master.values, due=instance.stands_for + master.lead)
            scheduled = todo.series.scheduled if todo.series else day_of(due)
            is_current = self._is_due(todo, moved) or scheduled == day != day_of(due)
            # What the instance says beyond its series is what the client changed in it.
            instance.values.repeat = master.values.repeat
            base = Stamp.of(None, replace(moved, status="open", alarms=()))
            if is_current and instance.values.status == "cancelled":
                series.skip(draft, todo, [day])
            elif is_current and instance.values.status == "completed":
                closed = todo
                series.complete(draft, closed, instance.completed_at, series.due_moment(todo, workspace))
                todo = series.latest(draft, closed)
                _apply_instance(draft, closed, instance, base)
            elif is_current:
                _apply_instance(draft, todo, instance, base)
            elif day > day_of(due) and not covers(todo.skip_dates, day):
                series.skip(draft, todo, [day])
                if instance.values.status != "cancelled":  # it becomes a todo of its own
                    single = fresh_copy(draft, todo, todo.parent_id)
                    blank(single, (*REPEAT_COLUMNS, "streak", "excused", "start", "remind_at"))
                    instance.values.due = instance.values.due or moved.due
                    base = Stamp.of(None, replace(master.values, due=None, start=None))
                    _apply_instance(draft, single, instance, base)
                    _close_as_sent(draft, single, instance)
        return todo


def _apply_instance(draft: Draft, todo: Todo, instance: Sent, base: Stamp) -> None:
    Merge(draft, replace(instance, alarms=[]), base, Values(todo.list_id), MAYBE_DROPPED).apply(todo, with_dates=True)


def _close_as_sent(draft: Draft, todo: Todo, sent: Sent) -> None:
    """What arrives closed is history, so it has no next occurrence."""
    if sent.values.status != "open":
        now = draft.workspace.now
        lifecycle.close(draft, todo, min(sent.completed_at or now, now), cancelled=sent.values.status == "cancelled")


def _size_of(extras: dict[str, str]) -> int:
    return sum(len(key.encode()) + len(text.encode()) for key, text in extras.items())
