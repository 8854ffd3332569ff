"""When a todo rings, and what a message about it holds."""

from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import Literal
from zoneinfo import ZoneInfo

from msgspec import Struct

from duebook.domain.dates import midnight
from duebook.domain.todo import Todo
from duebook.domain.workspace import Profile, Workspace

MAX_LATENESS = timedelta(days=1)  # how late a message may still be sent
MOST_MISSED = 30  # a repeat that was missed so many times in a row stops ringing
DEVICES_PER_USER = 20
EMAIL = "email"  # the route of a delivery that goes to no device

# Sent; to be tried again; never to be tried again; and that, because the device is no more.
Outcome = Literal["sent", "failed", "rejected", "gone"]


@dataclass(frozen=True, slots=True)
class AvailableChannels:
    """The ways in which a server can ring. By default it has none."""

    site: str = ""  # its public address
    push_key: str | None = None  # the public half of its VAPID key
    email: Literal["sent", "printed"] | None = None
    is_local: bool = False  # it runs only now and then, and has pages only under `duebook dev`

    def devices_of(self, profile: Profile) -> int:
        return profile.push_keys.count(self.push_key)

    def emails(self, profile: Profile) -> bool:
        return bool(self.email and profile.email_reminders and profile.email_confirmed)


def reminder_times(todo: Todo, zone: ZoneInfo) -> set[datetime]:
    """When one occurrence rings for someone in this zone."""
    moments = set(todo.remind_at)
    if todo.due_at:
        moments |= {todo.due_at, todo.due_at - timedelta(minutes=todo.remind or 0)}
    elif todo.due_on and todo.remind is not None:
        moments.add(midnight(todo.due_on, zone) - timedelta(minutes=todo.remind))
    return moments


def recipients_of(todo: Todo, workspace: Workspace) -> list[str]:
    """Who is reminded, in the order they joined. schema/deliveries/member_todos.sql has the same rule."""
    roles = {each.user_id: each.role for each in workspace.lists[todo.list_id].members} or {
        workspace.profile.user_id: "owner"
    }
    owners = (user_id for user_id in roles if roles[user_id] == "owner")
    usual = next((user_id for user_id in (todo.assignee_id, todo.owner_id, *owners) if user_id in roles), None)
    return [user_id for user_id in roles if todo.notify_everyone or user_id in (usual, *todo.notify)]


class TodoSummary(Struct, kw_only=True, gc=False):
    """A todo, as far as a message or a link shows it."""

    title: str
    list_name: str | None  # None for the Inbox
    due_on: date | None
    due_at: datetime | None
    deadline: date | None
    through: datetime | None  # the time that rang, if it is known


class Item(TodoSummary):
    kind: Literal["reminder", "assigned", "turn", "comment", "mention", "closed", "cancelled", "unblocked", "today"]
    by: str | None
    is_own: bool  # the recipient, or their assistant, caused it
    is_last: bool
    comment: str | None
    can_finish: bool
    secret: str


class LinkedTodo(TodoSummary):
    user_id: str
    todo_id: str
    timezone: str
    can_edit: bool
    rings_next: datetime | None
    state: Literal["open", "done", "cancelled", "moved_on"]


class Subscription(Struct, gc=False):
    """What a browser hands over so that it can be pushed to."""

    endpoint: str
    public_key: str
    auth_secret: str


class Mailbox(Struct, gc=False):
    address: str
    unsubscribe_secret: str


class Delivery(Struct, gc=False):
    """One message for one device, or for a mailbox."""

    id: int
    message_id: str
    route: str
    attempt: int
    rings_at: datetime
    timezone: str
    items: list[Item]  # none in a test
    more: int
    device: Subscription | None
    mailbox: Mailbox | None
    leased_at: datetime


class Device(Struct, gc=False):
    id: str
    session_id: str
    name: str
    service: str
    push_key: str
    endpoint_hash: str
    added_at: datetime
