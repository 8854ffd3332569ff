from typing import Annotated

from msgspec import Struct

from duebook.domain import limits
from duebook.domain.requests import NewTodo
from duebook.mcp_server.arguments import Field, Many, Record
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
    folder: Annotated[str | None, Field(NAME, "Folder for any list that this makes")] = None


async def _run(context: ToolContext, arguments: Arguments) -> Reply:
    return write_reply(context, await add_todos(context.repository, arguments.todos, arguments.folder), "added")


TOOL = Tool(
    name="add_todos",
    title="Add several todos",
    description="Add up to 200 todos or a whole plan in one call. They can name each other by title.",
    arguments=Record.of(Arguments),
    output=write_output(),
    effect="adds",
    running="Adding the todos",
    finished="Added the todos",
    run=_run,
)
