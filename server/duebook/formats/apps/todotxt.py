"""todo.txt, with the keys that its common apps add."""

import re
from collections.abc import Iterator
from functools import lru_cache
from urllib.parse import unquote

from duebook.domain.todo import INBOX, Priority, Todo
from duebook.formats.pipeline.export_context import ExportContext, percent_encoded
from duebook.formats.pipeline.field_parser import read_field
from duebook.formats.pipeline.import_context import Entry, ImportContext, with_plain_spaces
from duebook.formats.pipeline.repeat_parser import interval_rule

_DAY = r"\d{4}-\d\d-\d\d"
LEADING_MARK = re.compile(rf"x |\([A-Z]\) |{_DAY} ")
ANY_MARK = re.compile(
    rf"^(?:{LEADING_MARK.pattern})|(?<!\S)(?:[+@][^\s\d+@]|(?:due|t|rec):\S)",
    re.MULTILINE,
)

_LEAD = re.compile(
    rf"(?:(?P<done>x) +(?:\((?P<early>[A-Z])\) +)?(?:(?P<completed_on>{_DAY}) +)?)?"
    rf"(?:\((?P<letter>[A-Z])\) +)?(?:(?P<added>{_DAY}) +)?"
)
# A backslash before a mark keeps it in the title. "+1" and "@5" are no marks, nor is a URL.
_MARK = r"(?:(?P<sign>[+@])(?P<name>[^\s\d]\S*)|(?P<key>[a-z][a-z_-]{0,29}):(?P<value>[^\s/:]\S*))"
_WORD = re.compile(rf"(?:^| )(?P<escape>\\*){_MARK}")
_NEEDS_ESCAPE = re.compile(rf"(?:^|(?<= ))(?=\\*{_MARK})")
_NOT_IN_WORD = re.compile(r"[%\s\x00-\x1f\x7f-\x9f]")
_PERIOD = re.compile(r"(\+?)(\d{0,3})([dwmyb])")
_SIMPLE_RULE = re.compile(r"FREQ=([DWMY])[A-Z]+(?:;INTERVAL=([2-9]|[1-9]\d\d?))?")
_PRIORITIES: dict[str, Priority] = {"A": "high", "B": "medium"}
_LETTERS = {"high": "A", "medium": "B", "low": "C"}
_FIELD_OF_KEY = {"t": "start", "created": "added", "rrule": "repeat", "tz": "timezone"}
_KEY_OF_FIELD = {field: key for key, field in _FIELD_OF_KEY.items()}
_FIELD_OF_KEY["dep"] = "blocked_by"  # read, but never written


def read(text: str, context: ImportContext) -> None:
    text = with_plain_spaces(text)
    context.date_texts = lambda: (match["value"] for match in _WORD.finditer(text) if match["value"])
    for line in context.lines(text):
        _read_line(context.add(Entry()), line.strip(), context)


def _read_line(entry: Entry, text: str, context: ImportContext) -> None:
    lead = _LEAD.match(text)
    assert lead is not None  # each of its parts is optional
    entry.done = bool(lead["done"])
    pairs = [(name, lead[name]) for name in ("completed_on", "added") if lead[name]]
    pairs += [("pri", letter) for letter in (lead["early"], lead["letter"]) if letter]

    def take(match: re.Match[str]) -> str:
        if match["escape"]:
            return match[0].replace("\\", "", 1)
        if match["key"]:
            pairs.append((match["key"], match["value"]))
        elif match["sign"] == "+" and not entry.list_name:
            entry.list_name = unquote(match["name"])
        else:
            entry.tags.append(unquote(match["name"]))
        return ""

    entry.title = _WORD.sub(take, text[lead.end() :]).strip() or text
    for key, value in pairs:
        if key == "pri":
            entry.priority = _PRIORITIES.get(value.upper(), "low")
        elif key == "rec":
            _read_period(entry, value, context)
        elif key == "p":
            entry.parent_key = value
        elif key == "note":
            entry.notes.append(unquote(value))
        else:
            read_field(entry, _FIELD_OF_KEY.get(key, key), unquote(value), context)


def _read_period(entry: Entry, text: str, context: ImportContext) -> None:
    match = _PERIOD.fullmatch(text)
    count = int(match[2] or 1) if match else 0
    if match and (match[3] != "b" or count == 1):
        entry.repeat = "FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR" if match[3] == "b" else interval_rule(count, match[3])
        entry.from_completion = not match[1] and match[3] != "b"
    else:
        context.note_unparsed(entry, "Repeat", text)


def write(context: ExportContext) -> Iterator[str]:
    named = {todo.parent_id for todo in context.all_todos} | context.blocking
    return (_line(todo, depth, todo.id in named, context) for todo, depth in context.todos())


def _line(todo: Todo, depth: int, is_named: bool, context: ExportContext) -> str:
    fields = context.fields(todo)
    letter = _LETTERS.get(fields.pop("priority", ""))
    words = [f"x {fields.pop('completed_on')}"] if todo.completed_at else [f"({letter})"] if letter else []
    # With the day added in its place, no title can pass for a state, a priority or a date.
    words.append((todo.added_at or context.workspace.now).astimezone(context.zone).date().isoformat())
    words.append(_NEEDS_ESCAPE.sub(r"\\", with_plain_spaces(todo.title)))
    if (name := context.list_name(todo.list_id)) != INBOX:
        words.append("+" + _name(name))
    words += ["@" + _name(tag) for tag in todo.tags]
    if simple := _SIMPLE_RULE.fullmatch(fields.get("repeat", "")):
        del fields["repeat"]
        fields["rec"] = f"{'' if fields.pop('repeat_from', None) else '+'}{simple[2] or 1}{simple[1].lower()}"
    extras = {
        "pri": todo.completed_at and letter,
        "status": todo.cancelled and "cancelled",
        "section": not depth and todo.section and todo.section,
        "id": is_named and todo.id,
        "p": depth and todo.parent_id,
        "note": todo.notes,
    }
    fields |= {key: value for key, value in extras.items() if value}
    words += [f"{_KEY_OF_FIELD.get(field, field)}:{_word(value, '/:')}" for field, value in fields.items()]
    words += [f"comment:{_word(text, '/:')}" for text in context.comment_texts(todo)]
    return " ".join(words) + "\n"


def _word(text: str, bad_starts: str = "") -> str:
    """One word that a mark can hold: a name cannot start with a digit, nor a value like a URL."""
    if text[0] in bad_starts or (not bad_starts and text[0].isdecimal()):
        return "".join(f"%{byte:02X}" for byte in text[0].encode()) + percent_encoded(text[1:], _NOT_IN_WORD)
    return percent_encoded(text, _NOT_IN_WORD)


_name = lru_cache(maxsize=4096)(_word)
