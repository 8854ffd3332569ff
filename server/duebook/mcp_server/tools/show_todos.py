from typing import Any, NamedTuple

from msgspec import structs, to_builtins

from duebook.domain.names import key_meant
from duebook.domain.requests import ById, ListRef
from duebook.domain.text import fold_name
from duebook.mcp_server.arguments import Choice, Field
from duebook.mcp_server.context import ToolContext
from duebook.mcp_server.definition import Reply, Tool
from duebook.mcp_server.outputs import read_output
from duebook.mcp_server.shared_arguments import FILTER, in_brief
from duebook.mcp_server.tools.list_todos import PAGING, Query, QueryArguments, answer, query
from duebook.mcp_server.widget import WIDGET_URI

_VIEWS: dict[str, dict[str, Any]] = {
    "today": {"status": "open", "dated_to": 0, "started": True},
    "upcoming": {"status": "open", "dated_from": 1},
    "all": {},
}
# What the card can ask for again by itself. Days are left out, as they are parsed by now.
_REPEATABLE = (
    "list",
    "query",
    "ids",
    "section",
    "tags",
    "assignee",
    "status",
    "sort",
    "mine",
    "folder",
    "someday",
    "filter",
)


class Arguments(NamedTuple):
    query: Query
    for_card: dict[str, Any]


def _arguments(view: str = "all", **given: Any) -> Arguments:
    for_card = {name: given[name] for name in _REPEATABLE if name in given and not isinstance(given[name], ById)}
    return Arguments(query(**_VIEWS[view] | given), {"view": view, **to_builtins(for_card)})


async def _run(context: ToolContext, arguments: Arguments) -> Reply:
    asked = arguments.query
    if context.is_app and asked.filter.query:  # a person who searches wants it wherever it is
        asked = asked._replace(filter=structs.replace(asked.filter, with_archived=True))
    result = await answer(context, asked, with_card=True)
    for_app = result["_meta"]["duebook"]
    for_app["arguments"] = arguments.for_card | _list_id(arguments.query.filter.list, for_app["lists"])
    return result


def _list_id(wanted: ListRef | None, lists: list[dict[str, Any]]) -> dict[str, str]:
    if wanted is None or isinstance(wanted, ById):
        return {"list_id": wanted.id} if wanted else {}
    ids = {fold_name(each["name"]): each["id"] for each in lists}
    return {"list_id": ids[key]} if (key := key_meant(wanted, ids)) else {}


TOOL = Tool(
    name="show_todos",
    title="Show todos",
    description="Show todos as an interactive card. Use when the user asks to see or open their todos or a list.",
    arguments=QueryArguments(
        {
            "view": Field(Choice(tuple(_VIEWS)), "Default all. today includes overdue"),
            **in_brief(FILTER, only=("list", "query", "ids", "tags", "mine", "filter")),
            "query": Field(FILTER["query"][0], "Words to search for"),
            **PAGING,
            "limit": Field(PAGING["limit"].kind, "Page size"),
        },
        _arguments,
    ),
    output=read_output(),
    effect="reads",
    running="Opening your todos",
    finished="Your todos",
    run=_run,
    meta={
        "ui": {"resourceUri": WIDGET_URI},
        "openai/outputTemplate": WIDGET_URI,
        "openai/ui": {"entrypoints": [{"type": "global"}, {"type": "thread"}]},
    },
)
