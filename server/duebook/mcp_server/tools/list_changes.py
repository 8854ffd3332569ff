from typing import Annotated

from msgspec import Struct, to_builtins
from msgspec.structs import replace

from duebook.db.history import HistoryRequest
from duebook.domain.dates import DaySpec
from duebook.domain.requests import ListRef
from duebook.domain.text import count_of, one_line, person
from duebook.domain.workspace import Workspace
from duebook.mcp_server.arguments import Field, Record
from duebook.mcp_server.budget import how_many_fit
from duebook.mcp_server.context import ToolContext
from duebook.mcp_server.cursors import pack, unpack
from duebook.mcp_server.definition import Reply, Tool
from duebook.mcp_server.outputs import STRING, array, record
from duebook.mcp_server.replies import Json, reply, today_in_words
from duebook.mcp_server.shared_arguments import CURSOR, LIST_ID, NAME, PAST_DAY, TODO_NAME
from duebook.mcp_server.todo_lines import Presenter
from duebook.services.read_history import ChangeEntry, list_changes


class Arguments(Struct):
    since: Annotated[DaySpec | None, Field(PAST_DAY, "From this day on")] = None
    list: Annotated[ListRef | None, Field(NAME, "Only in this list")] = None
    id: Annotated[str | None, Field(TODO_NAME, "Only of this todo")] = None
    cursor: Annotated[str | None, CURSOR] = None


async def _run(context: ToolContext, arguments: Arguments) -> Reply:
    wanted = HistoryRequest(arguments.since, arguments.list, arguments.id)
    if arguments.cursor:
        (continued,) = unpack(arguments.cursor, tuple[HistoryRequest])
        wanted = continued if wanted == HistoryRequest() else replace(wanted, before=continued.before)
    workspace, entries, has_more = await list_changes(context.repository, wanted)

    presenter = Presenter(workspace)
    changes = [
        {
            "change": entry.parts[0].id,
            "when": presenter.moment(entry.parts[0].made_at),
            "by": entry.author,
            "summary": entry.summary,
        }
        for entry in entries
    ]
    lines = [
        f"{change['change']} {change['when']} by {person(entry.author)}"
        f"{' (the user)' if entry.is_own else ''}. {entry.summary}"
        for entry, change in zip(entries, changes, strict=True)
    ]
    fitting = how_many_fit(lines)
    data: Json = {"changes": changes[:fitting]}
    lines = [f"{today_in_words(presenter)} {count_of(fitting, 'change')}, newest first.", *lines[:fitting]]
    if has_more or fitting < len(entries):
        last = entries[fitting - 1].parts[0]
        data["next_cursor"] = pack(replace(wanted, before=(last.made_at, last.place)))
        lines.append(f"More with cursor: {data['next_cursor']}")
    if not context.is_app:
        return reply(lines, data)
    return reply(
        lines,
        data,
        {
            "changes": [
                change | _for_app(workspace, entry) for entry, change in zip(entries, data["changes"], strict=False)
            ]
        },
    )


def _for_app(workspace: Workspace, entry: ChangeEntry) -> Json:
    first, lists = entry.parts[0], workspace.lists
    verbs = {event.verb for part in entry.parts for event in part.outline or ()}
    needed = (
        ("owner",) if any(verb.endswith("_list") and verb != "made_list" for verb in verbs) else ("owner", "editor")
    )
    is_within_reach = len(entry.parts) == first.parts and all(
        lists[part.list_id].role in needed for part in entry.parts
    )
    facts = {
        "own": entry.is_own,
        # Which assistants a fellow member uses is their own business.
        "assistant": entry.is_own and one_line(first.assistant or "")[:100],
        "is_undo": bool(first.undoes),
        "undone": first.undone,
        "can_undo": is_within_reach and not first.undone and (entry.is_own or not verbs & {"commented", "uncommented"}),
    }
    parts = [
        {
            "list": lists[part.list_id].name,
            "list_id": part.list_id,
            **({"did": to_builtins(part.outline)} if part.outline else {}),
        }
        for part in entry.parts
    ]
    return {name: value for name, value in facts.items() if value} | {"parts": parts}


TOOL = Tool(
    name="list_changes",
    title="List recent changes",
    description="Who added, completed or changed what in the last 30 days, newest first, with the ids that undo takes.",
    arguments=Record.of(Arguments, list_id=LIST_ID),
    output=record(
        {"changes": array(record(dict.fromkeys(("change", "when", "by", "summary"), STRING)))}, next_cursor=STRING
    ),
    effect="reads",
    running="Reading the history",
    finished="Read the history",
    run=_run,
)
