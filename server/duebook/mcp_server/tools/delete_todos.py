from typing import Annotated, Any

from msgspec import Struct

from duebook.domain import limits
from duebook.domain.errors import Refused
from duebook.domain.requests import Edit, Filter
from duebook.mcp_server.app_data import refuse_if_changed
from duebook.mcp_server.arguments import Field, Record, Typed
from duebook.mcp_server.context import ToolContext
from duebook.mcp_server.definition import Reply, Tool
from duebook.mcp_server.outputs import CLOSING_OUTPUT
from duebook.mcp_server.replies import write_reply
from duebook.mcp_server.shared_arguments import MANY_TODOS, PREVIEW, where_argument
from duebook.services.update import update_todos

# No flag is listed, as a client that fills in every listed argument would send it as false, which is refused.
_WHERE = where_argument({"list", "section", "status", "query", "tags", "due_to", "completed_to", "untouched_days"})


class Arguments(Struct):
    ids: Annotated[tuple[str, ...], Field(MANY_TODOS, "Ids or titles; or give where")] = ()
    where: Annotated[Filter | None, _WHERE] = None
    preview: Annotated[bool, PREVIEW] = False
    was: Annotated[dict[str, dict[str, Any]], Field(Typed(dict[str, dict[str, Any]]))] = {}  # by id, from the app


async def _run(context: ToolContext, arguments: Arguments) -> Reply:
    if bool(arguments.ids) == bool(arguments.where):
        raise Refused("Give either `ids` or a `where` with at least one condition.")
    where = Filter(ids=arguments.ids) if len(arguments.ids) > limits.BATCH_ITEMS else arguments.where
    edits = (
        [Edit(where=where, status="trashed")]
        if where
        else [Edit(id=each, status="trashed", was=arguments.was.get(each)) for each in arguments.ids]
    )
    outcome = await update_todos(
        context.repository, edits, preview=arguments.preview, batch="ids", precondition=refuse_if_changed
    )
    return write_reply(context, outcome, "moved to the trash")


TOOL = Tool(
    name="delete_todos",
    title="Delete todos",
    description="Move todos and their subtasks to the trash for 30 days.",
    arguments=Record.of(Arguments),
    output=CLOSING_OUTPUT,
    effect="alters",
    idempotent=True,
    running="Deleting todos",
    finished="Deleted todos",
    run=_run,
)
