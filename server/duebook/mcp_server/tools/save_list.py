from duebook.mcp_server.arguments import Field, Flag, Record
from duebook.mcp_server.context import ToolContext
from duebook.mcp_server.definition import Arguments, Reply, Tool
from duebook.mcp_server.outputs import write_output
from duebook.mcp_server.replies import write_reply
from duebook.mcp_server.shared_arguments import NAME
from duebook.services.lists import save_list


async def _run(context: ToolContext, arguments: Arguments) -> Reply:
    outcome = await save_list(
        context.repository, arguments.get("list"), arguments.get("name"), arguments.get("archived")
    )
    return write_reply(context, outcome, "changed")


TOOL = Tool(
    name="save_list",
    title="Save a list",
    description="Make an empty list, or rename or archive one. Not needed before adding todos.",
    arguments=Record(
        {
            "list": Field(NAME, "The list's name"),
            "name": Field(NAME, "Its new name"),
            "archived": Field(Flag(false_matters=True), "true hides it unless named; false brings it back"),
        }
    ),
    output=write_output(),
    effect="alters",
    idempotent=True,
    running="Saving the list",
    finished="Saved the list",
    run=_run,
)
