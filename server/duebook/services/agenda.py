"""The agenda: what is overdue or coming up; for a review what was done, undated or stale; and what fits in a day."""

from dataclasses import dataclass, field
from datetime import date, datetime

from msgspec.structs import replace

from duebook.db.pages import Page, PageRequest
from duebook.db.repository import Repository
from duebook.domain import limits
from duebook.domain.dates import add_days
from duebook.domain.day_plan import NEAR_DEADLINE_DAYS, DayPlan, plan_day
from duebook.domain.repeats.series import later_occurrences
from duebook.domain.requests import Bookmark, Filter
from duebook.domain.todo import Todo, TodoList
from duebook.domain.workspace import Workspace
from duebook.services.find import read_pages

STALE_DAYS = 30

_PAGE = 100
_REVIEW_PAGE = 50
_HIDDEN_NAMED = 5


@dataclass(slots=True)
class Agenda:
    workspace: Workspace
    last_day: date
    page: Page
    overdue: int
    starting_later: Page  # due in these days, yet hidden until their start
    review: dict[str, Page] = field(default_factory=dict)  # done, undated and stale
    stalled_lists: list[TodoList] = field(default_factory=list)  # in a review: those with nothing ready
    plan: DayPlan | None = None
    planned_from: list[Page] = field(default_factory=list)

    def repeats_of(self, todo: Todo) -> list[date | datetime]:
        return later_occurrences(todo, self.workspace.now, self.workspace.zone, self.last_day)


def agenda_filter(days: int, mine: bool = False) -> Filter:
    return Filter(status="open", dated_to=days - 1, started=True, mine=mine)


async def read_agenda(
    repository: Repository,
    days: int,
    *,
    review: bool = False,
    mine: bool = False,
    minutes: int | None = None,
    after: Bookmark | None = None,
) -> Agenda:
    wanted = {
        "due": PageRequest(agenda_filter(days), _PAGE, after, with_personal=True),
        "overdue": PageRequest(Filter(status="open", overdue=True), 0),
        "later": PageRequest(Filter(status="open", dated_to=days - 1, starts_later=True), _HIDDEN_NAMED),
    }
    reviewed = _for_review(days) if review else {}
    candidates = _for_day_plan(minutes) if minutes else {}
    wanted |= reviewed | candidates
    for request in wanted.values():
        request.filter = replace(request.filter, mine=mine)
    if review:
        wanted["ready"] = PageRequest(Filter(ready=True), limits.PAGE_ITEMS)
    workspace, in_order = await read_pages(repository, list(wanted.values()))
    pages = dict(zip(wanted, in_order, strict=True))

    agenda = Agenda(
        workspace, add_days(workspace.today, days - 1), pages["due"], pages["overdue"].total, pages["later"]
    )
    agenda.review = {name: pages[name] for name in reviewed}
    if review and not pages["ready"].has_more:
        moving = {todo.list_id for todo in pages["ready"].todos}
        active = (each for each in workspace.live_lists() if not (each.archived or each.inbox))
        agenda.stalled_lists = [each for each in active if each.id not in moving]
    if minutes:
        agenda.planned_from = [pages[name] for name in candidates]
        todos = [todo for each in agenda.planned_from for todo in each.todos]
        known = {todo.id: todo for each in agenda.planned_from for todo in each.related}
        agenda.plan = plan_day(workspace, todos, known, minutes)
    return agenda


def _for_review(days: int) -> dict[str, PageRequest]:
    filters = {
        "done": Filter(completed_from=1 - days),
        "undated": Filter(status="open", undated=True, started=True),
        "stale": Filter(status="open", untouched_days=STALE_DAYS, started=True, not_scheduled_ahead=True),
    }
    return {name: PageRequest(each, _REVIEW_PAGE) for name, each in filters.items()}


def _for_day_plan(minutes: int) -> dict[str, PageRequest]:
    filters = {
        "due today": agenda_filter(1),
        "near deadline": Filter(status="open", deadline_to=NEAR_DEADLINE_DAYS, started=True),
        "important": Filter(priority="high", ready=True),
        "short enough": Filter(max_minutes=minutes, ready=True),
    }
    return {name: PageRequest(each, limits.PAGE_ITEMS) for name, each in filters.items()}
