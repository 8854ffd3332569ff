from typing import Annotated

from msgspec import Meta, Struct

from duebook.domain import limits
from duebook.domain.dates import DaySpec, resolve_day
from duebook.mcp_server.app_data import app_task, overview_data
from duebook.mcp_server.arguments import Field, Record, Typed
from duebook.mcp_server.context import ToolContext
from duebook.mcp_server.definition import Reply, Tool
from duebook.mcp_server.outputs import STRING, record
from duebook.mcp_server.replies import reply
from duebook.mcp_server.shared_arguments import NAME, PAST_DAY
from duebook.mcp_server.todo_lines import Presenter
from duebook.services.sync import day_and_zone, read_delta, read_later_dates

_Revisions = Annotated[dict[str, Annotated[int, Meta(ge=0, le=2**62)]], Meta(max_length=2 * limits.LISTS_PER_USER)]


class Arguments(Struct):
    etag: Annotated[str | None, Field(NAME, "The last one")] = None
    revisions: Annotated[dict[str, int], Field(Typed(_Revisions))] = {}
    as_of: Annotated[str | None, Field(NAME, "The last one")] = None
    calendar_from: Annotated[DaySpec | None, Field(PAST_DAY)] = None


async def _run(context: ToolContext, arguments: Arguments) -> Reply:
    delta = await read_delta(context.repository, arguments.etag, arguments.revisions, arguments.as_of)
    if not delta.overview:
        return reply(["Nothing has changed."], {"etag": delta.etag})
    presenter = Presenter.of_pages(delta.workspace or delta.overview.workspace, delta.pages)
    tasks = [
        app_task(presenter, todo, presenter.show(todo, page.progress.get(todo.id))[0])
        for page in delta.pages
        for todo in page.todos
    ]
    for_app = overview_data(delta.overview) | {"tasks": tasks, "gone": delta.gone, "reset": delta.reset}
    for_app["as_of"] = day_and_zone(delta.overview.workspace)
    if arguments.calendar_from is not None:
        later = await read_later_dates(context.repository, resolve_day(arguments.calendar_from, presenter.today))
        for_app["later"] = {todo_id: list(map(presenter.moment, dates)) for todo_id, dates in later.items()}
    return reply(["Something has changed."], {"etag": delta.etag}, for_app)


TOOL = Tool(
    name="sync_todos",
    title="Refresh the app",
    description="For Duebook's own app only.",
    arguments=Record.of(Arguments),
    output=record({"etag": STRING}),
    effect="reads",
    running="Refreshing",
    finished="Refreshed",
    run=_run,
    meta={"ui": {"visibility": ["app"]}},
)
