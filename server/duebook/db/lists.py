"""Reading the caller's lists, and telling cheaply whether they have changed."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from msgspec import Struct

from duebook.db.calls import Call, Function
from duebook.db.runner import BaseRepository
from duebook.domain import limits
from duebook.domain.personal import PersonalSettings
from duebook.domain.text import sha256_hex
from duebook.domain.todo import TodoList
from duebook.domain.workspace import Profile, Workspace


class UnusedLink(Struct):
    id: str
    list_id: str
    role: Literal["editor", "viewer"]
    expires_at: datetime


class TagCount(Struct):
    name: str
    open: int


class _StoredOverview(Struct):
    lists: list[TodoList]
    notes: dict[str, str] | None
    personal: PersonalSettings
    day_order: list[str] | None
    invitations: list[UnusedLink]
    tags: list[TagCount]
    assigned_to_me: int


@dataclass(slots=True)
class Overview:
    workspace: Workspace
    invitations: list[UnusedLink]  # of the lists that the caller owns
    tags: list[TagCount]
    assigned_to_me: int
    day_order: list[str]  # the todos that still have their place in it


class Tombstones(Struct):
    todo_ids: list[str]
    forgotten_lists: list[str]  # whose revision is older than their tombstones


_READ_LISTS = Function[list[TodoList]]("read_my_lists", list[TodoList])
_READ_OVERVIEW = Function[_StoredOverview]("read_overview", _StoredOverview)
_READ_ETAG = Function[str]("read_etag", str)
_READ_TOMBSTONES = Function[Tombstones]("read_tombstones", Tombstones)


class Lists(BaseRepository):
    async def read_workspace(self) -> Workspace:
        profile, now, (lists,) = await self._runner.run(_READ_LISTS({}))
        return Workspace(profile, now, _READ_LISTS.result(lists))

    async def read_overview(self, *, with_tags: bool = False) -> Overview:
        profile, now, (value,) = await self._runner.run(_read_overview(with_tags))
        return _overview(profile, now, value)

    async def read_etag(self) -> str:
        """Differs whenever what the caller would be shown does: their lists, their day or their settings."""
        profile, now, (value,) = await self._runner.run(_READ_ETAG({}))
        return _etag(profile, now, value)

    async def read_overview_with_etag(self) -> tuple[str, Overview]:
        """With tags. The ETag is no newer than the overview."""
        profile, now, (etag, overview) = await self._runner.run(_READ_ETAG({}), _read_overview(True))
        return _etag(profile, now, etag), _overview(profile, now, overview)

    async def read_tombstones(self, revisions: Mapping[str, int], limit: int) -> Tombstones:
        return await self._runner.call(_READ_TOMBSTONES, {"since": revisions, "limit": limit})


def _read_overview(with_tags: bool) -> Call:
    """With the beginning of each list's notes. One character more than is shown tells whether there are more."""
    return _READ_OVERVIEW({"notes_length": limits.SHOWN_NOTES_CHARACTERS + 1} | ({"tags": True} if with_tags else {}))


def _overview(profile: Profile, now: datetime, value: bytes | None) -> Overview:
    stored = _READ_OVERVIEW.result(value)
    workspace = Workspace(profile, now, stored.lists, stored.notes, stored.personal)
    return Overview(workspace, stored.invitations, stored.tags, stored.assigned_to_me, stored.day_order or [])


def _etag(profile: Profile, now: datetime, value: bytes | None) -> str:
    workspace = Workspace(profile, now, [])
    return f"{_READ_ETAG.result(value)} {workspace.today} {sha256_hex(repr(profile))[:12]}"
