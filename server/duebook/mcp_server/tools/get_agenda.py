import asyncio
from typing import Any

from duebook.domain import limits
from duebook.domain.requests import Filter
from duebook.domain.text import count_of
from duebook.domain.workspace import Workspace
from duebook.mcp_server.arguments import Field, Flag, Record, Whole
from duebook.mcp_server.budget import ROOM, how_many_fit, tokens_in
from duebook.mcp_server.context import ToolContext
from duebook.mcp_server.cursors import resume
from duebook.mcp_server.definition import Arguments, Reply, Tool
from duebook.mcp_server.outputs import INTEGER, READ_TASKS, STRING, array, read_output, record
from duebook.mcp_server.presenting import Presenter, day_in_words
from duebook.mcp_server.replies import Listing, read_parts, reply
from duebook.mcp_server.shared_arguments import CURSOR
from duebook.services.plan_days import Agenda, agenda_filter, read_agenda

DEFAULT_DAYS = 7


async def _run(context: ToolContext, arguments: Arguments) -> Reply:
    listed, after = resume(arguments.get("cursor"), Filter())
    continued = listed.dated_to if isinstance(listed.dated_to, int) else DEFAULT_DAYS - 1
    days = arguments.get("days") or min(max(continued + 1, 1), limits.AGENDA_DAYS)
    agenda = await read_agenda(context.repository, days, review="review" in arguments, after=after)
    return reply(*await _parts(agenda, days))


async def _parts(agenda: Agenda, days: int) -> tuple[list[str], dict[str, Any]]:
    presenter = Presenter(agenda.workspace)
    listing = Listing.of(agenda.page, presenter).within()
    later = await _add_repeats(agenda, listing, presenter)

    # The page's first todo must be shown. Each section then takes at most a fifth of the room, and the page the rest.
    share = (ROOM - sum(map(tokens_in, listing.lines[:1]))) // 5
    tail, extra = _lists(agenda.workspace, share)
    if agenda.done and agenda.undated:
        done, undated = (Listing.of(page, presenter).within(share, 0) for page in (agenda.done, agenda.undated))
        tail = [
            *_section(done, f"Completed in the past {count_of(days, 'day')}"),
            *_section(undated, "Without a due"),
            *tail,
        ]
        extra |= {"done": done.tasks, "done_total": done.page.total}
        extra |= {"undated": undated.tasks, "undated_total": undated.page.total}
    listing = listing.within(ROOM - sum(map(tokens_in, tail)))

    lines, data = read_parts(presenter, listing, agenda_filter(days))
    lines[0] = f"Agenda through {day_in_words(agenda.last_day)}, {agenda.overdue:,} overdue. {lines[0]}"
    repeats = [{"id": task["id"], "dates": later[task["id"]]} for task in listing.tasks if task["id"] in later]
    return [*lines, *tail], {**data, "overdue": agenda.overdue, "repeats": repeats, **extra}


async def _add_repeats(agenda: Agenda, listing: Listing, presenter: Presenter) -> dict[str, list[str]]:
    """Puts each repeating todo's later dates on its line, and gives them by id."""
    later = {}
    for index, todo in enumerate(agenda.page.todos[: len(listing.lines)]):
        if todo.repeat:
            await asyncio.sleep(0)  # a long series takes milliseconds, and other users are waiting
        if dates := [presenter.moment(when) for when in agenda.repeats_of(todo)]:
            later[todo.id] = dates
            listing.lines[index] += f" then {', '.join(dates)}"
    return later


def _lists(workspace: Workspace, room: int) -> tuple[list[str], dict[str, Any]]:
    shown = [todo_list for todo_list in workspace.live_lists() if not todo_list.archived]
    labels = [f"{todo_list.name} ({todo_list.open})" for todo_list in shown]
    fitting = how_many_fit(labels, room)
    more = f", and {len(shown) - fitting:,} more" if fitting < len(shown) else ""
    lines = [f"Lists, with open todos: {', '.join(labels[:fitting])}{more}."]
    return lines, {"lists": [{"name": todo_list.name, "open": todo_list.open} for todo_list in shown[:fitting]]}


def _section(listing: Listing, heading: str) -> list[str]:
    shown, total = len(listing.tasks), listing.page.total
    part = f", the first {shown} (list_todos has all)" if shown < total else ""
    return [f"{heading}: {count_of(total, 'todo')}{part}.", *listing.lines]


TOOL = Tool(
    name="get_agenda",
    title="Get the agenda",
    description=(
        "Start here to plan: today's date and time, what is overdue or due in the coming days, later repeats, "
        "and all lists."
    ),
    arguments=Record(
        {
            "days": Field(Whole(limits.AGENDA_DAYS), "Days ahead, counting today; default 7"),
            "review": Field(Flag(), "For a weekly review: add what was done in as many past days, and undated todos"),
            "cursor": CURSOR,
        }
    ),
    output=read_output(
        {
            "overdue": INTEGER,
            "repeats": array(record({"id": STRING, "dates": array(STRING)})),
            "lists": array(record({"name": STRING, "open": INTEGER})),
        },
        done=READ_TASKS,
        done_total=INTEGER,
        undated=READ_TASKS,
        undated_total=INTEGER,
    ),
    effect="reads",
    running="Reading the agenda",
    finished="Read the agenda",
    run=_run,
)
