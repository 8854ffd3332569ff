from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

from duebook.db.pages import Page, PageRequest
from duebook.domain import limits
from duebook.domain.errors import Refused
from duebook.domain.messages import Message
from duebook.domain.requests import Filter, Sort
from duebook.domain.workspace import Workspace
from duebook.mcp_server.arguments import Built, Field, Record, Whole
from duebook.mcp_server.budget import how_many_fit
from duebook.mcp_server.context import ToolContext
from duebook.mcp_server.cursors import resume, resume_comments
from duebook.mcp_server.definition import Reply, Tool
from duebook.mcp_server.later_dates import REPEATS, later_dates
from duebook.mcp_server.outputs import STRING, WHOLE_TASK, array, read_output
from duebook.mcp_server.replies import REPEATS_ROOM, Json, page_reply
from duebook.mcp_server.shared_arguments import CURSOR, FILTER, SORT, false_flags, in_full
from duebook.mcp_server.todo_lines import Presenter
from duebook.services.find import find_todos
from duebook.services.later_dates import dates_in_range

PAGING = {"sort": SORT, "limit": Field(Whole(2**31), "Page size, default 50, at most 200"), "cursor": CURSOR}


class Query(NamedTuple):
    filter: Filter
    sort: Sort | None
    limit: int
    cursor: str | None
    not_applied: Sequence[str]


class QueryArguments(Record[Built]):
    def given(self, sent: Any, path: str) -> dict[str, Any]:
        return super().given(sent, path) | {"not_applied": false_flags(sent)}


def query(
    not_applied: Sequence[str], sort: Sort | None = None, limit: int = 50, cursor: str | None = None, **conditions: Any
) -> Query:
    return Query(Filter(**conditions), sort, limit, cursor, not_applied)


async def answer(context: ToolContext, asked: Query, *, with_card: bool = False) -> Reply:
    if asked.limit > (most := limits.APP_PAGE_ITEMS if context.is_app else limits.PAGE_ITEMS):
        raise Refused(f"`limit` must be a whole number from 1 to {most:,}.")
    if resumed := resume_comments(asked.cursor):
        todo_id, oldest = resumed.unread[0]
        request = PageRequest(Filter(ids=(todo_id,)), 1, in_full=True, oldest_comments=oldest)
        workspace, page, _, warnings = await find_todos(context.repository, request)
        return page_reply(context, workspace, page, request.filter, warnings, resumed=resumed)
    listed, sort, after = resume(asked.cursor, asked.filter, asked.sort)
    in_full = bool(listed.ids)
    request = PageRequest(listed, asked.limit, after, sort, in_full or with_card or context.is_app, in_full)
    request.with_list_notes = bool(listed.list and not after)
    workspace, page, repeating, warnings = await find_todos(context.repository, request)
    if asked.not_applied:
        warnings.append(Message("false_not_applied", names=asked.not_applied))
    repeats = await _repeats(workspace, repeating, request.filter, warnings) if repeating else None
    return page_reply(context, workspace, page, request.filter, warnings, with_card=with_card, repeats=repeats)


async def _repeats(workspace: Workspace, page: Page, given: Filter, warnings: list[Message]) -> list[tuple[Json, str]]:
    presenter = Presenter.of_pages(workspace, [page])
    todos = page.todos[: how_many_fit([todo.title for todo in page.todos], REPEATS_ROOM // 2)]
    if len(todos) < page.total:
        warnings.append(Message("some_repeats_unseen", count=len(todos)))
    found = await later_dates(todos, partial(dates_in_range, workspace, given), presenter, REPEATS_ROOM // 2)
    shown = ((todo, *found[todo.id]) for todo in todos if todo.id in found)
    return [(data | {"title": todo.title}, f"{todo.id} {todo.title}: {dates}") for todo, data, dates in shown]


TOOL = Tool(
    name="list_todos",
    title="Find todos",
    description="List or search todos. Conditions combine with AND. Open first, by due and priority.",
    arguments=QueryArguments(in_full(FILTER) | PAGING, query),
    output=read_output({"tasks": array(WHOLE_TASK)}, list_notes=STRING, repeats=REPEATS),
    effect="reads",
    running="Finding todos",
    finished="Found todos",
    run=answer,
)
