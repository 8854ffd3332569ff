from typing import Annotated

from msgspec import Struct

from duebook.domain.messages import Message
from duebook.mcp_server.arguments import Field, Record
from duebook.mcp_server.context import ToolContext
from duebook.mcp_server.definition import Reply, Tool
from duebook.mcp_server.outputs import CLOSING_OUTPUT
from duebook.mcp_server.replies import write_reply
from duebook.mcp_server.shared_arguments import NAME, PREVIEW
from duebook.services.undo import undo


class Arguments(Struct):
    change: Annotated[str | None, Field(NAME, "From a reply or list_changes; default: the user's latest")] = None
    preview: Annotated[bool, PREVIEW] = False


async def _run(context: ToolContext, arguments: Arguments) -> Reply:
    outcome = await undo(context.repository, arguments.change and arguments.change.lower(), preview=arguments.preview)
    if outcome.change:
        outcome.warnings.append(Message("how_to_redo", change=outcome.change))
    return write_reply(context, outcome, "put back as before")


TOOL = Tool(
    name="undo",
    title="Undo a change",
    description="Revert a change exactly. Called again, it goes further back. To redo, send the undo's own change.",
    arguments=Record.of(Arguments),
    output=CLOSING_OUTPUT,
    effect="alters",
    running="Undoing",
    finished="Undone",
    run=_run,
)
