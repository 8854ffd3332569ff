"""What the holder of a reminder's link can do, with no session: see its todo, finish or snooze it, or unsubscribe."""

from collections.abc import Sequence

from duebook.db.database import Database
from duebook.db.reminders import ReminderLinks
from duebook.domain.caller import LinkCaller, RequestContext
from duebook.domain.dates import parse_due
from duebook.domain.errors import Refused, SessionEnded
from duebook.domain.reminders import LinkedTodo
from duebook.domain.requests import Edit
from duebook.domain.text import sha256_hex
from duebook.services.update import update_todos


async def find_linked(database: Database, secrets: Sequence[str]) -> dict[str, LinkedTodo]:
    """By secret, without those that no longer work."""
    found = await ReminderLinks(database).read([sha256_hex(secret) for secret in secrets])
    return {secret: todo for secret, todo in zip(secrets, found, strict=True) if todo}


async def finish(database: Database, secret: str, todo: LinkedTodo) -> None:
    await ReminderLinks(database).pin(sha256_hex(secret))
    done = Edit(id=todo.todo_id, status="completed", through=todo.through, from_reminder=True)
    await _change(database, secret, todo, done)


async def snooze(database: Database, secret: str, todo: LinkedTodo, until: str) -> None:
    await _change(database, secret, todo, Edit(id=todo.todo_id, snooze=parse_due(until)))


async def _change(database: Database, secret: str, todo: LinkedTodo, edit: Edit) -> None:
    repository = database.repository(LinkCaller(todo.user_id, sha256_hex(secret)))
    try:
        await update_todos(repository.using(RequestContext(from_app=True)), [edit])
    except SessionEnded:  # the link has; a browser's session has nothing to do with it
        raise Refused("That todo has just changed, so nothing more was done.") from None


async def gets_email(database: Database, secret: str, *, stop: bool) -> bool | None:
    """Whether the user of an unsubscribe link gets reminders by email, after ending them if `stop`."""
    return await ReminderLinks(database).gets_email(sha256_hex(secret), stop=stop)
