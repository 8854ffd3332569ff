"""What a write's reply tells the user to do, or to expect."""

from collections.abc import Iterator

from duebook.mcp_server.context import ToolContext
from duebook.services.write import Outcome

ASK_FOR_ZONE = "The user's time zone is not set, so this is UTC: ask for it, then call update_settings."


def advice(context: ToolContext, outcome: Outcome) -> Iterator[str]:
    profile, changes = outcome.workspace.profile, outcome.difference.todos
    alarms = [todo for todo in changes.new if todo.remind and todo.added_by]
    alarms += [todo for stored, todo in changes.edited if todo.remind and todo.remind != stored.remind]
    if alarms and not profile.has_feed:
        yield f"Nothing will ring until the user subscribes to their calendar link, from {context.public_url}/account."
    if any(not (todo.due_on or todo.due_at) for todo in alarms):
        yield "An alarm rings only for a todo with a due."
    dated = (todo.due_on or todo.due_at or todo.deadline or todo.start or todo.remind_at for todo in outcome.todos)
    if not profile.timezone and any(dated):
        yield ASK_FOR_ZONE
