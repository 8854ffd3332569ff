"""What an agent can subscribe to, and what an event holds. schema/events/ decides when there is one."""

from datetime import date, datetime, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from msgspec import Struct

WEBHOOK = "webhook"  # the route of an event's delivery
SUBSCRIPTIONS_PER_USER = 50
LONGEST_SUBSCRIPTION = timedelta(days=7)

EVENTS = {
    "todo.added": "A todo is added, moved into the list, or given the tag.",
    "todo.assigned": "A todo is assigned to a member.",
    "todo.commented": "A todo gets a comment.",
    "todo.completed": "A todo is completed or cancelled.",
    "todo.ready": "A todo becomes ready to work on: open, started, not blocked or claimed, and with no open subtask.",
    "todo.due": "An open todo's due time comes, or its due day begins.",
}


class Webhook(Struct, gc=False):
    subscription_id: str
    url: str
    secret: str


class EventSubscription(Struct, gc=False):
    """As its user sees it."""

    id: str
    name: str  # of the assistant or the token
    event: str
    list_id: str | None
    tag_key: str | None
    mine: bool
    url: str
    created_at: datetime
    expires_at: datetime


class EventTodo(Struct, gc=False):
    id: str
    title: str
    list: str
    due_on: date | None
    due_at: datetime | None
    assignee: str | None
    cancelled: bool
    by: str | None
    comment: str | None

    def shown(self, zone: ZoneInfo) -> dict[str, Any]:
        due = f"{self.due_at.astimezone(zone):%Y-%m-%dT%H:%M}" if self.due_at else self.due_on
        optional = {
            "due": due,
            "assignee": self.assignee,
            "cancelled": self.cancelled,
            "by": self.by,
            "comment": self.comment,
        }
        given = {name: value for name, value in optional.items() if value}
        return {"id": self.id, "title": self.title, "list": self.list, **given}


class EventDelivery(Struct, gc=False):
    """One event for one subscription."""

    id: int
    message_id: str
    route: str
    attempt: int
    rings_at: datetime  # when it happened
    leased_at: datetime
    event: str
    timezone: str
    webhook: Webhook
    tasks: list[EventTodo]  # the first twenty
    count: int
