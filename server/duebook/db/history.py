"""Reading the history of changes."""

from datetime import datetime

from msgspec import Struct

from duebook.db.calls import Function
from duebook.db.filters import days_by_today, list_filter
from duebook.db.runner import BaseRepository
from duebook.domain.dates import DaySpec
from duebook.domain.history.record import StoredPart
from duebook.domain.requests import ListRef
from duebook.domain.todo import TodoList
from duebook.domain.workspace import Workspace


class HistoryRequest(Struct, frozen=True, array_like=True):
    since: DaySpec | None = None
    list: ListRef | None = None
    todo_id: str | None = None
    before: tuple[datetime, int] | None = None  # when the last change of the page before was made, and its place


class _StoredHistory(Struct):
    lists: list[TodoList]
    todo_title: str | None
    parts: list[StoredPart]


_READ_HISTORY = Function[_StoredHistory]("read_history", _StoredHistory)


class History(BaseRepository):
    async def read(self, wanted: HistoryRequest, limit: int) -> tuple[Workspace, list[StoredPart], str | None]:
        """The parts of the newest changes, and the title of the todo that was asked about, if there is one.

        Unless a list is named, the workspace holds only the lists that the parts lie in.
        """
        now = self._runner.clock()
        since = days_by_today({} if wanted.since is None else {"since": wanted.since}, now)
        request = {
            # Deleted lists have a history too, and they are in scope for the trash.
            "filter": {"status": "trashed", **(list_filter(wanted.list) if wanted.list else {})},
            "since": {today: days.get("since") for today, days in since.items()},
            "todo_id": wanted.todo_id,
            "before": wanted.before,
            "limit": limit,
        }
        profile, _, (value,) = await self._runner.run(_READ_HISTORY(request), now=now)
        stored = _READ_HISTORY.result(value)
        return Workspace(profile, now, stored.lists), stored.parts, stored.todo_title
