from duebook.domain.errors import Refused
from duebook.domain.requests import Edit
from duebook.mcp_server.arguments import Field, Record
from duebook.mcp_server.context import ToolContext
from duebook.mcp_server.definition import Arguments, Reply, Tool
from duebook.mcp_server.outputs import write_output
from duebook.mcp_server.replies import write_reply
from duebook.mcp_server.shared_arguments import ID, TITLE
from duebook.services.update import complete_by_title, update_todos


async def _run(context: ToolContext, arguments: Arguments) -> Reply:
    if "id" in arguments:
        outcome = await update_todos(context.repository, [Edit(id=arguments["id"], status="completed")])
    elif "title" in arguments:
        outcome = await complete_by_title(context.repository, arguments["title"])
    else:
        raise Refused("Give `id`, or words of the `title`.")
    if successor := next((todo for todo in outcome.todos[1:2] if todo.is_open), None):
        outcome.remarks = [*outcome.remarks, f"It is completed, and {successor.id} is its next occurrence."]
    return write_reply(context, outcome, "touched" if successor else "completed")


TOOL = Tool(
    name="complete_todo",
    title="Complete a todo",
    description=(
        "Mark one todo done, with its subtasks; no look-up needed. A repeating one gets its next occurrence. "
        "For several, use update_todos."
    ),
    arguments=Record(
        {
            "id": Field(ID, "Its id, if known"),
            "title": Field(TITLE, 'Or one or two key words of its title, like "dentist"'),
        }
    ),
    output=write_output(),
    effect="alters",
    running="Completing the todo",
    finished="Completed the todo",
    run=_run,
)
