from datetime import datetime
from typing import Annotated, Any

from msgspec import Struct, to_builtins
from msgspec.structs import replace

from duebook.db.history import HistoryRequest
from duebook.domain.dates import DaySpec
from duebook.domain.history.record import Event, ValueChange
from duebook.domain.requests import ListRef
from duebook.domain.text import count_of, listed, one_line, person, quoted
from duebook.domain.workspace import Workspace, member_handle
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

_VALUES_TOLD = 8
_AUTHORS_OWN = {"commented", "uncommented", "logged_time", "unlogged_time"}  # nobody else can undo these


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
    changes: list[Json] = [
        {
            "change": entry.parts[0].id,
            "when": presenter.moment(entry.parts[0].made_at),
            "by": entry.author,
            "summary": entry.summary,
            **({"via": _via(entry)} if entry.is_own else {}),
            **({"values": values} if (values := _values(presenter, entry)) else {}),
        }
        for entry in entries
    ]
    lines = [
        f"{change['change']} {change['when']} by {person(entry.author)}"
        + (f" (the user) via {quoted(_via(entry))}" if entry.is_own else "")
        + "".join((f". {entry.summary}", *(f"; {each}" for each in change.get("values", ()))))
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


def _via(entry: ChangeEntry) -> str:
    """Which assistants a fellow member uses is their own business, so only the caller's entries have it."""
    name = entry.parts[0].assistant
    return "the app" if name is None else one_line(name)[:100] or "an assistant"


def _values(presenter: Presenter, entry: ChangeEntry) -> list[str]:
    def shown(list_id: str, field: str, value: Any) -> str:
        if value is None or isinstance(value, list):
            return listed(value) if value else "none"
        if field == "assignee":
            return person(presenter.workspace.author_name(list_id, str(value)))
        if field in ("due", "deadline", "start"):
            return (
                presenter.moment(datetime.fromisoformat(str(value)))
                if len(str(value)) > len("2031-03-14")
                else str(value)
            )
        return quoted(value, 60) if isinstance(value, str) and field not in ("priority", "repeat") else str(value)

    told = [(part.list_id, each) for part in entry.parts for event in part.outline or () for each in event.values]
    several = len({each.title for _, each in told}) > 1
    return [
        (f"{quoted(each.title, 60)} " if several else "")
        + f"{each.field}: "
        + " → ".join(shown(list_id, each.field, value) for value in (each.old, each.new))
        for list_id, each in told[:_VALUES_TOLD]
    ]


def _event_for_app(event: Event) -> Json:
    """User ids never leave the server."""

    def for_app(each: ValueChange) -> Json:
        old, new = (
            value and member_handle(str(value)) if each.field == "assignee" else value for value in (each.old, each.new)
        )
        return {"title": each.title, "field": each.field, "old": to_builtins(old), "new": to_builtins(new)}

    shown: Json = to_builtins(replace(event, values=[]))
    return shown | ({"values": list(map(for_app, event.values))} if event.values else {})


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
        "assistant": entry.is_own and one_line(first.assistant or "")[:100],
        "this_credential": first.this_credential,
        "is_undo": bool(first.undoes),
        "undone": first.undone,
        "can_undo": is_within_reach and not first.undone and (entry.is_own or not verbs & _AUTHORS_OWN),
    }
    parts = [
        {
            "list": lists[part.list_id].name,
            "list_id": part.list_id,
            **({"did": list(map(_event_for_app, part.outline))} if part.outline else {}),
        }
        for part in entry.parts
    ]
    return {name: value for name, value in facts.items() if value} | {"parts": parts}


TOOL = Tool(
    name="list_changes",
    title="List recent changes",
    description="Who added, completed or changed what in the last 30 days, newest first, with old and new values "
    "and the ids that undo takes.",
    arguments=Record.of(Arguments, list_id=LIST_ID),
    output=record(
        {
            "changes": array(
                record(dict.fromkeys(("change", "when", "by", "summary"), STRING), via=STRING, values=array(STRING))
            )
        },
        next_cursor=STRING,
    ),
    effect="reads",
    running="Reading the history",
    finished="Read the history",
    run=_run,
)
