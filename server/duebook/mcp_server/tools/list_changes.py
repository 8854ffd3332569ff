from typing import Any, NamedTuple

from duebook.domain.dates import DaySpec
from duebook.domain.text import count_of
from duebook.mcp_server.arguments import Field, Record
from duebook.mcp_server.budget import how_many_fit
from duebook.mcp_server.context import ToolContext
from duebook.mcp_server.cursors import pack, unpack
from duebook.mcp_server.definition import Arguments, Reply, Tool
from duebook.mcp_server.outputs import STRING, array, record
from duebook.mcp_server.presenting import Presenter
from duebook.mcp_server.replies import reply, today_in_words
from duebook.mcp_server.shared_arguments import CURSOR, DAY, ID, NAME
from duebook.services.changes import list_changes


class _Cursor(NamedTuple):
    since: DaySpec | None
    list_name: str | None
    todo_id: str | None
    before: int


async def _run(context: ToolContext, arguments: Arguments) -> Reply:
    cursor = arguments.pop("cursor", None)
    since, list_name, todo_id, before = unpack(cursor, _Cursor) if cursor else (None, None, None, None)
    if arguments:
        since, list_name, todo_id = arguments.get("since"), arguments.get("list"), arguments.get("id")
    workspace, entries, has_more = await list_changes(context.repository, since, list_name, todo_id, before)

    presenter = Presenter(workspace)
    changes = [
        {"change": entry.id, "when": presenter.moment(entry.made_at), "by": entry.author, "summary": entry.summary}
        for entry in entries
    ]
    lines = [
        f"{entry.id} {change['when']} by {entry.author}{' (the user)' if entry.is_own else ''}. {entry.summary}"
        for entry, change in zip(entries, changes, strict=True)
    ]
    fitting = how_many_fit(lines)
    data: dict[str, Any] = {"changes": changes[:fitting]}
    lines = [f"{today_in_words(presenter)} {count_of(fitting, 'change')}, newest first.", *lines[:fitting]]
    if has_more or fitting < len(entries):
        data["next_cursor"] = pack(since, list_name, todo_id, entries[fitting - 1].place)
        lines.append(f"More with cursor: {data['next_cursor']}")
    return reply(lines, data)


TOOL = Tool(
    name="list_changes",
    title="List recent changes",
    description="Who changed what in the last 30 days, newest first, with the ids that undo takes.",
    arguments=Record(
        {
            "since": Field(DAY, "From this day on"),
            "list": Field(NAME, "Only in this list"),
            "id": Field(ID, "Only of this todo"),
            "cursor": CURSOR,
        }
    ),
    output=record(
        {"changes": array(record(dict.fromkeys(("change", "when", "by", "summary"), STRING)))}, next_cursor=STRING
    ),
    effect="reads",
    running="Reading the history",
    finished="Read the history",
    run=_run,
)
