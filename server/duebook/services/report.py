"""Who finished how much, and where the time went."""

import csv
from collections.abc import AsyncIterator, Iterable
from dataclasses import dataclass
from io import StringIO

from duebook.db.reports import ReportRequest, Sum, TimeEntry
from duebook.db.repository import Repository
from duebook.domain.dates import resolve_day
from duebook.domain.errors import BadDate
from duebook.domain.requests import Grouping
from duebook.domain.text import fold_name
from duebook.domain.workspace import Workspace
from duebook.formats.pipeline.csv_table import escape_formula
from duebook.services.find import check_list_exists

_ENTRIES_AT_ONCE = 2_000
_COLUMNS = ("Date", "List", "Section", "Todo", "Tags", "Member", "Description", "Minutes", "Hours")


@dataclass(slots=True)
class Row:
    name: str
    completed: int = 0
    spent: int = 0
    late: int = 0


async def read_report(repository: Repository, wanted: ReportRequest) -> tuple[Workspace, list[Row], Row]:
    """The rows and their total, which counts a todo once however many tags it has."""
    workspace, sums = await repository.reports.read(wanted)
    check_list_exists(workspace, wanted.within)
    first, last = (resolve_day(day, workspace.today) for day in (wanted.first, wanted.last))
    if last < first:
        raise BadDate.of("range_backwards", first=first, last=last)
    rows: dict[str, Row] = {}
    total = Row(f"{first} to {last}")
    for each in sums:
        if not wanted.within.mine or each.user_id == workspace.profile.user_id:
            named = _names(workspace, each, wanted.by).items()
            for row in (total, *(rows.setdefault(key, Row(name)) for key, name in named)):
                row.completed, row.spent = row.completed + each.completed, row.spent + each.spent
                row.late += each.late
    in_order = sorted((row for row in rows.values() if row.completed or row.spent), key=lambda row: fold_name(row.name))
    return workspace, in_order, total


def _names(workspace: Workspace, counted: Sum, by: Grouping) -> dict[str, str]:
    """The rows that it counts in, by key."""
    list_id, user_id = counted.list_id or "", counted.user_id
    if by == "list":
        return {list_id: workspace.lists[list_id].name}
    if by == "member":
        name = workspace.name_in(list_id, user_id)
        return {user_id: name} if user_id and name else {"": "(unknown)"}
    if by == "tag":
        return {fold_name(tag): tag for tag in counted.tags or ()} or {"": "(no tag)"}
    return {str(counted.day): str(counted.day)}


async def time_entries_as_csv(repository: Repository) -> AsyncIterator[bytes]:
    """All members' entries in the caller's lists, by day. The byte order mark tells Excel that it is UTF-8."""
    workspace, entries = await repository.reports.read_time_entries(None, _ENTRIES_AT_ONCE)
    yield _as_csv([_COLUMNS]).encode("utf-8-sig")
    while entries:
        yield _as_csv(_cells(workspace, entry) for entry in entries).encode()
        workspace, entries = await repository.reports.read_time_entries(entries[-1], _ENTRIES_AT_ONCE)


def _cells(workspace: Workspace, entry: TimeEntry) -> tuple[object, ...]:
    home, member = workspace.lists[entry.list_id].name, workspace.author_name(entry.list_id, entry.author_id)
    texts = (home, entry.section or "", entry.title, ", ".join(entry.tags), member, entry.text)
    return entry.day, *map(escape_formula, texts), entry.minutes, round(entry.minutes / 60, 2)


def _as_csv(rows: Iterable[Iterable[object]]) -> str:
    out = StringIO()
    csv.writer(out, quoting=csv.QUOTE_NONNUMERIC).writerows(rows)
    return out.getvalue()
