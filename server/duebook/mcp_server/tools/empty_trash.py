from typing import Annotated

from msgspec import Struct

from duebook.domain.requests import ById
from duebook.domain.text import count_of
from duebook.mcp_server.arguments import Field, Record
from duebook.mcp_server.context import ToolContext
from duebook.mcp_server.definition import Reply, Tool
from duebook.mcp_server.outputs import INTEGER, record
from duebook.mcp_server.replies import reply
from duebook.mcp_server.shared_arguments import NAME
from duebook.services.empty_trash import empty_trash


class Arguments(Struct):
    list_id: Annotated[str, Field(NAME, "A list that the user owns")]


async def _run(context: ToolContext, arguments: Arguments) -> Reply:
    total = await empty_trash(context.repository, ById(arguments.list_id))
    return reply([f"Deleted {count_of(total, 'todo')} for good."], {"total": total})


TOOL = Tool(
    name="empty_trash",
    title="Empty a list's trash",
    description="For Duebook's own app only. Deletes a list's trash for good; it cannot be undone.",
    arguments=Record.of(Arguments),
    output=record({"total": INTEGER}),
    effect="alters",
    idempotent=True,
    running="Emptying the trash",
    finished="Emptied the trash",
    run=_run,
    meta={"ui": {"visibility": ["app"]}},
)
