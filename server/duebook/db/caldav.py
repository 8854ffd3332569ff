"""Lists and todos as CalDAV clients know them: their names, what else clients said, and what each last saw."""

from collections.abc import Collection, Mapping
from datetime import date

from msgspec import Struct

from duebook.db.calls import Function
from duebook.db.runner import BaseRepository
from duebook.domain.todo import Todo, TodoList
from duebook.domain.workspace import Workspace

MOST_RESOURCES = 20_000
MOST_BYTES = 30_000_000


class CalendarSettings(Struct):
    name: str | None = None  # the last step of its address, if a client chose one
    properties: dict[str, str] = {}


class Version(Struct):
    stamp: str
    written_over: str | None = None  # after a write, the stamp that its body bore, which may be empty
    deleted: bool = False


class Resource(Struct, gc=False):
    todo: Todo
    uid: str
    name: str
    is_gone: bool = False  # in the trash, or cleared away
    parent_uid: str | None = None  # also of a parent that has not arrived
    parents_start: date | None = None  # the latest, and `date.max` for someday; only where the todo has an alarm
    extras: dict[str, str] = {}
    version: Version | None = None  # that the caller's token last read or wrote; only for a write


class Changes(Struct):
    resources: list[Resource] = []
    gone: list[str] = []  # names
    is_too_old: bool = False
    is_too_large: bool = False


class SavedResource(Struct):
    todo_id: str
    uid: str
    name: str
    awaited_parent: str | None
    extras: dict[str, str]
    is_new: bool
    most_bytes: int | None = None  # that the user may then store, where the extras have grown


_READ_LISTS = Function[list[TodoList]]("read_my_lists", list[TodoList])
_READ_SETTINGS = Function[dict[str, CalendarSettings]]("read_calendar_settings", dict[str, CalendarSettings])
_SAVE_SETTINGS = Function[None]("save_calendar_settings")
_READ = Function[Changes]("read_resources", Changes)
_LOCK = Function[list[Resource]]("lock_resources", list[Resource])
_ADD = Function[None]("add_resource")
_SAVE = Function[None]("save_resource")
_CLEAR = Function[None]("clear_resources")
_SAVE_VERSIONS = Function[None]("save_versions")


class CalDav(BaseRepository):
    async def read_calendars(self) -> tuple[Workspace, dict[str, CalendarSettings]]:
        profile, now, (lists, settings) = await self._runner.run(_READ_LISTS({}), _READ_SETTINGS({}))
        return Workspace(profile, now, _READ_LISTS.result(lists)), _READ_SETTINGS.result(settings)

    async def save_settings(self, list_id: str, settings: CalendarSettings) -> None:
        await self._runner.call(_SAVE_SETTINGS, {"list_id": list_id, "settings": settings}, writes=True)

    async def read(self, list_id: str, names: Collection[str] | None = None, since: int | None = None) -> Changes:
        request = {"list_id": list_id, "names": names, "since": since, "most": MOST_RESOURCES, "most_bytes": MOST_BYTES}
        return _READ.result((await self._runner.run(_READ(request), unbatched=True)).values[0])

    async def lock(
        self,
        list_id: str,
        name: str,
        uid: str | None = None,
        parent_uid: str | None = None,
        copied_title: str | None = None,
    ) -> list[Resource]:
        """In a transaction. Gives all that a write under this name may concern."""
        request = {"list_id": list_id, "name": name, "uid": uid, "parent_uid": parent_uid, "copied_title": copied_title}
        return await self._runner.call(_LOCK, request)

    async def add(self, resource: SavedResource, version: Version) -> None:
        """A cheaper `save`, for when `lock` has found nothing."""
        await self._runner.call(_ADD, {"resource": resource, "version": version}, writes=True)

    async def save(self, resource: SavedResource, version: Version) -> None:
        await self._runner.run(_SAVE(resource), _SAVE_VERSIONS({resource.todo_id: version}), writes=True)

    async def clear(self, todo_ids: Collection[str]) -> None:
        await self._runner.call(_CLEAR, todo_ids, writes=True)

    async def save_versions(self, versions: Mapping[str, Version]) -> None:
        await self._runner.call(_SAVE_VERSIONS, versions, writes=True)
