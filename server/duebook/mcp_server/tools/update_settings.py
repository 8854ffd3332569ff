from contextlib import suppress
from datetime import time
from typing import Annotated, Literal

from msgspec import Struct

from duebook.domain.errors import Refused
from duebook.mcp_server.arguments import Choice, Field, Parsed, Record
from duebook.mcp_server.context import ToolContext
from duebook.mcp_server.definition import Reply, Tool
from duebook.mcp_server.outputs import STRING, write_output
from duebook.mcp_server.replies import reply, today_in_words, write_parts
from duebook.mcp_server.shared_arguments import NAME
from duebook.mcp_server.todo_lines import Presenter
from duebook.services.change_settings import update_settings


def _time_or_off(text: str) -> time | Literal["off"]:
    if text.strip().lower() == "off":
        return "off"
    with suppress(ValueError):
        hour, minute = text.split(":")
        return time(int(hour), int(minute))
    raise Refused("Send a local time such as 08:00, or off.")


class Arguments(Struct):
    timezone: Annotated[str | None, Field(NAME, "IANA name, like America/Toronto")] = None
    display_name: Annotated[str | None, Field(NAME, "What members of shared lists see")] = None
    digest: Annotated[time | Literal["off"] | None, Field(Parsed(_time_or_off), "Daily summary at 08:00, or off")] = (
        None
    )
    email_reminders: Annotated[str | None, Field(Choice(("on", "off")), "When no device rings")] = None


async def _run(context: ToolContext, arguments: Arguments) -> Reply:
    by_email = None if arguments.email_reminders is None else arguments.email_reminders == "on"
    outcome = await update_settings(
        context.repository, arguments.timezone, arguments.display_name, arguments.digest, by_email
    )
    lines, data, for_app = write_parts(context, outcome, "moved to the new zone's clock")
    presenter, profile = Presenter(outcome.workspace), outcome.workspace.profile
    settings = {
        "display_name": profile.display_name,
        "digest": "off" if profile.digest is None else f"{profile.digest:%H:%M}",
        "email_reminders": "on" if profile.email_reminders else "off",
    }
    lines.append(
        f"{today_in_words(presenter)} Digest {settings['digest']}, email reminders "
        f"{settings['email_reminders']}. Display name: {profile.display_name}"
    )
    return reply(
        lines, {**data, "today": presenter.today.isoformat(), "timezone": presenter.zone.key, **settings}, for_app
    )


TOOL = Tool(
    name="update_settings",
    title="Change settings",
    description="Set the user's time zone, name or emails.",
    arguments=Record.of(Arguments),
    output=write_output(**dict.fromkeys(("today", "timezone", "display_name", "digest", "email_reminders"), STRING)),
    effect="alters",
    idempotent=True,
    running="Saving settings",
    finished="Saved settings",
    run=_run,
)
