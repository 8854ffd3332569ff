from typing import Annotated, get_args

from msgspec import Struct

from duebook.db.sharing import GuestRole
from duebook.domain.messages import Message
from duebook.domain.requests import ListRef
from duebook.domain.text import quoted
from duebook.mcp_server.arguments import Choice, Field, Record
from duebook.mcp_server.context import ToolContext
from duebook.mcp_server.definition import Reply, Tool
from duebook.mcp_server.outputs import STRING, record
from duebook.mcp_server.replies import Json, add_note, reply
from duebook.mcp_server.shared_arguments import LIST_ID, NAME
from duebook.services.share import invite


class Arguments(Struct):
    list: Annotated[ListRef, Field(NAME, "List name; a new one is made")]
    role: Annotated[GuestRole, Field(Choice(get_args(GuestRole)), "Default editor")] = "editor"


async def _run(context: ToolContext, arguments: Arguments) -> Reply:
    link, todo_list, outcome = await invite(context.repository, arguments.list, arguments.role, context.public_url)
    profile = outcome.workspace.profile
    lines = [
        f"Give the user this link to pass on. It lets one person join {quoted(todo_list.name)} as {arguments.role}, "
        "within seven days:",
        link,
    ]
    seen_as = Message("seen_as" if profile.has_name else "seen_without_name", name=profile.display_name)
    data: Json = {"link": link, "list": todo_list.name}
    add_note(lines, data, [*outcome.warnings, Message("what_members_see"), seen_as])
    return reply(lines, data)


TOOL = Tool(
    name="share_list",
    title="Invite to a list",
    description="Get a one-time link that lets someone join a list.",
    arguments=Record.of(Arguments, list_id=LIST_ID),
    output=record({"link": STRING, "list": STRING}, note=STRING),
    effect="adds",
    running="Making the link",
    finished="Made the link",
    run=_run,
)
