from datetime import date
from typing import Annotated

from msgspec import Struct

from duebook.domain import limits
from duebook.domain.dates import add_days
from duebook.domain.day_plan import GUESSED_MINUTES, DayPlan
from duebook.domain.messages import Message
from duebook.domain.requests import Filter
from duebook.domain.text import count_of, quoted
from duebook.domain.workspace import Workspace
from duebook.mcp_server.arguments import Field, Flag, Record, Whole
from duebook.mcp_server.budget import ROOM, how_many_fit, tokens_in
from duebook.mcp_server.context import ToolContext
from duebook.mcp_server.cursors import resume
from duebook.mcp_server.definition import Reply, Tool
from duebook.mcp_server.later_dates import REPEATS, TOKENS_A_SERIES, later_dates
from duebook.mcp_server.listing import Listing
from duebook.mcp_server.outputs import BOOLEAN, INTEGER, STRING, TASKS, array, read_output, record
from duebook.mcp_server.replies import Json, read_parts, reply, tokens_in_note
from duebook.mcp_server.shared_arguments import CURSOR
from duebook.mcp_server.todo_lines import Presenter, day_in_words
from duebook.services.agenda import STALE_DAYS, Agenda, agenda_filter, read_agenda

DEFAULT_DAYS = 7

_PLANNED_NAMED = 8


class Arguments(Struct):
    days: Annotated[int | None, Field(Whole(limits.AGENDA_DAYS), "Days ahead, counting today; default 7")] = None
    review: Annotated[
        bool, Field(Flag(), "Also undated and stale todos, and those done in the last `days`, counting today")
    ] = False
    minutes: Annotated[int | None, Field(Whole(24 * 60), "Free time today: adds a plan that fits")] = None
    mine: Annotated[bool, Field(Flag(), "Not other members' todos")] = False
    cursor: Annotated[str | None, CURSOR] = None


async def _run(context: ToolContext, arguments: Arguments) -> Reply:
    resumed, _, after = resume(arguments.cursor, Filter(), "due")
    continued = resumed.dated_to if isinstance(resumed.dated_to, int) else DEFAULT_DAYS - 1
    days = arguments.days or min(max(continued + 1, 1), limits.AGENDA_DAYS)
    mine = arguments.mine or resumed.mine
    agenda = await read_agenda(
        context.repository, days, review=arguments.review, mine=mine, minutes=arguments.minutes, after=after
    )
    presenter = Presenter.of_pages(agenda.workspace, [agenda.page, *agenda.review.values(), *agenda.planned_from])
    listing = Listing.of(agenda.page, presenter).within()

    # The page's first todo must be shown. Each other part then takes at most a sixth of the room, the page the rest,
    # and the repeats' later dates only what is left, so that they crowd no todo out.
    share = (ROOM - sum(map(tokens_in, listing.lines[:1]))) // 6
    since = add_days(presenter.today, 1 - days)
    parts = [
        *(_reviewed(name, Listing.of(page, presenter).within(share, 0), since) for name, page in agenda.review.items()),
        *([_planned(agenda.plan, presenter, listing, share)] if agenda.plan else []),
        _timer(presenter),
        _lists(agenda.workspace, share),
    ]
    tail = [line for lines, _ in parts for line in lines]
    warnings = _warnings(agenda)
    room = ROOM - sum(map(tokens_in, tail)) - tokens_in_note(warnings)
    listing = listing.within(room - TOKENS_A_SERIES * sum(1 for todo in agenda.page.todos if todo.repeat))
    repeats = await _later_dates(agenda, listing, presenter, room - sum(map(tokens_in, listing.lines)))

    lines, data = read_parts(presenter, listing, listing.next_cursor(agenda_filter(days, mine)), warnings)
    lines[0] = f"Agenda through {day_in_words(agenda.last_day)}, {agenda.overdue:,} overdue. {lines[0]}"
    data |= {"overdue": agenda.overdue, "repeats": repeats}
    return reply([*lines, *tail], data | {name: value for _, more in parts for name, value in more.items()})


async def _later_dates(agenda: Agenda, listing: Listing, presenter: Presenter, room: int) -> list[Json]:
    """Puts each repeating todo's next dates on its line, and gives as many as fit as data."""
    todos = agenda.page.todos[: len(listing.lines)]
    repeats = await later_dates([todo for todo in todos if todo.repeat], agenda.repeats_of, presenter, room)
    for index, todo in enumerate(todos):
        if todo.id in repeats:
            listing.lines[index] += f" then {repeats[todo.id][1]}"
    return [data for data, _ in repeats.values()]


