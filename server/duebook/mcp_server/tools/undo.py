from duebook.mcp_server.arguments import Field, Record
from duebook.mcp_server.context import ToolContext
from duebook.mcp_server.definition import Arguments, Reply, Tool
from duebook.mcp_server.outputs import write_output
from duebook.mcp_server.replies import write_reply
from duebook.mcp_server.shared_arguments import ID
from duebook.services.changes import undo


async def _run(context: ToolContext, arguments: Arguments) -> Reply:
    outcome = await undo(context.repository, arguments.get("change"))
    if outcome.change:
        outcome.remarks = [*outcome.remarks, f'To redo, call undo with change "{outcome.change}".']
    return write_reply(context, outcome, "put back as before")


TOOL = Tool(
    name="undo",
    title="Undo a change",
    description=(
        "Revert a change exactly. Calling it again without `change` goes further back. "
        "To redo, send the undo's own change."
    ),
    arguments=Record(
        {"change": Field(ID, "From a reply or list_changes; default: the user's latest that is not an undo")}
    ),
    output=write_output(),
    effect="alters",
    running="Undoing",
    finished="Undone",
    run=_run,
)
