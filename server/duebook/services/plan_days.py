"""The agenda: what is overdue or coming up, and for a review what was done and what has no date."""

from dataclasses import dataclass
from datetime import date, datetime

from duebook.db.repository import Repository
from duebook.domain.dates import add_days
from duebook.domain.repeats.series import later_occurrences
from duebook.domain.requests import Bookmark, Filter
from duebook.domain.todo import Todo
from duebook.domain.workspace import Workspace
from duebook.services.find import Page, PageRequest, read_pages

_PAGE = 100
_REVIEW_PAGE = 50


@dataclass(slots=True)
class Agenda:
    workspace: Workspace
    last_day: date
    page: Page
    overdue: int
    done: Page | None = None
    undated: Page | None = None

    def repeats_of(self, todo: Todo) -> list[date | datetime]:
        return later_occurrences(todo, self.workspace.now, self.workspace.zone, self.last_day) if todo.repeat else []


def agenda_filter(days: int) -> Filter:
    return Filter(status="open", dated_to=days - 1, started=True)


async def read_agenda(
    repository: Repository, days: int, *, review: bool = False, after: Bookmark | None = None
) -> Agenda:
    requests = [PageRequest(agenda_filter(days), _PAGE, after), PageRequest(Filter(status="open", overdue=True), 0)]
    if review:
        requests.append(PageRequest(Filter(completed_from=1 - days), _REVIEW_PAGE))
        requests.append(PageRequest(Filter(status="open", undated=True, started=True), _REVIEW_PAGE))
    workspace, (page, overdue, *reviewed) = await read_pages(repository, requests, count_open=True)
    return Agenda(workspace, add_days(workspace.today, days - 1), page, overdue.total, *reviewed)
