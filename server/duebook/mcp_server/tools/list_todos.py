from typing import Any, NamedTuple

from duebook.db.pages import PageRequest
from duebook.domain import limits
from duebook.domain.errors import Refused
from duebook.domain.requests import Filter, Sort
from duebook.mcp_server.arguments import Field, Record, Whole
from duebook.mcp_server.context import ToolContext
from duebook.mcp_server.cursors import resume
from duebook.mcp_server.definition import Reply, Tool
from duebook.mcp_server.outputs import WHOLE_TASK, array, read_output
from duebook.mcp_server.replies import page_reply
from duebook.mcp_server.shared_arguments import CURSOR, FILTER, SORT, in_full
from duebook.services.find import find_todos

PAGING = {"sort": SORT, "limit": Field(Whole(2**31), "Page size, default 50, at most 200"), "cursor": CURSOR}


class Query(NamedTuple):
    filter: Filter
    sort: Sort | None
    limit: int
    cursor: str | None


def query(sort: Sort | None = None, limit: int = 50, cursor: str | None = None, **conditions: Any) -> Query:
    return Query(Filter(**conditions), sort, limit, cursor)


async def answer(context: ToolContext, asked: Query, *, with_card: bool = False) -> Reply:
    if asked.limit > (most := limits.APP_PAGE_ITEMS if context.is_app else limits.PAGE_ITEMS):
        raise Refused(f"`limit` must be a whole number from 1 to {most:,}.")
    listed, sort, after = resume(asked.cursor, asked.filter, asked.sort)
    in_full = bool(listed.ids)
    request = PageRequest(listed, asked.limit, after, sort, in_full or with_card or context.is_app, in_full)
    workspace, page, warnings = await find_todos(context.repository, request)
    return page_reply(context, workspace, page, request.filter, warnings, with_card=with_card)


TOOL = Tool(
    name="list_todos",
    title="Find todos",
    description="List or search todos. Conditions combine with AND. Open first, by due and priority.",
    arguments=Record(in_full(FILTER) | PAGING, query),
    output=read_output({"tasks": array(WHOLE_TASK)}),
    effect="reads",
    running="Finding todos",
    finished="Found todos",
    run=answer,
)
