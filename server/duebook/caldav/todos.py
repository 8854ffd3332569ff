"""Reading, writing and deleting the resources of a calendar."""

from collections.abc import Collection
from typing import NamedTuple

from anyio import to_thread
from msgspec.structs import replace

from duebook.caldav.calendars import Calendar
from duebook.caldav.dav_xml import DAV, DavError
from duebook.caldav.parsing import parse_upload
from duebook.caldav.rendering import Shown
from duebook.caldav.uploading import Put
from duebook.caldav.values import Stamp
from duebook.db.caldav import MOST_BYTES, Resource, SavedResource, Version
from duebook.db.repository import Repository
from duebook.db.saving import ChangeRecord
from duebook.db.selection import Loaded, Selection
from duebook.domain.edits import lifecycle
from duebook.domain.requests import ById
from duebook.services.write import Write, retry_on_conflict, write

_BYTES_WORTH_A_THREAD = 20_000


class Conditions(NamedTuple):
    if_match: str = ""
    if_none_match: str = ""

    def check(self, resource: Resource | None, calendar: Calendar) -> None:
        etag = Shown(resource, calendar.workspace).etag if resource and any(self) else None
        if (self.if_match and not matches(self.if_match, etag)) or matches(self.if_none_match, etag):
            raise DavError(412, "The todo has changed since it was read.")


def matches(header: str, etag: str | None) -> bool:
    """Also the weak form, which a proxy that compresses makes of it."""
    return etag is not None and (header.strip() == "*" or etag.strip('"') in header)


async def read(
    repository: Repository, calendar: Calendar, names: Collection[str] | None = None, since: int | None = None
) -> tuple[list[Shown], list[str]]:
    """The resources, and with `since` the names that have gone."""
    changes = await repository.caldav.read(calendar.todo_list.id, names, since)
    if changes.is_too_old:
        raise stale_token()
    if changes.is_too_large:
        raise DavError(507, f"CalDAV serves lists of up to {MOST_BYTES // 10**6} MB. Move some todos to another list.")
    shown = await to_thread.run_sync(
        lambda: [Shown(each, calendar.workspace) for each in changes.resources if not each.is_gone]
    )
    return shown, changes.gone


def stale_token() -> DavError:
    return DavError(403, "This sync token is too old. Sync without one.", DAV + "valid-sync-token")


async def note_sent(repository: Repository, calendar: Calendar, sent: list[Shown]) -> None:
    """The client's next write is read against these versions."""
    if sent and calendar.is_writable:
        await repository.caldav.save_versions({each.resource.todo.id: Version(each.stamp) for each in sent})


async def put(repository: Repository, calendar: Calendar, name: str, body: bytes, conditions: Conditions) -> bool:
    """Whether nothing had this address before."""
    calendar.require_writable()
    list_id, workspace = calendar.todo_list.id, calendar.workspace
    if len(body) > _BYTES_WORTH_A_THREAD:
        upload = await to_thread.run_sync(parse_upload, body, list_id, workspace)
    else:
        upload = parse_upload(body, list_id, workspace)
    values = upload.todo.values
    copied_title = values.title if values.status == "completed" else None
    repository = repository.using(replace(repository.request_context, made_at=upload.todo.completed_at))

    async def attempt() -> bool:
        async with repository.transaction() as holding:
            found = await holding.caldav.lock(list_id, name, upload.uid, values.parent, copied_title)
            if any(each.todo.list_id not in workspace.lists for each in found):
                raise DavError(503, "Your lists have just changed. Try again.")
            request = Put(upload, name, found, workspace, creates=bool(conditions.if_none_match))
            # A subtask that moved here with its parent is new here to the client that is moving it.
            replaced = None if request.is_move and not conditions.if_match else request.replaced
            if not (replaced and conditions.if_match and request.catches_up):
                conditions.check(replaced, calendar)
            results: list[tuple[SavedResource, Version]] = []
            selection = Selection(request.todo_ids, lists=(ById(list_id),))
            action = Write(selection, lambda loaded, _: results.append(request.apply(loaded.draft)))
            action.action, action.is_large = "edit" if request.own else "add", bool(upload.instances)
            await write(holding, action)
            save = holding.caldav.save if found else holding.caldav.add
            await save(*results[-1])
            return replaced is None

    return await retry_on_conflict(attempt)


async def delete(repository: Repository, calendar: Calendar, name: str, conditions: Conditions) -> None:
    calendar.require_writable()

    async def attempt() -> None:
        async with repository.transaction() as holding:
            found = await holding.caldav.lock(calendar.todo_list.id, name)
            if not (resource := min(found, key=lambda each: each.is_gone, default=None)):
                raise DavError(404, "There is no such todo.")
            todo, stamp = resource.todo, resource.version.stamp if resource.version else ""
            if not resource.is_gone:  # a subtask may have gone with its parent
                conditions.check(resource, calendar)
                had = Stamp.parse(stamp)
                if had and todo.is_open and had.has("status", "completed") and not conditions.if_match:
                    # The client clears away what it takes for done, but the series has gone on, or it was reopened.
                    await holding.caldav.clear([todo.id])
                    return
                await _trash(holding, todo.id)
            await holding.caldav.save_versions({todo.id: Version(stamp, deleted=True)})

    await retry_on_conflict(attempt)


async def _trash(repository: Repository, todo_id: str) -> None:
    """Clients clear away completed todos. One with logged time only leaves CalDAV, as the trash would take the time."""
    hidden: list[str] = []

    def edit(loaded: Loaded, _: ChangeRecord) -> None:
        draft = loaded.draft
        tree = [todo := draft.require(todo_id), *draft.descendants(todo)]
        if todo.completed_at and any(each.spent is not None and not each.trashed_at for each in tree):
            hidden[:] = [each.id for each in tree]
        else:
            draft.feature(todo)
            lifecycle.trash(draft, todo)

    await write(repository, Write(Selection((todo_id,)), edit))
    if hidden:
        await repository.caldav.clear(hidden)
