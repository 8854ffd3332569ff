from duebook.mcp_server.arguments import Field, Record
from duebook.mcp_server.context import ToolContext
from duebook.mcp_server.definition import Arguments, Reply, Tool
from duebook.mcp_server.outputs import STRING, write_output
from duebook.mcp_server.presenting import Presenter
from duebook.mcp_server.replies import reply, today_in_words, write_parts
from duebook.mcp_server.shared_arguments import NAME
from duebook.services.change_settings import update_settings


async def _run(context: ToolContext, arguments: Arguments) -> Reply:
    outcome = await update_settings(context.repository, **arguments)
    lines, data = write_parts(context, outcome, "moved to the new zone's clock")
    presenter, name = Presenter(outcome.workspace), outcome.workspace.profile.display_name
    lines.append(f"{today_in_words(presenter)} Display name: {name}")
    return reply(
        lines, {**data, "today": presenter.today.isoformat(), "timezone": presenter.zone.key, "display_name": name}
    )


TOOL = Tool(
    name="update_settings",
    title="Change settings",
    description="Set the user's time zone, or the name that members of shared lists see.",
    arguments=Record(
        {"timezone": Field(NAME, "IANA name, like America/Toronto"), "display_name": Field(NAME, "Display name")}
    ),
    output=write_output(today=STRING, timezone=STRING, display_name=STRING),
    effect="alters",
    idempotent=True,
    running="Saving settings",
    finished="Saved settings",
    run=_run,
)
