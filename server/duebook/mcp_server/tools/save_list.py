from typing import Annotated, Any

from msgspec import Struct

from duebook.domain import limits
from duebook.domain.edits.lists import CLEARABLE
from duebook.domain.errors import Refused
from duebook.domain.messages import Message
from duebook.domain.requests import ListEdit, ListRef
from duebook.mcp_server.arguments import Choice, Field, Flag, Many, Record
from duebook.mcp_server.context import ToolContext
from duebook.mcp_server.definition import Reply, Tool
from duebook.mcp_server.outputs import write_output
from duebook.mcp_server.replies import reply, write_parts
from duebook.mcp_server.shared_arguments import KINDS, LIST_ID, NAME, NOTES
from duebook.services.manage_lists import save_list
from duebook.services.share import cancel_invitations

_SECTIONS = Many(NAME, limits.SECTIONS)


class Arguments(Struct):
    list: Annotated[ListRef | None, Field(NAME, "List name")] = None
    name: Annotated[str | None, Field(NAME, "Its new name")] = None
    archived: Annotated[bool | None, Field(Flag(false_matters=True), "true hides it; false brings it back")] = None
    cancel_todos: Annotated[bool, Field(Flag(), "With archived: cancel its open todos")] = False
    move_todos_to: Annotated[ListRef | None, Field(NAME, "Or move them to this list")] = None
    notes: Annotated[str | None, Field(NOTES, "Replaces the project's brief, or an agent's lasting memory")] = None
    append_notes: Annotated[str | None, Field(NOTES, "Adds a line")] = None
    start: Annotated[Any, Field(KINDS["start"], "On hold until this day, or someday")] = None
    folder: Annotated[str | None, Field(NAME, "Groups the user's lists")] = None
    copy_of: Annotated[ListRef | None, Field(NAME, "Make it from this list, all open and without dates")] = None
    clear: Annotated[tuple[str, ...], Field(Many(Choice(CLEARABLE), 6), "Fields to erase")] = ()
    muted: Annotated[bool | None, Field(Flag(false_matters=True), "Stop its notices for the user")] = None
    sections: Annotated[tuple[str, ...], Field(_SECTIONS, "Put first, in this order; new ones are made")] = ()
    rename_section: Annotated[tuple[str, ...], Field(Many(NAME, 2), "[old, new]")] = ()
    remove_sections: Annotated[tuple[str, ...], Field(_SECTIONS, "Their todos stay in the list")] = ()
    cancel_invitations: Annotated[bool, Field(Flag(), "End its unused links")] = False
    cancel_invitation: Annotated[str | None, Field(NAME)] = None


async def _run(context: ToolContext, arguments: Arguments) -> Reply:
    cancels = arguments.cancel_invitations or arguments.cancel_invitation
    if cancels and not arguments.list:
        raise Refused("Give `list`: the list whose links to cancel.")
    edit = ListEdit(**{name: getattr(arguments, name) for name in ListEdit.__struct_fields__})
    outcome = await save_list(context.repository, edit, must_exist=bool(cancels))
    if cancels and arguments.list:
        todo_list = outcome.workspace.require_list(arguments.name or arguments.list)
        ended = await cancel_invitations(context.repository, todo_list, arguments.cancel_invitation)
        outcome.warnings.append(Message("links_cancelled", count=ended))
    lines, data, for_app = write_parts(context, outcome, "added" if arguments.copy_of else "changed")
    return reply(lines[1:] if cancels and not outcome.change else lines, data, for_app)


TOOL = Tool(
    name="save_list",
    title="Save a list",
    description="Make or change a list and its sections. Not needed before adding todos.",
    arguments=Record.of(Arguments, list_id=LIST_ID, copy_of_id=Field(LIST_ID.kind, stands_for="copy_of")),
    output=write_output(),
    effect="alters",
    running="Saving the list",
    finished="Saved the list",
    run=_run,
)
