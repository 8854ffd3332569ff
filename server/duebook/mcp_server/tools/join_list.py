from typing import Annotated

from msgspec import Struct

from duebook.domain.text import quoted
from duebook.mcp_server.arguments import Field, Record, Text
from duebook.mcp_server.context import ToolContext
from duebook.mcp_server.definition import Reply, Tool
from duebook.mcp_server.outputs import STRING, record
from duebook.mcp_server.replies import reply
from duebook.services.share import join


class Arguments(Struct):
    link: Annotated[str, Field(Text(2000), "The invitation")]


async def _run(context: ToolContext, arguments: Arguments) -> Reply:
    joined = await join(context.repository, arguments.link)
    line = f"The user is {joined.role} of the list {quoted(joined.list_name)}, which {quoted(joined.owner_name)} owns."
    return reply([line], {"list": joined.list_name, "role": joined.role})


TOOL = Tool(
    name="join_list",
    title="Join a list",
    description="Accept an invitation to someone's list.",
    arguments=Record.of(Arguments),
    output=record({"list": STRING, "role": STRING}),
    effect="adds",
    idempotent=True,
    running="Joining the list",
    finished="Joined the list",
    run=_run,
)
