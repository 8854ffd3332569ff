"""Whole accounts on their way in and out: what an import finds there already, the export, and the calendar feed."""

from collections.abc import Iterable
from typing import IO, Any

from anyio import to_thread

from duebook.db.calls import Call, Function
from duebook.db.runner import BaseRepository
from duebook.domain.import_types import DUEBOOK_SOURCE, ImportMatches
from duebook.domain.personal import PersonalSettings
from duebook.domain.todo import Todo, TodoList
from duebook.domain.workspace import Workspace

_PAGE_BYTES = 4_000_000
_MOST_TITLES = 2_000

_Account = tuple[list[TodoList], PersonalSettings]

_FIND_MATCHES = Function[ImportMatches]("find_import_matches", ImportMatches)
_SAVE_MATCHES = Function[None]("save_import_matches")
_OPEN_EXPORT = Function[_Account]("open_export_cursor", _Account)
_READ_EXPORT = Function[None]("read_export_page")  # decoded where it is written out
_SET_FEED = Function[None]("set_feed")


class Transfer(BaseRepository):
    async def find_import_matches(self, todos: list[Todo], list_ids: Iterable[str]) -> ImportMatches:
        """All that could be the same as one of `todos`, which are bound for these lists."""
        call = await to_thread.run_sync(_matches_request, todos, list(list_ids))
        (value,) = (await self._runner.run(call)).values
        return _FIND_MATCHES.result(value)

    async def save_import_matches(self, source_ids: dict[str, str]) -> None:
        """By the ids of their todos. It changes no todo, so it is outside history."""
        async with self._runner.transaction() as runner:
            await runner.call(_SAVE_MATCHES, source_ids, writes=True)

    async def read_account(self, into: IO[bytes]) -> Workspace:
        """Writes a line of JSON for each page of todos, in the lists' own order: pairs of a todo and its comments."""
        async with self._runner.transaction() as runner:
            profile, now, (account,) = await runner.run(_OPEN_EXPORT({}))
            next_page = _READ_EXPORT({"bytes": _PAGE_BYTES})
            while page := (await runner.run(next_page, now=now)).values[0]:
                # Within a string a line break is escaped, so these are only Postgres's layout.
                await to_thread.run_sync(into.writelines, (page.replace(b"\n", b""), b"\n"))
        lists, personal = _OPEN_EXPORT.result(account)
        return Workspace(profile, now, lists, personal=personal)

    async def set_feed(self, secret_hash: str | None) -> None:
        """Without a hash, it turns the feed off."""
        await self._runner.call(_SET_FEED, {"secret_hash": secret_hash}, writes=True)


def _matches_request(todos: list[Todo], list_ids: list[str]) -> Call:
    sources = {todo.source_id: 0 for todo in todos if todo.source_id}
    request: dict[str, Any] = {
        "list_ids": list_ids,
        "sources": sources,
        "own_ids": {source.removeprefix(DUEBOOK_SOURCE): 0 for source in sources if source.startswith(DUEBOOK_SOURCE)},
        "with_trash": any(todo.trashed_at for todo in todos),
    }
    if len(todos) <= _MOST_TITLES:
        request["titles"] = {todo.title: 0 for todo in todos}
    return _FIND_MATCHES(request)
