"""A todo's fields as short texts: the vocabulary that CSV columns, Markdown fields and todo.txt keys share."""

import csv
import re
from collections.abc import Iterable, Mapping
from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from duebook.domain import limits
from duebook.domain.dates import known_zone
from duebook.domain.fields import PLAIN_FIELDS
from duebook.domain.names import bare
from duebook.domain.text import fold
from duebook.domain.todo import IfMissed, Priority
from duebook.domain.workspace import ME
from duebook.formats.pipeline.date_parser import parse_date, parse_iso, parse_time, read_date
from duebook.formats.pipeline.import_context import Entry, ImportContext, ParsedComment
from duebook.formats.pipeline.repeat_parser import read_repeat

_PRIORITY_WORDS: dict[Priority | None, str] = {
    "high": "high highest h urgent critical important a p1 !!! hoch haute elevee alta hoog 高 紧急",
    "medium": "medium med m b p2 !! mittel moyenne media 中",
    "low": "low lowest l c p3 ! niedrig basse faible baja bassa baixa laag 低",
    None: "none no normal normale normaal p4 - 无 普通",
}
PRIORITIES = {word: priority for priority, words in _PRIORITY_WORDS.items() for word in words.split()}
PRIORITIES["no priority"] = None
_DONE = (
    "true|yes|y|x|1|done|completed|complete|finished|closed|checked|✓|✔|☑|✅|[x]|wahr|ja|erledigt|vrai|oui|termine|"
    "terminee|verdadero|si|completada|completado|vero|completata|sim|concluida|waar|voltooid|"
    "resolved|ein|fertig|abgeschlossen|fait|hecho|listo|是|完成|已完成"
)
_OPEN = (
    "false|no|n|0|-|open|todo|to do|to-do|pending|new|active|incomplete|not done|not started|needs action|☐|[ ]|"
    "falsch|nein|offen|nicht begonnen|faux|non|non commence|non commencee|falso|no comenzada|non iniziata|nao|"
    "nao iniciada|onwaar|nee|niet gestart|opened|available|否|未完成|未开始|待办"
)
IS_DONE = dict.fromkeys(_DONE.split("|"), True) | dict.fromkeys(_OPEN.split("|"), False)
_CANCELLED = {"cancelled", "canceled", "won't do", "dropped", "abgebrochen", "annule", "cancelado", "已取消"}
_UNDER_WAY = re.compile("in[ -]progress|in-process|doing|started|in review|waiting|blocked|on hold|backlog|triage")
_IF_MISSED: dict[str, IfMissed] = {"skip": "skip", "keep": "keep"}
SOMEDAY = {"someday", "maybe", "someday/maybe", "irgendwann", "un jour", "algun dia"}
_COMMENT = re.compile(r"(\d{4}-\d\d-\d\dT[\d:+-]+) (.*)", re.DOTALL)
_ISO_DAYS = re.compile(r"\d{4}-\d\d-\d\d(?:[,;/].*)?")
_PERCENT = re.compile(r"(\d{1,3}(?:[.,]\d{1,17})?) ?(%?)")
_NUMBER = re.compile(r"\d")
_DURATION = re.compile(
    r"(?:(?P<hours>\d{1,4}(?:[.,]\d{1,2})?) ?(?:h|hrs?|hours?) ?|(?P<clock>\d{1,3}):)?"
    r"(?:(?P<minutes>\d{1,6})(?:[.,]0{1,2})? ?(?:m|mins?|minutes?)?)?"
)
_DATE_FIELDS = {"due": "due", "deadline": "deadline", "start": "start", "completed_on": "done_at", "added": "added_at"}
# Texts and numbers of minutes that domain/fields.py declares, and what each takes. No format needs code for them.
DECLARED_FIELDS = {
    field.name: field.takes
    for field in PLAIN_FIELDS
    if field.name not in Entry.__struct_fields__ and field.takes in ("name", "title", "notes", "minutes")
}


