from collections.abc import Awaitable, Callable

from duebook.domain.errors import Refused
from duebook.domain.text import quoted
from duebook.mcp_server.arguments import Choice, Field, Record, Text
from duebook.mcp_server.context import ToolContext
from duebook.mcp_server.definition import Arguments, Reply, Tool
from duebook.mcp_server.outputs import STRING, array, record
from duebook.mcp_server.replies import reply
from duebook.mcp_server.shared_arguments import NAME
from duebook.services import share
from duebook.services.lists import read_workspace


def _needed(arguments: Arguments, name: str) -> str:
    if name not in arguments:
        raise Refused(f"`{name}` is required for the action {arguments['action']}.")
    value: str = arguments[name]
    return value


async def _invite(context: ToolContext, arguments: Arguments) -> Reply:
    name, role = _needed(arguments, "list"), arguments.get("role", "editor")
    workspace, link = await share.invite(context.repository, name, role, context.public_url)
    lines = [
        f"Give the user this link to pass on. It lets one person join {quoted(name)} as {role}, within seven days:",
        link,
        "Members also see the list's history of the last 30 days.",
        f"They see the user as {quoted(workspace.profile.display_name)}; update_settings changes that.",
    ]
    return reply(lines, {"link": link})


async def _join(context: ToolContext, arguments: Arguments) -> Reply:
    joined = await share.join(context.repository, _needed(arguments, "link"))
    line = f"The user is {joined.role} of the list {quoted(joined.list_name)}, which {quoted(joined.owner_name)} owns."
    return reply([line], {"list": joined.list_name})


async def _members(context: ToolContext, arguments: Arguments) -> Reply:
    name = _needed(arguments, "list")
    workspace = await read_workspace(context.repository)
    todo_list = workspace.require_list(name)
    roles = {member.user_id: member.role for member in todo_list.members}
    members, lines = [], [f"Members of {quoted(todo_list.name)}:"]
    for user_id, member_name in workspace.member_names(todo_list.id).items():
        members.append({"name": member_name, "role": roles.get(user_id, "owner")})
        lines.append(
            f"{members[-1]['role']}: {member_name}{' (the user)' if user_id == workspace.profile.user_id else ''}"
        )
    return reply(lines, {"list": todo_list.name, "members": members})


async def _remove(context: ToolContext, arguments: Arguments) -> Reply:
    name, member = _needed(arguments, "list"), _needed(arguments, "member")
    await share.remove_member(context.repository, name, member)
    return reply(
        [f"Removed {quoted(member)} from {quoted(name)}. Only a new invitation brings them back."], {"list": name}
    )


async def _leave(context: ToolContext, arguments: Arguments) -> Reply:
    name = _needed(arguments, "list")
    await share.leave(context.repository, name)
    return reply([f"The user left {quoted(name)}. Only a new invitation brings them back."], {"list": name})


_ACTIONS: dict[str, Callable[[ToolContext, Arguments], Awaitable[Reply]]] = {
    "invite": _invite,
    "join": _join,
    "members": _members,
    "remove": _remove,
    "leave": _leave,
}


async def _run(context: ToolContext, arguments: Arguments) -> Reply:
    return await _ACTIONS[arguments["action"]](context, arguments)


TOOL = Tool(
    name="share_list",
    title="Share a list",
    description="Share a list by one-time link, join one, see or remove members, or leave. undo does not cover this.",
    arguments=Record(
        {
            "action": Field(Choice(tuple(_ACTIONS)), "invite gives a link for the user to pass on", required=True),
            "list": Field(NAME, "List name; not for join"),
            "role": Field(Choice(("editor", "viewer")), "For invite; default editor"),
            "link": Field(Text(2000), "For join"),
            "member": Field(NAME, "For remove: their name"),
        }
    ),
    output=record({}, link=STRING, list=STRING, members=array(record({"name": STRING, "role": STRING}))),
    effect="alters",
    running="Updating sharing",
    finished="Updated sharing",
    run=_run,
)
