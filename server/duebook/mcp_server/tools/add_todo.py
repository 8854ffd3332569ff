from duebook.domain.requests import NewTodo
from duebook.mcp_server.arguments import Record
from duebook.mcp_server.context import ToolContext
from duebook.mcp_server.definition import Arguments, Reply, Tool
from duebook.mcp_server.outputs import ADD_OUTPUT
from duebook.mcp_server.replies import write_reply
from duebook.mcp_server.shared_arguments import TODO, in_full
from duebook.services.add import add_todos


async def _run(context: ToolContext, arguments: Arguments) -> Reply:
    return write_reply(context, await add_todos(context.repository, [NewTodo(**arguments)]), "added")


TOOL = Tool(
    name="add_todo",
    title="Add a todo",
    description="Add one todo or reminder. Safe to retry.",
    arguments=Record(in_full(TODO, required="title")),
    output=ADD_OUTPUT,
    effect="adds",
    running="Adding the todo",
    finished="Added the todo",
    run=_run,
)
