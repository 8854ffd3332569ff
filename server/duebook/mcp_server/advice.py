"""What a write's reply tells the user to do, or to expect."""

from collections.abc import Iterator

from duebook.mcp_server.context import ToolContext
from duebook.services.write import Outcome

ASK_FOR_ZONE = "The user's time zone is not set, so this is UTC: ask for it, then call update_settings."


def advice(context: ToolContext, outcome: Outcome) -> Iterator[str]:
    dated = (todo.due_on or todo.due_at or todo.deadline or todo.start or todo.remind_at for todo in outcome.todos)
    if not outcome.workspace.profile.timezone and any(dated):
        yield ASK_FOR_ZONE