def read_field(entry: Entry, name: str, text: str, context: ImportContext) -> None:
    """Set one field from its text. An unknown field, or a text that is not understood, goes to the notes."""
    understood, label = True, name.replace("_", " ").capitalize()
    if name in DECLARED_FIELDS:
        entry.extra_fields[name] = text
    elif name in ("start", "due", "status") and fold(text) in SOMEDAY:
        entry.someday = True
    elif name == "due" and "→" in text:  # a span of days
        first, last = text.split("→", 1)
        _read_span(entry, first.strip(), last.strip(), context)
    elif name in _DATE_FIELDS:
        if moment := read_date(entry, label, text, context, past=name in ("completed_on", "added")):
            setattr(entry, _DATE_FIELDS[name], moment)
    elif name == "cancelled_on":
        is_ticked = IS_DONE.get(fold(text))
        day = read_date(entry, label, text, context, past=True) if is_ticked is None else None
        entry.cancelled, entry.done_at = entry.cancelled or bool(is_ticked or day), entry.done_at or day
    elif name == "scheduled":
        schedule_for(entry, read_date(entry, label, text, context), context)
    elif name == "time":
        entry.at = parse_time(text)
        understood = entry.at is not None
    elif name == "timezone":
        entry.zone = zone_named(text)
        understood = entry.zone is not None
    elif name == "priority":
        entry.priority = PRIORITIES.get(bare(text))
        understood = bare(text) in PRIORITIES
    elif name in ("completed", "status"):
        understood = _read_state(entry, text, context)
    elif name == "percent":
        match = _PERCENT.fullmatch(text)
        share = float(match[1].replace(",", ".")) if match else None
        if match and (share == 100 or (share == 1 and not match[2])):
            entry.done = True
        elif share != 0:
            context.add_note(entry, "Progress", text)
    elif name == "flagged":
        entry.priority = entry.priority or ("high" if IS_DONE.get(fold(text)) else None)
        understood = fold(text) in IS_DONE
    elif name == "section":
        entry.section = text
    elif name == "tag":
        entry.tags.append(text)
    elif name == "id":
        entry.alias = text
    elif name == "blocked_by":
        entry.blocked_by.append(text)
    elif name == "streak":
        understood = text.isdecimal() and len(text) < 7
        entry.streak = int(text) if understood else 0
    elif name == "remind_at":
        for each in filter(None, map(str.strip, re.split(r"[;,] ?(?=\d{4}-)", text))):
            read_reminder(entry, each, context)
    elif name == "comment":
        match = _COMMENT.fullmatch(text)
        entry.comments.append(ParsedComment(match[2], parse_iso(match[1])) if match else ParsedComment(text))
    elif name == "rotate":
        read_rotation(entry, split_tags(text), context)
    elif name == "repeat":
        understood = read_repeat(entry, text, context)
    elif name == "repeat_from":
        entry.from_completion = text.lower() == "completion"
        understood = text.lower() in ("completion", "due")
    elif name == "if_missed":
        entry.if_missed = _IF_MISSED.get(text.lower())
        understood = entry.if_missed is not None
    elif name == "skip_dates":
        day = None if _ISO_DAYS.fullmatch(text) else parse_date(entry, text, context)  # a spreadsheet respells one day
        entry.skip_dates += [f"{day:%Y-%m-%d}"] if day else re.split(r"[,;\s]+", text)
    elif name == "notify":
        entry.notify += map(str.strip, split_tags(text))
    elif name == "estimate" and _PERCENT.fullmatch(text):
        context.add_note(entry, label, text, "has no unit, so it may be points")
    elif name == "estimate":
        entry.minutes = parse_minutes(text) or entry.minutes
        understood = parse_minutes(text) is not None
    elif name in ("remind", "minutes"):
        minutes = parse_minutes(text)
        setattr(entry, name, minutes)
        understood = minutes is not None
    elif name == "assignee":
        read_assignee(entry, text, context)
    else:
        context.add_note(entry, name, text)
    if not understood:
        context.note_unparsed(entry, label, text)


def schedule_for(entry: Entry, moment: date | None, context: ImportContext) -> None:
    """Another app's "scheduled" date is the due, or else the start."""
    if entry.due is None:
        entry.due = moment
    elif entry.start is None:
        entry.start = moment
    elif moment:
        context.add_note(entry, "Scheduled", moment)


