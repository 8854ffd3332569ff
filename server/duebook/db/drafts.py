"""Writing todos: loading a draft and saving its difference, for services/write.py, and emptying the trash."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any

from anyio import to_thread
from msgspec import Raw, Struct, json

from duebook.db.calls import Call, Function
from duebook.db.filters import sql_filter, title_filter
from duebook.db.runner import BaseRepository
from duebook.db.saving import Locks, SaveStatements, lock_argument
from duebook.db.selection import EarlierChange, Found, Loaded, Search, Selection
from duebook.domain import limits
from duebook.domain.edits.draft import Draft, Extras, Order
from duebook.domain.edits.invariants import check_notes_volume
from duebook.domain.edits.sections import SectionChange, former_names
from duebook.domain.errors import Refused
from duebook.domain.history.record import UndoTarget
from duebook.domain.names import decorated_pattern
from duebook.domain.personal import PersonalSettings, PersonalValue
from duebook.domain.requests import ById
from duebook.domain.text import fold_name, searchable
from duebook.domain.todo import Comment, Todo, TodoList
from duebook.domain.workspace import Profile, Workspace

_BYTES_WORTH_A_THREAD = 100_000


class _Stored(Struct):
    lists: list[TodoList]
    list_ids: list[str] | None = None
    todos: list[Raw] | None = None  # read one by one: a single long decoding would hold up every other call
    comments: list[Comment] | None = None
    time_entries: list[Comment] | None = None
    personal: dict[str, PersonalValue] | None = None
    searches: list[Found] | None = None
    similar: list[tuple[str, str, str]] | None = None
    undo: UndoTarget | None = None
    earlier: EarlierChange | None = None
    order: Order | None = None
    partly_hidden: frozenset[str] | None = None
    with_timers: frozenset[str] | None = None
    list_notes: dict[str, str] | None = None
    notes_cut: bool = False
    too_many: bool = False
    too_many_notes: bool = False


_decode_todo = json.Decoder(Todo).decode
_LOCK = Function[None]("lock_lists")
_LOAD = Function[_Stored]("load_draft", _Stored)
_SECTION_CHANGES = Function[list[SectionChange]]("read_section_changes", list[SectionChange])
_EMPTY_TRASH = Function[int]("empty_trash", int)
_READ_UNBLOCKED = Function[dict[str, str]]("read_unblocked", dict[str, str])


class Drafts(BaseRepository):
    async def load(self, selection: Selection, locks: Locks | None = None) -> Loaded:
        """One round trip, and another for former sections. `locks`, which need a transaction, are taken first."""
        now = self._runner.clock()
        calls = [*([_LOCK(lock_argument(locks))] if locks else []), _LOAD(self._request(selection, now))]
        profile, _, values = await self._runner.run(*calls, now=now)
        if len(value := values[-1] or b"") > _BYTES_WORTH_A_THREAD:
            loaded = await to_thread.run_sync(_loaded, selection, profile, now, value)
        else:
            loaded = _loaded(selection, profile, now, value)
        extras = loaded.draft.extras
        extras.from_app = self._runner.request_context.from_app
        if "former_sections" in selection.extras:
            changes = await self._runner.call(_SECTION_CHANGES, {"list_ids": list(extras.list_ids)})
            extras.former_sections = former_names(changes)
        return loaded

    async def save(self, plan: SaveStatements, closed: list[Todo]) -> dict[str, str]:
        """One round trip, unless it is large. Returns the titles, by id, of what closing `closed` made ready."""
        last = [_unblocked_by(closed)] if closed else []
        if plan.is_small:
            values = (await self._runner.run(*plan.calls(), *last, writes=True, now=plan.now)).values
        else:
            async with self._runner.transaction() as runner:
                calls = plan.calls()
                await runner.run(next(calls), now=plan.now)
                # Each is encoded only when its turn comes, and in a thread, so memory stays flat and others go on.
                while call := await to_thread.run_sync(next, calls, None):
                    await runner.run(call, continues=True, now=plan.now)
                values = (await runner.run(*last, now=plan.now)).values
        return _READ_UNBLOCKED.result(values[-1]) if closed else {}

    async def empty_trash(self, list_id: str) -> int:
        async with self._runner.transaction() as runner:  # for its longer timeout
            return await runner.call(_EMPTY_TRASH, {"list_id": list_id})

    def _request(self, selection: Selection, now: datetime) -> dict[str, Any]:
        request: dict[str, Any] = dict.fromkeys(selection.extras, True) | {
            "whole_length": limits.NOTES_CHARACTERS,
            "cut_length": limits.SHOWN_NOTES_CHARACTERS + 1,
            "most_notes": limits.NOTES_CHARACTERS_IN_A_CALL,
        }
        if selection.ids:
            request["ids"] = selection.ids
        if selection.lists:
            names = [each for each in selection.lists if not isinstance(each, ById)]
            request["list_keys"] = list(
                {each.id if isinstance(each, ById) else fold_name(each) for each in selection.lists}
            )
            request["list_pattern"] = decorated_pattern(names) if names else None
        if selection.searches:
            request["searches"] = [self._search(search, now) for search in selection.searches]
            request["most_matches"] = (
                limits.TODOS_UNDER_ALL_FILTERS if any(each.most for each in selection.searches) else None
            )
        if selection.adding:
            keys = [searchable(title) for title in selection.adding]
            request["adding"] = {"titles": selection.adding, "keys": keys, "since": now - limits.RETRY_WINDOW}
        if selection.fingerprint:
            request |= {"fingerprint": selection.fingerprint, "since": now - limits.RETRY_WINDOW}
        if selection.undo is not None:
            request["undo"] = {"change": selection.undo} if selection.undo else {}
        if key := self._runner.request_context.request_key:
            request["request_key"] = key
        return request

    def _search(self, search: Search, now: datetime) -> dict[str, Any]:
        wanted = sql_filter(search.filter, search.default_status, now, self._runner.caller.user_id, whole_words=True)
        if search.title is not None:
            wanted |= title_filter(search.title)
        options = {"limit": search.limit, "most": search.most, "in_plan_order": search.in_plan_order}
        return {"filter": wanted, **{name: value for name, value in options.items() if value}}


def _loaded(selection: Selection, profile: Profile, now: datetime, value: bytes) -> Loaded:
    stored = _LOAD.result(value)
    if stored.too_many:
        raise Refused.of("too_many_matches", most=limits.TODOS_UNDER_FILTER, in_all=limits.TODOS_UNDER_ALL_FILTERS)
    if stored.too_many_notes:
        check_notes_volume(limits.NOTES_CHARACTERS_IN_A_CALL + 1)
    extras = Extras(
        set(stored.list_ids or ()),
        not stored.notes_cut,
        "links" in selection.extras,
        stored.order,
        "repeats" in selection.extras,
        stored.partly_hidden or frozenset(),
        "list_notes" in selection.extras,
        stored.with_timers or frozenset(),
    )
    workspace = Workspace(profile, now, stored.lists, stored.list_notes, PersonalSettings(stored.personal or {}))
    workspace.knows_personal = "personal" in selection.extras
    comments = [*(stored.comments or ()), *(stored.time_entries or ()), *(stored.undo.comments if stored.undo else ())]
    todos = [_decode_todo(todo) for todo in stored.todos or ()]
    draft = Draft(workspace, todos, comments, extras)
    found = dict(zip(selection.searches, stored.searches or (), strict=True))
    return Loaded(draft, found, stored.similar or [], stored.earlier, stored.undo)


def _unblocked_by(closed: Iterable[Todo]) -> Call:
    by_id = {todo.id: todo for todo in closed}
    return _READ_UNBLOCKED(
        {
            "closed": dict.fromkeys(by_id, True),
            "list_ids": list({todo.list_id for todo in by_id.values()}),
            "parent_ids": list({todo.parent_id for todo in by_id.values() if todo.parent_id} - by_id.keys()),
            "limit": limits.PAGE_ITEMS,
        }
    )
