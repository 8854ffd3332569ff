from typing import Annotated, get_args

from msgspec import Struct

from duebook.db.sharing import GuestRole
from duebook.domain import limits
from duebook.domain.messages import Message
from duebook.domain.requests import ListRef
from duebook.domain.text import quoted
from duebook.mcp_server.arguments import Choice, Field, Record, Whole
from duebook.mcp_server.context import ToolContext
from duebook.mcp_server.definition import Reply, Tool
from duebook.mcp_server.outputs import STRING, array, record
from duebook.mcp_server.replies import Json, add_note, reply
from duebook.mcp_server.shared_arguments import LIST_ID, NAME
from duebook.services.share import invite


class Arguments(Struct):
    list: Annotated[ListRef, Field(NAME, "List name; a new one is made")]
    role: Annotated[GuestRole, Field(Choice(get_args(GuestRole)), "Default editor")] = "editor"
    people: Annotated[int, Field(Whole(limits.LINKS_IN_A_CALL), "How many; default 1")] = 1


async def _run(context: ToolContext, arguments: Arguments) -> Reply:
    links, todo_list, outcome = await invite(
        context.repository, arguments.list, arguments.role, context.public_url, arguments.people
    )
    profile = outcome.workspace.profile
    these = "these links to pass on. Each" if links[1:] else "this link to pass on. It"
    lines = [
        f"Give the user {these} lets one person join {quoted(todo_list.name)} as {arguments.role}, within seven days:",
        *links,
    ]
    seen_as = Message("seen_as" if profile.has_name else "seen_without_name", name=profile.display_name)
    data: Json = {"link": links[0], "list": todo_list.name} | ({"links": links} if links[1:] else {})
    add_note(lines, data, [*outcome.warnings, Message("what_members_see"), seen_as])
    return reply(lines, data)


TOOL = Tool(
    name="share_list",
    title="Invite to a list",
    description="Get one-time links for people to join a list.",
    arguments=Record.of(Arguments, list_id=LIST_ID),
    output=record({"link": STRING, "list": STRING}, links=array(STRING), note=STRING),
    effect="adds",
    running="Making the link",
    finished="Made the link",
    run=_run,
)