def _lists(workspace: Workspace, room: int) -> tuple[list[str], Json]:
    shown = [todo_list for todo_list in workspace.live_lists() if not todo_list.archived]
    labels = [f"{todo_list.name} ({todo_list.open})" for todo_list in shown]
    fitting = how_many_fit(labels, room)
    more = f", and {len(shown) - fitting:,} more" if fitting < len(shown) else ""
    lines = [f"Lists, with open todos: {', '.join(labels[:fitting])}{more}."]
    return lines, {"lists": [{"name": todo_list.name, "open": todo_list.open} for todo_list in shown[:fitting]]}


def _timer(presenter: Presenter) -> tuple[list[str], Json]:
    workspace = presenter.workspace
    if not ((timer := workspace.timer) and (todo := workspace.timed_todo)):
        return [], {}
    since, minutes = presenter.moment(timer.started_at), timer.minutes(todo, workspace.now)
    told = Message("timer_runs" if todo.is_open else "timer_waits", todo=todo, since=since, minutes=minutes)
    data = {"id": todo.id, "title": todo.title, "since": since, "minutes": minutes, "running": todo.is_open}
    return [told.words("model")], {"timer": data}


def _reviewed(name: str, listing: Listing, since: date) -> tuple[list[str], Json]:
    heading = {
        "done": f"Completed from {day_in_words(since)} through today",
        "undated": "Without a due",
        "stale": f"Untouched for {STALE_DAYS} days",
    }[name]
    shown, total = len(listing.tasks), listing.page.total
    part = f", the first {shown} (list_todos has all)" if shown < total else ""
    return [f"{heading}: {count_of(total, 'todo')}{part}.", *listing.lines], {
        name: listing.tasks,
        f"{name}_total": total,
    }


def _planned(plan: DayPlan, presenter: Presenter, listing: Listing, room: int) -> tuple[list[str], Json]:
    on_the_page = {task["id"] for task in listing.tasks}
    others = [presenter.show(todo) for todo in plan.todos if todo.id not in on_the_page]
    others = others[: how_many_fit([line for _, line in others], room // 2, 0)]
    ids = [todo.id for todo in plan.todos]
    in_order = [
        *(f"{quoted(todo.title, 60)} ({todo.id})" for todo in plan.todos[:_PLANNED_NAMED]),
        *ids[_PLANNED_NAMED:],
    ]
    lines = [f"Plan for today, {plan.minutes} minutes, in order: {', '.join(in_order) or 'nothing'}."]
    lines += ["Of those, not on the agenda above:", *(line for _, line in others)] if others else []
    return lines, {"plan": ids, "planned_minutes": plan.minutes, "also_planned": [task for task, _ in others]}


def _warnings(agenda: Agenda) -> list[Message]:
    warnings = _plan_warnings(agenda.plan) if agenda.plan else []
    if (later := agenda.starting_later).total:
        zone = agenda.workspace.zone
        todos = [Message("for_day", todo=todo, day=todo.due_day(zone) or todo.deadline) for todo in later.todos]
        warnings.append(Message("hidden_in_these_days", count=later.total, todos=todos))
    if agenda.stalled_lists:
        warnings.append(Message("stalled_lists", lists=agenda.stalled_lists))
    return warnings


def _plan_warnings(plan: DayPlan) -> list[Message]:
    warnings = []
    if guessed := sum(1 for todo in plan.todos if not todo.minutes):
        warnings.append(Message("plan_guessed_minutes", minutes=GUESSED_MINUTES, count=guessed))
    if plan.left_out:
        warnings.append(Message("plan_left_out", count=len(plan.left_out), first=plan.left_out[0]))
    return warnings


TOOL = Tool(
    name="get_agenda",
    title="Get the agenda",
    description="Start here to plan: today's date and time, what is overdue or due in the coming days, and all lists.",
    arguments=Record.of(Arguments),
    output=read_output(
        {
            "overdue": INTEGER,
            "repeats": REPEATS,
            "lists": array(record({"name": STRING, "open": INTEGER})),
        },
        **dict.fromkeys(("done", "undated", "stale", "also_planned"), TASKS),
        **dict.fromkeys(("done_total", "undated_total", "stale_total", "planned_minutes"), INTEGER),
        plan=array(STRING),
        timer=record({"id": STRING, "title": STRING, "since": STRING, "minutes": INTEGER, "running": BOOLEAN}),
    ),
    effect="reads",
    running="Reading the agenda",
    finished="Read the agenda",
    run=_run,
)
