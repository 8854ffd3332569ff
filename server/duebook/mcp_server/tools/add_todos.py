from duebook.domain import limits
from duebook.domain.requests import NewTodo
from duebook.mcp_server.arguments import Field, Many, Record
from duebook.mcp_server.context import ToolContext
from duebook.mcp_server.definition import Arguments, Reply, Tool
from duebook.mcp_server.outputs import ADD_OUTPUT
from duebook.mcp_server.replies import write_reply
from duebook.mcp_server.shared_arguments import TODO, in_brief
from duebook.services.add import add_todos

_TODOS = Many(Record(in_brief(TODO, required="title"), NewTodo), limits.BATCH_ITEMS)


async def _run(context: ToolContext, arguments: Arguments) -> Reply:
    return write_reply(context, await add_todos(context.repository, arguments["todos"]), "added")


TOOL = Tool(
    name="add_todos",
    title="Add several todos",
    description="Add up to 200 todos in one call, with their lists and subtasks.",
    arguments=Record({"todos": Field(_TODOS, "Fields as in add_todo", required=True)}),
    output=ADD_OUTPUT,
    effect="adds",
    running="Adding the todos",
    finished="Added the todos",
    run=_run,
)
