"""A todo's fields as short texts: the vocabulary that CSV columns, Markdown fields and todo.txt keys share."""

import csv
import re
from zoneinfo import ZoneInfo

from duebook.domain import limits
from duebook.domain.dates import known_zone
from duebook.domain.text import fold
from duebook.domain.todo import Priority
from duebook.domain.workspace import ME
from duebook.formats.pipeline.days import DateReader, clock_time, iso_moment
from duebook.formats.pipeline.reading import Entry, Reading
from duebook.formats.pipeline.repeats import read_repeat

_PRIORITY_WORDS: dict[Priority | None, str] = {
    "high": "high highest h urgent critical important a p1 !!! hoch haute elevee alta hoog",
    "medium": "medium med m b p2 !! mittel moyenne media",
    "low": "low lowest l c p3 ! niedrig basse faible baja bassa baixa laag",
    None: "none no normal normale normaal p4 -",
}
PRIORITIES = {word: priority for priority, words in _PRIORITY_WORDS.items() for word in words.split()}
_DONE = (
    "true|yes|y|x|1|done|completed|complete|finished|closed|checked|✓|✔|☑|✅|[x]|wahr|ja|erledigt|vrai|oui|termine|"
    "terminee|verdadero|si|completada|completado|vero|completata|sim|concluida|waar|voltooid"
)
_OPEN = (
    "false|no|n|0|-|open|todo|to do|to-do|pending|new|active|incomplete|not done|not started|needs action|☐|[ ]|"
    "falsch|nein|offen|nicht begonnen|faux|non|non commence|non commencee|falso|no comenzada|non iniziata|nao|"
    "nao iniciada|onwaar|nee|niet gestart"
)
IS_DONE = dict.fromkeys(_DONE.split("|"), True) | dict.fromkeys(_OPEN.split("|"), False)
_CANCELLED = {"cancelled", "canceled", "won't do"}
_DURATION = re.compile(
    r"(?:(?P<hours>\d{1,4}(?:[.,]\d{1,2})?) ?(?:h|hrs?|hours?) ?|(?P<clock>\d{1,3}):)?"
    r"(?:(?P<minutes>\d{1,6})(?:[.,]0{1,2})? ?(?:m|mins?|minutes?)?)?"
)
_DATE_FIELDS = {"due": "due", "deadline": "deadline", "start": "start", "completed_on": "done_at", "added": "added_at"}


def read_field(entry: Entry, name: str, text: str, reading: Reading, dates: DateReader, line: int) -> bool:
    """Set one field from its text, or keep the text in the notes. False if there is no such field."""
    understood = True
    if name in _DATE_FIELDS:
        setattr(entry, _DATE_FIELDS[name], dates.read(entry, name.replace("_", " ").capitalize(), text, line))
    elif name == "time":
        entry.at = clock_time(text)
        understood = entry.at is not None
    elif name == "timezone":
        entry.zone = zone_named(text)
        understood = entry.zone is not None
    elif name == "priority":
        entry.priority = PRIORITIES.get(fold(text))
        understood = fold(text) in PRIORITIES
    elif name in ("completed", "status"):
        understood = _read_state(entry, fold(text), reading)
    elif name == "repeat":
        understood = read_repeat(entry, text, dates, line)
    elif name == "repeat_from":
        entry.from_completion = text.lower() == "completion"
        understood = text.lower() in ("completion", "due")
    elif name in ("remind", "minutes"):
        minutes = _minutes(text)
        setattr(entry, name, minutes)
        understood = minutes is not None
    elif name == "assignee":
        read_assignee(entry, text, reading)
    else:
        return False
    if not understood:
        reading.keep_unread(entry, name.replace("_", " ").capitalize(), text)
    return True


def read_assignee(entry: Entry, name: str, reading: Reading) -> None:
    if name == ME:
        entry.mine = True
    else:
        reading.keep(entry, "Assignee", name, "cannot be matched to a person")


def _read_state(entry: Entry, word: str, reading: Reading) -> bool:
    if word in _CANCELLED:
        reading.cancel(entry)
    elif word in IS_DONE:
        entry.done = entry.done or IS_DONE[word]
    elif day := iso_moment(word.upper()):
        entry.done, entry.done_at = True, day
    else:
        return False
    return True


def _minutes(text: str) -> int | None:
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


def join_tags(tags: tuple[str, ...]) -> str:
    return ", ".join('"' + tag.replace('"', '""') + '"' if re.search('[,;"]', tag) else tag for tag in tags)
