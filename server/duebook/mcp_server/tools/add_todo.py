from duebook.domain.requests import NewTodo
from duebook.mcp_server.context import ToolContext
from duebook.mcp_server.definition import Reply, Tool
from duebook.mcp_server.outputs import write_output
from duebook.mcp_server.replies import write_reply
from duebook.mcp_server.shared_arguments import in_full, new_todo
from duebook.services.add import add_todos


async def _run(context: ToolContext, todo: NewTodo) -> Reply:
    return write_reply(context, await add_todos(context.repository, [todo]), "added")


TOOL = Tool(
    name="add_todo",
    title="Add a todo",
    description="Add one todo or reminder. Needs title or copy_of. Safe to retry.",
    arguments=new_todo(in_full),
    output=write_output(),
    effect="adds",
    running="Adding the todo",
    finished="Added the todo",
    run=_run,
)