def read_priority(entry: Entry, code: str, by_code: Mapping[str, Priority | None], context: ImportContext) -> None:
    entry.priority = by_code.get(code)
    if code and code not in by_code:
        context.note_unparsed(entry, "Priority", code)


def _read_span(entry: Entry, first: str, last: str, context: ImportContext) -> None:
    """Within one day, as in "May 5, 2031 9:00 AM (GMT+1) → 10:00 AM", it is a time and a duration."""
    begins, ends = read_date(entry, "Start", first, context), parse_time(last)
    if isinstance(begins, datetime) and ends and ends > begins.time():
        entry.due = begins
        entry.minutes = (datetime.combine(begins, ends, begins.tzinfo) - begins).seconds // 60
        return
    entry.start, entry.due = begins, read_date(entry, "Due", last, context)
    if isinstance(begins, datetime) and isinstance(entry.due, datetime) and not entry.due.tzinfo:
        entry.due = entry.due.replace(tzinfo=begins.tzinfo)


def read_reminder(entry: Entry, text: str, context: ImportContext) -> None:
    moment = parse_date(entry, text, context)
    if isinstance(moment, datetime):
        entry.remind_at.append(moment)
    else:
        context.add_note(entry, "Reminder", text, "is not a day with a time")


def read_alarm(entry: Entry, after: int | None, written: str, context: ImportContext) -> None:
    """One that rings so many minutes after the due, or after the start of its day. The first before it is `remind`."""
    if after is not None and after < 0 and not entry.remind:
        entry.remind = -after
    elif after is None or not entry.due or abs(after) > limits.MINUTES:
        context.add_note(entry, "Reminder", written)
    elif after:
        due = entry.due if isinstance(entry.due, datetime) else datetime.combine(entry.due, time.min)
        entry.remind_at.append(due + timedelta(minutes=after))
        if entry.repeat:
            context.warn("A further reminder of a repeat rings for the next occurrence only", entry.title)


def read_assignee(entry: Entry, name: str, context: ImportContext) -> None:
    if name == ME:
        entry.mine = True
    else:
        context.add_note(entry, "Assignee", name, "cannot be matched to a person")


def read_rotation(entry: Entry, names: Iterable[str], context: ImportContext) -> None:
    """Taking turns needs the others, whom a file cannot bring along."""
    context.add_note(entry, "Taking turns", ", ".join(map(str.strip, names)), "cannot be matched to people")


def _read_state(entry: Entry, text: str, context: ImportContext) -> bool:
    word = bare(text)
    if word in _CANCELLED:
        entry.cancelled = True
    elif word in IS_DONE:
        entry.done, entry.explicitly_open = entry.done or IS_DONE[word], entry.explicitly_open or not IS_DONE[word]
    elif _UNDER_WAY.fullmatch(word):
        entry.explicitly_open = True
        context.add_note(entry, "Status", text)
    elif _NUMBER.search(word) and (day := parse_date(entry, text, context, past=True)):
        entry.done, entry.done_at = True, day
    else:
        return False
    return True


def parse_minutes(text: str) -> int | None:
    match = _DURATION.fullmatch(text.lower())
    if not match:
        return None
    hours = float((match["hours"] or match["clock"] or "0").replace(",", "."))
    minutes = round(hours * 60) + int(match["minutes"] or 0)
    return minutes if minutes <= limits.MINUTES else None


def zone_named(name: str | None) -> ZoneInfo | None:
    return ZoneInfo(known) if (known := known_zone(name)) else None


def split_tags(text: str) -> list[str]:
    """Tags between commas or semicolons; one that holds either is in quotes."""
    if '"' not in text:
        return re.split("[,;]", text)
    return next(csv.reader([text.replace("\n", " ")], skipinitialspace=True))


def join_tags(tags: Iterable[str]) -> str:
    return ", ".join('"' + tag.replace('"', '""') + '"' if re.search('[,;"]', tag) else tag for tag in tags)
