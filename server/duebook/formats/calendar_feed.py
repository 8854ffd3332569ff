"""The calendar feed: open todos as events, because Google's and Outlook's calendars ignore VTODO."""

from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from msgspec import Struct, json

from duebook.domain.dates import UTC_ZONE, instant
from duebook.domain.overdue import waits_until
from duebook.domain.repeats.rule import parse_rule
from duebook.domain.repeats.series import later_occurrences
from duebook.domain.todo import Todo, TodoList
from duebook.formats.pipeline import ical_syntax as syntax
from duebook.formats.pipeline.ical_syntax import compact, escape, utc
from duebook.formats.pipeline.worker_process import Send

DAYS_AHEAD = 366
MOST_REPEATS = 60  # of one todo
MOST_REPEATS_IN_ALL = 10_000
MOST_TODOS = 5_000  # those nearest to today
DEFAULT_MINUTES = 30
NOTES_CHARACTERS = 1_000

_DAYS_IN = {"day": 1, "week": 7, "month": 31, "year": 366}
_NO_STAMP = datetime(2000, 1, 1, tzinfo=UTC)
_HEAD = [
    "CALSCALE:GREGORIAN",
    "METHOD:PUBLISH",
    "NAME:Duebook",
    "X-WR-CALNAME:Duebook",
    "REFRESH-INTERVAL;VALUE=DURATION:PT15M",
    "X-PUBLISHED-TTL:PT15M",
]


class Feed(Struct):
    """What the database gives for a calendar secret."""

    timezone: str | None
    lists: dict[str, TodoList]
    todos: list[Todo]
    reminded_of: set[str]  # the todos that ring for the feed's owner
    parents: dict[str, Todo]  # only as much of them as says whether they are on hold


def write(now: datetime, stored: bytes, send: Send) -> None:
    feed = json.decode(stored, type=Feed)
    zone = ZoneInfo(feed.timezone) if feed.timezone else UTC_ZONE
    repeating = sum(1 for todo in feed.todos if todo.repeat)
    repeats_each = max(1, min(MOST_REPEATS, MOST_REPEATS_IN_ALL // max(1, repeating)))
    events = []
    for todo in feed.todos:
        details = _details(todo, feed.lists[todo.list_id].name)
        held_until, rings = waits_until(todo, feed.parents, feed.lists[todo.list_id]), todo.id in feed.reminded_of
        remind_at = todo.remind_at if rings else ()
        if held_until != date.max and (due := todo.due_at or todo.due_on):
            # Each repeat is written out: an RRULE would put short months and missed dates elsewhere than Duebook does.
            for each in (due, *_repeats(todo, now, zone, repeats_each)):
                alarms = _due_alarm(todo, each, held_until, zone) if rings else []
                alarms += syntax.alarms_at(remind_at, todo.title) if each is due else []
                uid = todo.id if each is due else f"{todo.id}-{compact(each)}"
                events.append(_event(todo, uid, each, [*details, *alarms]))
        else:
            events += [_reminder(todo, moment, details) for moment in remind_at]
        if todo.deadline:
            summary = f"SUMMARY:Deadline: {escape(todo.title)}"
            events.append(_vevent(f"{todo.id}-deadline", [summary, *_all_day(todo.deadline), *details]))
    send(syntax.calendar([*_HEAD, f"X-WR-TIMEZONE:{zone.key}"], events).encode())


def _repeats(todo: Todo, now: datetime, zone: ZoneInfo, most: int) -> list[date]:
    if not todo.repeat:
        return []
    rule, today = parse_rule(todo.repeat), now.astimezone(zone).date()
    # Looking no further than `most` periods saves working out dates that would be cut.
    reach = (max(today, todo.due_day(zone) or today) - today).days + most * rule.interval * _DAYS_IN[rule.pattern.unit]
    reach += sum((last - first).days + 1 for first, last in (*todo.skip_dates, *todo.excused))
    return later_occurrences(todo, now, zone, today + timedelta(min(reach, DAYS_AHEAD)))[:most]


def _details(todo: Todo, list_name: str) -> list[str]:
    notes = todo.notes or ""
    if len(notes) > NOTES_CHARACTERS:
        notes = notes[:NOTES_CHARACTERS] + "…"
    description = f"{notes}\n\nList: {list_name}".lstrip() + (f"\nSection: {todo.section}" if todo.section else "")
    return [f"DTSTAMP:{utc(todo.added_at or _NO_STAMP)}", f"DESCRIPTION:{escape(description)}", "TRANSP:TRANSPARENT"]


def _event(todo: Todo, uid: str, due: date, details: list[str]) -> str:
    if isinstance(due, datetime):
        span = [f"DTSTART:{utc(due)}", f"DTEND:{utc(due + timedelta(minutes=todo.minutes or DEFAULT_MINUTES))}"]
    else:
        span = _all_day(due)
    return _vevent(uid, [f"SUMMARY:{escape(todo.title)}", *span, *details])


def _due_alarm(todo: Todo, due: date, held_until: date, zone: ZoneInfo) -> list[str]:
    """At `remind`, or else at the due's time. What would ring during a hold is silent."""
    is_timed = isinstance(due, datetime)
    begins = due if isinstance(due, datetime) else instant(due, time.min, zone)
    for minutes in (todo.remind, 0 if is_timed else None):
        if minutes is not None and (begins - timedelta(minutes=minutes)).astimezone(zone).date() >= held_until:
            return syntax.alarm(f"TRIGGER:-PT{minutes}M" if minutes else "TRIGGER:PT0S", todo.title)
    return []


def _reminder(todo: Todo, moment: datetime, details: list[str]) -> str:
    """For a todo that has no event to carry the alarm."""
    lines = [f"SUMMARY:Reminder: {escape(todo.title)}", *details, f"DTSTART:{utc(moment)}"]
    return _vevent(f"{todo.id}-reminder-{utc(moment)}", [*lines, *syntax.alarm("TRIGGER:PT0S", todo.title)])


def _all_day(day: date) -> list[str]:
    return [f"DTSTART;VALUE=DATE:{compact(day)}", f"DTEND;VALUE=DATE:{compact(day + timedelta(1))}"]


def _vevent(uid: str, lines: list[str]) -> str:
    return syntax.join(["BEGIN:VEVENT", f"UID:{uid}@duebook", *lines, "END:VEVENT"])
