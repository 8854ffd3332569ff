from typing import Annotated

from msgspec import Struct
from msgspec.structs import replace

from duebook.domain import limits
from duebook.domain.requests import NewTodo
from duebook.mcp_server.arguments import Field, Flag, Many, Record
from duebook.mcp_server.context import ToolContext
from duebook.mcp_server.definition import Reply, Tool
from duebook.mcp_server.outputs import write_output
from duebook.mcp_server.replies import write_reply
from duebook.mcp_server.shared_arguments import NAME, in_brief, new_todo
from duebook.services.add import add_todos


class Arguments(Struct):
    todos: Annotated[
        tuple[NewTodo, ...], Field(Many(new_todo(in_brief), limits.BATCH_ITEMS), "In order; fields as in add_todo")
    ]
    folder: Annotated[str | None, Field(NAME, "Folder for new lists")] = None
    skip_existing: Annotated[bool, Field(Flag(), "Skip titles already open in their list")] = False


async def _run(context: ToolContext, arguments: Arguments) -> Reply:
    todos = (
        [replace(todo, skip_existing=True) for todo in arguments.todos] if arguments.skip_existing else arguments.todos
    )
    return write_reply(context, await add_todos(context.repository, todos, arguments.folder), "added")


TOOL = Tool(
    name="add_todos",
    title="Add several todos",
    description="Add up to 200 todos or a whole plan. They can name each other by title.",
    arguments=Record.of(Arguments),
    output=write_output(),
    effect="adds",
    running="Adding the todos",
    finished="Added the todos",
    run=_run,
)
