"""The kinds of thing that history records. All that differs between them, but for undoing, is here."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from typing import Generic, TypeVar

from msgspec import Struct
from msgspec.structs import asdict, astuple

from duebook.domain.edits.draft import Draft
from duebook.domain.fields import FIELD_OF_COLUMN
from duebook.domain.history import notes_edits
from duebook.domain.history.record import Action, Values, Verb
from duebook.domain.personal import DAY_ORDER, TIMER, PersonalValue, SavedFilter
from duebook.domain.todo import PERSONAL_FIELDS, Comment, Todo, TodoList
from duebook.domain.workspace import Profile

_START = ("start", "someday")

Thing = TypeVar("Thing", bound=Struct)
# A verb, the fields that it is about, and the id of what it was done to, or a renamed list's old name.
Done = tuple[Verb, tuple[str, ...], str | None]


class Kind(ABC, Generic[Thing]):
    prefix: str  # of its keys

    @abstractmethod
    def stored(self, draft: Draft) -> Mapping[str, Thing]: ...

    @abstractmethod
    def current(self, draft: Draft) -> Mapping[str, Thing]: ...

    @abstractmethod
    def list_id(self, draft: Draft, thing: Thing) -> str:
        """The list whose history holds it."""

    @abstractmethod
    def events(self, own_id: str, before: Values | None, after: Values | None, action: Action) -> Iterator[Done]: ...

    def field_of(self, column: str) -> str:
        return column

    def is_private(self, draft: Draft, thing: Thing) -> bool:
        """Whether a member of its list may not see it, so that its history is kept with its author's Inbox instead."""
        return False

    def when_new(self, draft: Draft, thing: Thing) -> Values | None:
        """What `after` holds for a new one; None if history need not name it."""
        return {}

    def when_removed(self, thing: Thing) -> Values:
        return asdict(thing)

    def when_changed(self, old: Thing, new: Thing) -> tuple[Values, Values]:
        return _values_of(old, new, changed_columns(old, new))


def changed_columns(old: Struct, new: Struct) -> list[str]:
    pairs = zip(old.__struct_fields__, astuple(old), astuple(new), strict=True)
    return [column for column, was, now in pairs if was != now]


def _values_of(old: Struct, new: Struct, columns: list[str]) -> tuple[Values, Values]:
    return {column: getattr(old, column) for column in columns}, {column: getattr(new, column) for column in columns}


class _Todos(Kind[Todo]):
    prefix = ""

    def stored(self, draft: Draft) -> Mapping[str, Todo]:
        return draft.stored_todos

    def current(self, draft: Draft) -> Mapping[str, Todo]:
        return draft.todos

    def list_id(self, draft: Draft, thing: Todo) -> str:
        return thing.list_id

    def field_of(self, column: str) -> str:
        return field.name if (field := FIELD_OF_COLUMN.get(column)) else column

    def is_private(self, draft: Draft, thing: Todo) -> bool:
        return thing.id in draft.extras.partly_hidden

    def when_new(self, draft: Draft, thing: Todo) -> Values | None:
        if thing.id in draft.added_in_edit:
            return {"added": True}
        return {"copy_of": draft.trash_copies[thing.id]} if thing.id in draft.trash_copies else {}

    def when_changed(self, old: Todo, new: Todo) -> tuple[Values, Values]:
        fields = (FIELD_OF_COLUMN.get(column) for column in changed_columns(old, new))
        before, after = _values_of(old, new, [column for field in fields if field for column in field.columns])
        # Across lists, what both notes share would show each side some of the other's.
        if "notes" in before and old.list_id == new.list_id:
            before["notes"], after["notes"] = notes_edits.recorded(old.notes, new.notes)
        return before, after

    def events(self, own_id: str, before: Values | None, after: Values | None, action: Action) -> Iterator[Done]:
        verb: Verb = "changed"
        if after is None:
            verb = "removed" if before and "id" in before else "moved_out"
        elif "copy_of" in after:
            return
        elif "added" in after:
            verb = "added"
        elif before is None:
            verb = (
                "moved_in"
                if after
                else "added"
                if action == "add"
                else "imported"
                if action == "import"
                else "scheduled_next"
            )
        elif "trashed_at" in after:
            verb = "deleted" if after["trashed_at"] else "restored"
        elif "completed_at" in after:
            verb = "cancelled" if after.get("cancelled") else "completed" if after["completed_at"] else "reopened"
        fields = {self.field_of(column) for column in after or ()} if verb == "changed" else set()
        yield verb, tuple(sorted("order" if field == "after" else field for field in fields)), own_id


class _Comments(Kind[Comment]):
    prefix = "comment "

    def stored(self, draft: Draft) -> Mapping[str, Comment]:
        return draft.stored_comments

    def current(self, draft: Draft) -> Mapping[str, Comment]:
        return draft.comments

    def list_id(self, draft: Draft, thing: Comment) -> str:
        return (draft.todos.get(thing.todo_id) or draft.stored_todos[thing.todo_id]).list_id

    def is_private(self, draft: Draft, thing: Comment) -> bool:
        return thing.todo_id in draft.extras.partly_hidden

    def when_new(self, draft: Draft, thing: Comment) -> Values | None:
        # One that comes with its todo goes to the trash with it.
        values = {"todo_id": thing.todo_id, **({"minutes": thing.minutes} if thing.minutes else {})}
        return values if thing.todo_id in draft.stored_todos else None

    def events(self, own_id: str, before: Values | None, after: Values | None, action: Action) -> Iterator[Done]:
        values = after or before or {}
        if values.get("minutes"):
            yield "logged_time" if after else "unlogged_time", (), values["todo_id"]
        else:
            yield "commented" if after else "uncommented", (), values["todo_id"]


