from duebook.mcp_server.arguments import Field, Record
from duebook.mcp_server.context import ToolContext
from duebook.mcp_server.definition import Arguments, Reply, Tool
from duebook.mcp_server.outputs import write_output
from duebook.mcp_server.replies import write_reply
from duebook.mcp_server.shared_arguments import IDS, PREVIEW, WHERE
from duebook.services.update import delete_todos


async def _run(context: ToolContext, arguments: Arguments) -> Reply:
    outcome = await delete_todos(
        context.repository, arguments.get("ids", ()), arguments.get("where"), preview="preview" in arguments
    )
    return write_reply(context, outcome, "moved to the trash")


TOOL = Tool(
    name="delete_todos",
    title="Delete todos",
    description="Move todos and their subtasks to the trash for 30 days, by ids or by filter.",
    arguments=Record({"ids": Field(IDS, "The todos; or give where"), "where": WHERE, "preview": PREVIEW}),
    output=write_output(),
    effect="alters",
    idempotent=True,
    running="Deleting todos",
    finished="Deleted todos",
    run=_run,
)
