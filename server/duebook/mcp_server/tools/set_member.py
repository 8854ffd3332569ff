from typing import Annotated, Literal

from msgspec import Struct

from duebook.domain.messages import Message
from duebook.domain.requests import ListRef
from duebook.domain.text import quoted
from duebook.mcp_server.arguments import Choice, Field, Record, Text
from duebook.mcp_server.context import ToolContext
from duebook.mcp_server.definition import Reply, Tool
from duebook.mcp_server.outputs import STRING, record
from duebook.mcp_server.replies import add_note, reply, warnings_for_app
from duebook.mcp_server.shared_arguments import LIST_ID, NAME
from duebook.services.share import set_member


class Arguments(Struct):
    list: Annotated[ListRef, Field(NAME, "List name")]
    member: Annotated[str, Field(Text(200), "Their name, or me")]
    role: Annotated[Literal["editor", "viewer", "none"], Field(Choice(("editor", "viewer", "none")), "none removes")]
    reassign_to: Annotated[str | None, Field(Text(200), "Who gets their open todos")] = None


async def _run(context: ToolContext, arguments: Arguments) -> Reply:
    todo_list, name, is_self, links_ended, reassigned = await set_member(
        context.repository, arguments.list, arguments.member, arguments.role, arguments.reassign_to
    )
    where, data = quoted(todo_list.name), {"list": todo_list.name, "role": arguments.role}
    warnings = [Message("links_ended", count=links_ended)] if links_ended else []
    if arguments.role != "none":
        lines = [f"{quoted(name)} is now {arguments.role} of {where}."]
    else:
        lines = [f"The user left {where}." if is_self else f"Removed {quoted(name)} from {where}."]
        warnings.append(Message("only_invitation_returns"))
    if reassigned and reassigned.change:
        done = Message("reassigned", count=reassigned.total, name=arguments.reassign_to, change=reassigned.change)
        warnings.insert(0, done)
    elif reassigned:
        warnings.insert(0, Message("none_to_reassign"))
    add_note(lines, data, warnings)
    return reply(lines, data, {"warnings": warnings_for_app(warnings)} if context.is_app else None)


TOOL = Tool(
    name="set_member",
    title="Change a member",
    description="Change a member's role, remove them, or leave a list. undo does not cover this.",
    arguments=Record.of(Arguments, list_id=LIST_ID),
    output=record({"list": STRING, "role": STRING}, note=STRING),
    effect="alters",
    idempotent=True,
    running="Changing the member",
    finished="Changed the member",
    run=_run,
)
