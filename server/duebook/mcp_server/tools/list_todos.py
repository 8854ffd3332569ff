from duebook.domain import limits
from duebook.domain.requests import Filter
from duebook.mcp_server.arguments import Field, Record, Whole
from duebook.mcp_server.context import ToolContext
from duebook.mcp_server.cursors import resume
from duebook.mcp_server.definition import Arguments, Reply, Tool
from duebook.mcp_server.outputs import read_output
from duebook.mcp_server.replies import list_reply
from duebook.mcp_server.shared_arguments import CURSOR, FILTER, in_full
from duebook.services.find import PageRequest, read_pages

DEFAULT_LIMIT = 50
LIMIT = Field(Whole(limits.PAGE_ITEMS), "Page size, default 50, at most 200")


async def _run(context: ToolContext, arguments: Arguments) -> Reply:
    limit, cursor = arguments.pop("limit", DEFAULT_LIMIT), arguments.pop("cursor", None)
    listed, after = resume(cursor, Filter(**arguments))
    workspace, (page,) = await read_pages(context.repository, [PageRequest(listed, limit, after)])
    return list_reply(workspace, page, listed)


TOOL = Tool(
    name="list_todos",
    title="Find todos",
    description="List or search todos. Conditions combine with AND. Open first, then by due and priority.",
    arguments=Record({**in_full(FILTER), "limit": LIMIT, "cursor": CURSOR}),
    output=read_output(),
    effect="reads",
    running="Finding todos",
    finished="Found todos",
    run=_run,
)
