from typing import Annotated

from msgspec import Struct

from duebook.domain.dates import DaySpec
from duebook.domain.errors import Refused
from duebook.domain.messages import Message
from duebook.domain.requests import Edit
from duebook.domain.todo import is_id
from duebook.mcp_server.arguments import Field, Record
from duebook.mcp_server.context import ToolContext
from duebook.mcp_server.definition import Reply, Tool
from duebook.mcp_server.outputs import CLOSING_OUTPUT
from duebook.mcp_server.replies import write_reply
from duebook.mcp_server.shared_arguments import COMMENT, ON, SPENT, TITLE, TODO_NAME
from duebook.services.complete import complete_by_title
from duebook.services.update import update_todos


class Arguments(Struct):
    id: Annotated[str | None, Field(TODO_NAME, "Its id, if known")] = None
    title: Annotated[str | None, Field(TITLE, 'Or one or two whole words of its title, like "dentist"')] = None
    on: Annotated[DaySpec | None, ON] = None
    comment: Annotated[str | None, COMMENT] = None
    spent: Annotated[int | None, Field(SPENT.kind, "Logs minutes worked")] = None


async def _run(context: ToolContext, arguments: Arguments) -> Reply:
    completion = Edit(
        id=arguments.id, status="completed", on=arguments.on, comment=arguments.comment, spent=arguments.spent
    )
    if arguments.id and is_id(arguments.id):
        outcome = await update_todos(context.repository, [completion])
    elif title := arguments.id or arguments.title:
        outcome = await complete_by_title(context.repository, title, completion)
    else:
        raise Refused("Give `id`, or words of the `title`.")
    if successor := next((todo for todo in outcome.todos[1:2] if todo.id == outcome.todos[0].next_id), None):
        outcome.warnings.append(Message("next_occurrence_is", next=successor))
    return write_reply(context, outcome, "changed" if successor else "completed")


TOOL = Tool(
    name="complete_todo",
    title="Complete a todo",
    description=(
        "Mark one todo done, with its subtasks; no look-up needed. Says what is unblocked, how many are left, and a "
        "repeat's next date and streak. For several, use update_todos."
    ),
    arguments=Record.of(Arguments),
    output=CLOSING_OUTPUT,
    effect="alters",
    running="Completing the todo",
    finished="Completed the todo",
    run=_run,
)