class _Lists(Kind[TodoList]):
    prefix = "list "

    def stored(self, draft: Draft) -> Mapping[str, TodoList]:
        return draft.stored_lists

    def current(self, draft: Draft) -> Mapping[str, TodoList]:
        return draft.workspace.lists

    def list_id(self, draft: Draft, thing: TodoList) -> str:
        return thing.id

    def when_new(self, draft: Draft, thing: TodoList) -> Values | None:
        return {"sections": thing.sections} if thing.sections else {}

    def when_changed(self, old: TodoList, new: TodoList) -> tuple[Values, Values]:
        columns = [column for column in changed_columns(old, new) if column not in PERSONAL_FIELDS]
        before, after = _values_of(old, new, [*columns, *(_START if set(_START) & set(columns) else ())])
        if "notes" in before:
            before["notes"], after["notes"] = notes_edits.recorded(old.notes, new.notes)
        return before, after

    def field_of(self, column: str) -> str:
        return "start" if column in _START else column

    def events(self, own_id: str, before: Values | None, after: Values | None, action: Action) -> Iterator[Done]:
        if before is None or after is None:
            yield "made_list", (), None
            return
        if "name" in after:
            yield "renamed_list", (), before["name"]
        if "archived" in after:
            yield "archived_list" if after["archived"] else "unarchived_list", (), None
        if "deleted_at" in after:
            yield "deleted_list" if after["deleted_at"] else "restored_list", (), None
        fields = tuple(field for field in ("notes", "sections", "start") if field in after)
        if fields and action in ("edit", "undo"):
            yield "changed", fields, own_id


class _Preferences(_Lists):
    """What each member sets of a list for themselves."""

    prefix = "preferences "

    def list_id(self, draft: Draft, thing: TodoList) -> str:
        return draft.workspace.inbox.id

    def when_new(self, draft: Draft, thing: TodoList) -> Values | None:
        return None

    def when_changed(self, old: TodoList, new: TodoList) -> tuple[Values, Values]:
        return _values_of(old, new, [column for column in changed_columns(old, new) if column in PERSONAL_FIELDS])

    def events(self, own_id: str, before: Values | None, after: Values | None, action: Action) -> Iterator[Done]:
        yield "changed", tuple(after or ()), own_id


class _Settings(Kind[Profile]):
    prefix = "settings"  # there is only the one, so its id is empty

    def stored(self, draft: Draft) -> Mapping[str, Profile]:
        return {"": draft.stored_profile}

    def current(self, draft: Draft) -> Mapping[str, Profile]:
        return {"": draft.workspace.profile}

    def list_id(self, draft: Draft, thing: Profile) -> str:
        return draft.workspace.inbox.id  # never shared, so what is recorded there stays private

    def events(self, own_id: str, before: Values | None, after: Values | None, action: Action) -> Iterator[Done]:
        yield "changed_settings", tuple(after or ()), None


class PersonalSetting(Struct):
    """History treats one that is not there as one without a value, so that none is ever new or removed."""

    value: PersonalValue | None = None


class _Personal(Kind[PersonalSetting]):
    prefix = "personal "

    def stored(self, draft: Draft) -> Mapping[str, PersonalSetting]:
        return {key: PersonalSetting(draft.stored_personal.get(key)) for key in self._keys(draft)}

    def current(self, draft: Draft) -> Mapping[str, PersonalSetting]:
        return {key: PersonalSetting(draft.workspace.personal.get(key)) for key in self._keys(draft)}

    def _keys(self, draft: Draft) -> Iterable[str]:
        return draft.stored_personal | draft.workspace.personal

    def list_id(self, draft: Draft, thing: PersonalSetting) -> str:
        return draft.workspace.inbox.id

    def events(self, own_id: str, before: Values | None, after: Values | None, action: Action) -> Iterator[Done]:
        old, new = ((side or {}).get("value") for side in (before, after))
        if own_id == DAY_ORDER:
            yield "planned_day", (), None
        elif own_id == TIMER:
            yield "started_timer" if new else "stopped_timer", (), None
        elif isinstance(saved := new or old, SavedFilter):
            yield "saved_filter" if new else "deleted_filter", (), saved.name


PERSONAL = _Personal()
TODOS, COMMENTS, LISTS, PREFERENCES, SETTINGS = _Todos(), _Comments(), _Lists(), _Preferences(), _Settings()
AnyKind = _Todos | _Comments | _Lists | _Settings | _Personal
_BY_PREFIX: dict[str, AnyKind] = {kind.prefix: kind for kind in (COMMENTS, LISTS, PREFERENCES, PERSONAL)}


def kind_of(key: str) -> tuple[AnyKind, str]:
    """The kind and the id that a key stands for. A todo's key is its id alone, and has no space."""
    if key == SETTINGS.prefix:
        return SETTINGS, ""
    prefix, space, own_id = key.partition(" ")
    return (TODOS, key) if not space else (_BY_PREFIX[prefix + space], own_id)
