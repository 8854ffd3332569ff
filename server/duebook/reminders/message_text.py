"""What a message says, whichever way it travels. Users' text is put on one line here, and escaped by each channel."""

from datetime import date, datetime
from typing import NamedTuple
from zoneinfo import ZoneInfo

from duebook.domain.reminders import MOST_MISSED, Delivery, Item, TodoSummary
from duebook.domain.text import count_of, one_line

_NEAR_DAYS = {-1: "yesterday", 0: "today", 1: "tomorrow"}
_HEADING_CHARACTERS = 120
_COMMENT_CHARACTERS = 300
_SUBJECTS = {
    "reminder": "Reminder",
    "assigned": "Assigned to you",
    "turn": "Your turn",
    "comment": "New comment",
    "mention": "You were mentioned",
    "closed": "Completed",
    "cancelled": "Cancelled",
    "unblocked": "Ready to start",
}
_EVENTS = {
    "assigned": "{by} assigned this to you",
    "turn": "It is your turn",
    "closed": "{by} completed this",
    "cancelled": "{by} cancelled this",
    "unblocked": "{by} closed the last todo that blocked this",
}
_LAST = f"This is the last reminder, as it has rung {MOST_MISSED} times with no tick. Tick or move it to start again."


class Entry(NamedTuple):
    title: str
    detail: str
    secret: str
    can_finish: bool
    is_last: bool


class Message(NamedTuple):
    heading: str
    subject: str  # the heading, for an inbox, where nothing else says that it is a reminder
    entries: list[Entry]
    more: int
    is_about_one: bool = False  # the heading is then its title
    note: str = ""


def link_path(*secrets: str) -> str:
    """The page with Done and Snooze for these todos."""
    return f"/reminder/{'.'.join(secrets)}"


def truncated(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[: most - 1]}…"


def when(moment: date | datetime, now: datetime, zone: ZoneInfo) -> str:
    """Like "today at 17:00" or "Fri 8 Jan"."""
    if isinstance(moment, datetime):
        local = moment.astimezone(zone)
        return f"{when(local.date(), now, zone)} at {local:%H:%M}"
    today = now.astimezone(zone).date()
    year = "" if moment.year == today.year else f" {moment.year}"
    return _NEAR_DAYS.get((moment - today).days) or f"{moment:%a} {moment.day} {moment:%b}{year}"


def details(todo: TodoSummary, now: datetime, zone: ZoneInfo) -> str:
    """Like "Due today at 17:00 · Work"."""
    due = todo.due_at or todo.due_on
    rang = todo.through and (todo.through if todo.due_at else todo.through.astimezone(zone).date())
    is_due_again = isinstance(todo, Item) and due and rang and rang > due
    parts = [
        rang and is_due_again and f"Due again {when(rang, now, zone)}",
        due and f"{'Still open from' if is_due_again else 'Due'} {when(due, now, zone)}",
        todo.deadline and f"Deadline {when(todo.deadline, now, zone)}",
        todo.list_name and one_line(todo.list_name),
    ]
    return " · ".join(part for part in parts if part)


def message_of(delivery: Delivery, now: datetime) -> Message:
    items, zone = delivery.items, ZoneInfo(delivery.timezone)
    if not items:
        return Message("Reminders work", "A test from Duebook", [], 0, note="This is the test that you asked for.")
    entries = [_entry(item, now, zone) for item in items]
    kinds, total = {item.kind for item in items}, len(items) + delivery.more
    first = truncated(entries[0].title, _HEADING_CHARACTERS)
    if kinds == {"today"}:
        heading = subject = f"{count_of(total, 'todo')} for today"
    elif total > 1:
        heading = count_of(total, "reminder" if kinds == {"reminder"} else "update")
        subject = f"{heading}: {first} and {total - 1:,} more"
    else:
        heading = first
        subject = f"{'Last reminder' if items[0].is_last else _SUBJECTS[items[0].kind]}: {first}"
    return Message(heading, subject, entries, delivery.more, is_about_one=total == 1 and kinds != {"today"})


def _entry(item: Item, now: datetime, zone: ZoneInfo) -> Entry:
    detail, by = details(item, now, zone), one_line(item.by or "Someone")
    if item.kind in _EVENTS:
        detail = f"{_EVENTS[item.kind].format(by=by)} · {detail}".removesuffix(" · ")
    elif item.comment is not None:
        lead = "From your assistant" if item.is_own else f"{by} commented"
        detail = f"{lead}: {truncated(one_line(item.comment), _COMMENT_CHARACTERS)}"
    elif item.is_last:
        detail += f" · {_LAST}"
    return Entry(one_line(item.title), detail, item.secret, item.can_finish, item.is_last)
