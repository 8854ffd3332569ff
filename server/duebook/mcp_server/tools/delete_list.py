from typing import Annotated

from msgspec import Struct

from duebook.domain.requests import ListRef
from duebook.mcp_server.arguments import Field, Record
from duebook.mcp_server.context import ToolContext
from duebook.mcp_server.definition import Reply, Tool
from duebook.mcp_server.outputs import write_output
from duebook.mcp_server.replies import write_reply
from duebook.mcp_server.shared_arguments import LIST_ID, NAME
from duebook.services.manage_lists import delete_list


class Arguments(Struct):
    list: Annotated[ListRef, Field(NAME, "List name")]


async def _run(context: ToolContext, arguments: Arguments) -> Reply:
    return write_reply(context, await delete_list(context.repository, arguments.list), "moved to the trash")


TOOL = Tool(
    name="delete_list",
    title="Delete a list",
    description="Delete a list the user owns. Its todos go to the trash.",
    arguments=Record.of(Arguments, list_id=LIST_ID),
    output=write_output(),
    effect="alters",
    idempotent=True,
    running="Deleting the list",
    finished="Deleted the list",
    run=_run,
)
