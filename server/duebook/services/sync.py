"""Delta sync: what has changed since the revisions that the app holds."""

import asyncio
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta

from duebook.db.lists import Overview
from duebook.db.pages import Page, PageRequest
from duebook.db.repository import Repository
from duebook.domain import limits
from duebook.domain.repeats.series import later_occurrences
from duebook.domain.requests import Filter
from duebook.domain.workspace import Workspace
from duebook.services.find import read_pages

_CALENDAR_SPAN = timedelta(days=120)  # a month with the one before and the one after, in whole weeks


@dataclass(slots=True)
class Delta:
    etag: str
    overview: Overview | None = None  # None if the app's ETag is still current
    pages: list[Page] = field(default_factory=list)  # the changed todos, then those that they affect
    workspace: Workspace | None = None  # as the pages were read
    gone: list[str] = field(default_factory=list)
    reset: list[str] = field(default_factory=list)  # lists to read afresh


def day_and_zone(workspace: Workspace) -> str:
    """A repeat's `missed` and `streak` depend on these, and only the server can work them out."""
    return f"{workspace.today} {workspace.zone.key}"


async def read_delta(
    repository: Repository, etag: str | None, revisions: Mapping[str, int], as_of: str | None
) -> Delta:
    """`as_of` is what `day_and_zone` gave when the app last synced."""
    if etag and etag == await repository.lists.read_etag():
        return Delta(etag)
    # Read in this order, a change that comes between two reads is sent again next time, and never missed.
    etag, overview = await repository.lists.read_overview_with_etag()
    delta, lists = Delta(etag, overview), overview.workspace.lists
    behind = {each: known for each, known in revisions.items() if each in lists and lists[each].revision != known}
    most = limits.APP_PAGE_ITEMS
    wanted = [PageRequest(Filter(), most, count_subtasks=True, changed_since=behind)] if behind else []
    if as_of not in (None, day_and_zone(overview.workspace)):
        # A change of zone can turn the calendar back by two days.
        wanted.append(PageRequest(Filter(repeating=True, due_to=2, with_archived=True), most, count_subtasks=True))
    if not wanted:
        return delta

    tombstones = await repository.lists.read_tombstones(behind, most)
    delta.workspace, pages = await read_pages(repository, wanted)
    if any(page.has_more for page in pages) or len(tombstones.todo_ids) == most:
        delta.reset = list(lists if pages[-1].has_more and wanted[-1].filter.repeating else behind)
        return delta
    # A revision ahead of the list's own is from before a backup was restored.
    restored = (each for each, known in behind.items() if known > lists[each].revision)
    delta.reset = list({*tombstones.forgotten_lists, *restored})
    sent = {todo.id: todo for page in pages for todo in page.todos}
    delta.pages, delta.gone = pages, [todo_id for todo_id in tombstones.todo_ids if todo_id not in sent]
    if parents := tuple({todo.parent_id for todo in sent.values() if todo.parent_id} - sent.keys()):
        delta.pages += (await read_pages(repository, [PageRequest(Filter(ids=parents), most, count_subtasks=True)]))[1]
    return delta


async def read_later_dates(repository: Repository, since: date) -> dict[str, list[date | datetime]]:
    """For the calendar: the dates of each repeat after its open one, by its id."""
    workspace, (page,) = await read_pages(repository, [PageRequest(Filter(repeating=True), limits.APP_PAGE_ITEMS)])
    later = {}
    for todo in page.todos:
        await asyncio.sleep(0)  # a long series takes milliseconds, and other users are waiting
        if since + _CALENDAR_SPAN >= workspace.today:
            first = max(since, workspace.today)
            later[todo.id] = later_occurrences(todo, workspace.now, workspace.zone, since + _CALENDAR_SPAN, first)
    return later
