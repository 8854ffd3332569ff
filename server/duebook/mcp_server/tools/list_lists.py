from collections import Counter
from typing import Annotated

from msgspec import Struct

from duebook.domain import limits
from duebook.domain.requests import SOMEDAY
from duebook.domain.text import count_of, listed, quoted
from duebook.domain.todo import TodoList
from duebook.domain.workspace import Workspace
from duebook.mcp_server.app_data import overview_data
from duebook.mcp_server.arguments import Record
from duebook.mcp_server.budget import ROOM, how_many_fit, tokens_in
from duebook.mcp_server.context import ToolContext
from duebook.mcp_server.cursors import pack, unpack
from duebook.mcp_server.definition import Reply, Tool
from duebook.mcp_server.outputs import BOOLEAN, INTEGER, STRING, array, record
from duebook.mcp_server.replies import Json, reply
from duebook.mcp_server.shared_arguments import CURSOR

_NAMED = 50  # sections, and members, of one list


class Arguments(Struct):
    cursor: Annotated[str | None, CURSOR] = None


async def _run(context: ToolContext, arguments: Arguments) -> Reply:
    (first,) = unpack(arguments.cursor, tuple[int]) if arguments.cursor else (0,)
    overview = await context.repository.lists.read_overview(with_tags=context.is_app)
    links, lists = Counter(link.list_id for link in overview.invitations), overview.workspace.live_lists()
    shown = [_shown(overview.workspace, each, links[each.id]) for each in lists[max(first, 0) :]]
    fitting = how_many_fit(
        [line for _, line in shown], ROOM - sum(tokens_in(each.name) + 2 for each in overview.workspace.filters)
    )
    data: Json = {"lists": [each for each, _ in shown[:fitting]]}
    lines = [f"{count_of(len(lists), 'list')}:", *(line for _, line in shown[:fitting])]
    if not first and (filters := [each.name for each in overview.workspace.filters]):
        data["filters"] = filters
        lines.append(f"Saved filters: {listed(filters, len(filters))}.")
    if fitting < len(shown):
        data["next_cursor"] = pack(first + fitting)
        lines.append(f"More with cursor: {data['next_cursor']}")
    return reply(lines, data, overview_data(overview) if context.is_app else None)


def _shown(workspace: Workspace, todo_list: TodoList, links: int) -> tuple[Json, str]:
    data: Json = {"name": todo_list.name, "open": todo_list.open, "done": todo_list.done, "role": todo_list.role}
    facts = [f"{todo_list.open:,} open", *([f"{todo_list.done:,} done"] if todo_list.done else [])]
    if todo_list.folder:
        data["folder"] = todo_list.folder
        facts.append(f"in folder {quoted(todo_list.folder)}")
    if todo_list.someday or (todo_list.start and todo_list.start > workspace.today):
        data["start"] = SOMEDAY if todo_list.someday else str(todo_list.start)
        facts.append(f"on hold until {data['start']}")
    if todo_list.archived:
        data["archived"] = True
        facts.append("archived")
    if todo_list.muted:
        data["muted"] = True
        facts.append("muted")
    if sections := todo_list.sections:
        data["sections"] = sections[:_NAMED]
        facts.append(f"sections {listed(sections, _NAMED)}")
    if len(todo_list.members) > 1 or links:
        names, me = workspace.member_names(todo_list.id), workspace.profile.user_id
        members = todo_list.members[:_NAMED]
        data["members"] = [{"name": names[each.user_id], "role": each.role} for each in members]
        facts += [
            f"{each.role} {listed([names[each.user_id]])}{' (the user)' if each.user_id == me else ''}"
            for each in members
        ]
    if links:
        data["invitations"] = links
        facts.append(count_of(links, "unused link"))
    if notes := todo_list.notes:
        data["notes"] = notes[: limits.SHOWN_NOTES_CHARACTERS]
        if data["notes"] != notes:
            data["more_notes"] = True
        facts.append(f"notes{', cut' if 'more_notes' in data else ''}: {quoted(data['notes'], len(notes))}")
    return data, f"{listed([todo_list.name])}: {', '.join(facts)}"


_LIST = record(
    {"name": STRING, "open": INTEGER, "done": INTEGER, "role": STRING},
    archived=BOOLEAN,
    **dict.fromkeys(("muted", "more_notes"), BOOLEAN),
    **dict.fromkeys(("folder", "start", "notes"), STRING),
    sections=array(STRING),
    members=array(record({"name": STRING, "role": STRING})),
    invitations=INTEGER,
)

TOOL = Tool(
    name="list_lists",
    title="List the lists",
    description="All lists, archived ones too, with their folders, sections, members and the start of their notes; "
    "and saved filters.",
    arguments=Record.of(Arguments),
    output=record({"lists": array(_LIST)}, filters=array(STRING), next_cursor=STRING),
    effect="reads",
    running="Reading the lists",
    finished="Read the lists",
    run=_run,
)
