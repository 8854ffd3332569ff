from typing import Annotated

from msgspec import Struct

from duebook.domain import limits
from duebook.mcp_server.arguments import Field, Many, Record
from duebook.mcp_server.context import ToolContext
from duebook.mcp_server.definition import Reply, Tool
from duebook.mcp_server.outputs import write_output
from duebook.mcp_server.replies import reply, write_parts
from duebook.mcp_server.shared_arguments import TODO_NAME
from duebook.services.personal import plan_day


class Arguments(Struct):
    todos: Annotated[tuple[str, ...], Field(Many(TODO_NAME, limits.PLANNED_TODOS), "Ids or titles")]


async def _run(context: ToolContext, arguments: Arguments) -> Reply:
    outcome = await plan_day(context.repository, arguments.todos)
    lines, data, for_app = write_parts(context, outcome, "made due today")
    heading, *rest = (line.removesuffix(" was already so") for line in lines)
    return reply([f"{heading} Today begins with:", *rest], data, for_app)


TOOL = Tool(
    name="plan_day",
    title="Order Today",
    description="Put todos first in the user's own Today, in this order. One not in Today becomes due today.",
    arguments=Record.of(Arguments),
    output=write_output(),
    effect="alters",
    idempotent=True,
    running="Ordering Today",
    finished="Ordered Today",
    run=_run,
)
