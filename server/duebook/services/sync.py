"""What has changed since the revisions that the app holds."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from duebook.db.lists import Overview
from duebook.db.pages import Page, PageRequest
from duebook.db.repository import Repository
from duebook.domain import limits
from duebook.domain.requests import Filter
from duebook.domain.workspace import Workspace
from duebook.services.find import read_pages


@dataclass(slots=True)
class News:
    stamp: str
    overview: Overview | None = None  # None if the app's stamp is still current
    pages: list[Page] = field(default_factory=list)  # the changed todos, then their parents
    workspace: Workspace | None = None  # as the pages were read
    gone: list[str] = field(default_factory=list)
    reset: list[str] = field(default_factory=list)  # lists to read afresh


async def catch_up(repository: Repository, stamp: str | None, revisions: Mapping[str, int]) -> News:
    if stamp and stamp == await repository.lists.read_stamp():
        return News(stamp)
    # Read in this order, a change that comes between two reads is sent again next time, and never missed.
    stamp, overview = await repository.lists.read_stamped_overview()
    news, lists = News(stamp, overview), overview.workspace.lists
    behind = {
        list_id: known for list_id, known in revisions.items() if list_id in lists and lists[list_id].revision != known
    }
    if not behind:
        return news

    most = limits.APP_PAGE_ITEMS
    tombstones = await repository.lists.read_tombstones(behind, most)
    news.workspace, (changed,) = await read_pages(
        repository, [PageRequest(Filter(), most, count_subtasks=True, changed_since=behind)]
    )
    if changed.has_more or len(tombstones.todo_ids) == most:
        news.reset = list(behind)
        return news
    # A revision ahead of the list's own is from before a backup was restored.
    news.reset = list(
        {*tombstones.forgotten_lists, *(each for each, known in behind.items() if known > lists[each].revision)}
    )
    sent = {todo.id for todo in changed.todos}
    news.pages, news.gone = [changed], [todo_id for todo_id in tombstones.todo_ids if todo_id not in sent]
    if parents := tuple({todo.parent_id for todo in changed.todos if todo.parent_id} - sent):
        news.pages += (await read_pages(repository, [PageRequest(Filter(ids=parents), most, count_subtasks=True)]))[1]
    return news
