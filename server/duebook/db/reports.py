"""Reading what was completed, and the time that was logged."""

from datetime import date

from msgspec import Struct

from duebook.db.calls import Function
from duebook.db.filters import days_by_today, sql_filter
from duebook.db.runner import BaseRepository
from duebook.domain.dates import DaySpec
from duebook.domain.requests import Filter, Grouping
from duebook.domain.todo import TodoList
from duebook.domain.workspace import Workspace


class ReportRequest(Struct):
    first: DaySpec
    last: DaySpec
    by: Grouping
    within: Filter  # its list and its folder; with `mine`, only the caller's own work counts


class Sum(Struct):
    """Of the first four, those that the report does not need may be None."""

    list_id: str | None
    user_id: str | None
    day: date | None
    tags: tuple[str, ...] | None
    completed: int
    spent: int
    late: int


class TimeEntry(Struct):
    list_id: str
    title: str
    section: str | None
    tags: tuple[str, ...]
    author_id: str | None
    day: date
    minutes: int
    text: str
    position: int


class _StoredReport(Struct):
    lists: list[TodoList]
    sums: list[Sum]
    never_shared: set[str]


class _StoredEntries(Struct):
    lists: list[TodoList]
    entries: list[TimeEntry]


_READ_REPORT = Function[_StoredReport]("read_report", _StoredReport)
_READ_ENTRIES = Function[_StoredEntries]("read_time_entries", _StoredEntries)


class Reports(BaseRepository):
    async def read(self, wanted: ReportRequest) -> tuple[Workspace, list[Sum]]:
        now, me = self._runner.clock(), self._runner.caller.user_id
        request = {
            "filter": sql_filter(wanted.within, "all", now, me) | {"with_archived": True},
            "days": days_by_today({"first": wanted.first, "last": wanted.last}, now),
            "by": wanted.by,
            "with_people": wanted.by == "member" or wanted.within.mine,
        }
        profile, _, (value,) = await self._runner.run(_READ_REPORT(request), now=now)
        stored = _READ_REPORT.result(value)
        for each in stored.sums:
            if each.completed and each.list_id in stored.never_shared:  # nobody else can have completed those
                each.user_id = each.user_id or me
        return Workspace(profile, now, stored.lists), stored.sums

    async def read_time_entries(self, after: TimeEntry | None, limit: int) -> tuple[Workspace, list[TimeEntry]]:
        request = {"after": (after.day, after.position) if after else (date.min, 0), "limit": limit}
        profile, now, (value,) = await self._runner.run(_READ_ENTRIES(request))
        stored = _READ_ENTRIES.result(value)
        return Workspace(profile, now, stored.lists), stored.entries
