from typing import Annotated

from msgspec import Struct

from duebook.mcp_server.arguments import Field, Record
from duebook.mcp_server.context import ToolContext
from duebook.mcp_server.definition import Reply, Tool
from duebook.mcp_server.outputs import write_output
from duebook.mcp_server.replies import write_reply
from duebook.mcp_server.shared_arguments import NAME
from duebook.services.personal import delete_filter


class Arguments(Struct):
    name: Annotated[str, Field(NAME, "Its name")]


async def _run(context: ToolContext, arguments: Arguments) -> Reply:
    return write_reply(context, await delete_filter(context.repository, arguments.name), "changed")


TOOL = Tool(
    name="delete_filter",
    title="Delete a filter",
    description="Delete a saved filter. Its todos stay.",
    arguments=Record.of(Arguments),
    output=write_output(),
    effect="alters",
    idempotent=True,
    running="Deleting the filter",
    finished="Deleted the filter",
    run=_run,
)
