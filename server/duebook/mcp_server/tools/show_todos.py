from typing import Any

from msgspec.structs import replace

from duebook.domain.requests import Filter
from duebook.domain.workspace import Workspace
from duebook.mcp_server.arguments import Choice, Field, Record
from duebook.mcp_server.context import ToolContext
from duebook.mcp_server.cursors import resume
from duebook.mcp_server.definition import Arguments, Reply, Tool
from duebook.mcp_server.outputs import read_output
from duebook.mcp_server.replies import list_reply
from duebook.mcp_server.shared_arguments import CURSOR, FILTER, in_brief
from duebook.mcp_server.tools.list_todos import DEFAULT_LIMIT, LIMIT
from duebook.mcp_server.widget import WIDGET_URI
from duebook.services.find import PageRequest, read_pages

_VIEWS = {
    "today": Filter(status="open", dated_to=0, started=True),
    "upcoming": Filter(status="open", dated_from=1),
    "all": Filter(),
}
_NARROWING = ("list", "query", "ids")


async def _run(context: ToolContext, arguments: Arguments) -> Reply:
    view, narrowing = arguments.get("view", "all"), {name: arguments[name] for name in _NARROWING if name in arguments}
    listed, after = resume(arguments.get("cursor"), replace(_VIEWS[view], **narrowing))
    request = PageRequest(listed, arguments.get("limit", DEFAULT_LIMIT), after, count_subtasks=True)
    workspace, (page,) = await read_pages(context.repository, [request], count_open=True)
    for_widget = {"arguments": {"view": view, **narrowing}, **_surroundings(workspace)}
    return {**list_reply(workspace, page, listed), "_meta": {"duebook": for_widget}}


def _surroundings(workspace: Workspace) -> dict[str, Any]:
    """What only the widget needs. A result's `_meta` does not reach the model."""
    lists = [
        {
            "name": todo_list.name,
            "open": todo_list.open,
            "role": todo_list.role,
            "archived": todo_list.archived,
            "members": list(workspace.member_names(todo_list.id).values()),
        }
        for todo_list in workspace.live_lists()
    ]
    return {"lists": lists, "me": workspace.profile.display_name, "has_feed": workspace.profile.has_feed}


TOOL = Tool(
    name="show_todos",
    title="Show todos",
    description="Show todos as an interactive card. Use when the user asks to see or open their todos or a list.",
    arguments=Record(
        {
            "view": Field(Choice(tuple(_VIEWS)), "Default all. today includes overdue"),
            **{name: field for name, field in in_brief(FILTER).items() if name in _NARROWING},
            "limit": Field(LIMIT.kind, "Page size"),
            "cursor": CURSOR,
        }
    ),
    output=read_output(),
    effect="reads",
    running="Opening your todos",
    finished="Your todos",
    run=_run,
    meta={"ui": {"resourceUri": WIDGET_URI}, "openai/outputTemplate": WIDGET_URI},
)
