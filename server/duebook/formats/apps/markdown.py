"""Markdown checklists, with the marks of Obsidian's Tasks plugin and `[name:: value]` fields."""

import re
from collections import defaultdict
from collections.abc import Iterator
from urllib.parse import unquote

from duebook.domain.repeats.rule import describe_repeat
from duebook.domain.todo import Priority, Todo
from duebook.formats.pipeline.days import DateReader
from duebook.formats.pipeline.nesting import Indentation
from duebook.formats.pipeline.reading import Entry, Reading, lines_of
from duebook.formats.pipeline.repeats import parse_words
from duebook.formats.pipeline.values import read_field
from duebook.formats.pipeline.writing import Exporting, percent_encoded

CHECKBOX = re.compile(
    r"^([ \t\xa0>]*+)(?:(?:[-*+•]|\d{1,9}[.)])[ \t\xa0]*+|(?=\[[ xX]?\]))\[([^\]\n]?)\](?:[ \t\xa0](.*)|$)",
    re.MULTILINE,
)

_HEADING = re.compile(r"#{1,6}\s(.*)")
_FRONT_MATTER = re.compile(r"---\n(?:[\w-]+:.*\n|[ \t]+.*\n){1,200}---\n")
_FENCE = re.compile(r" {0,3}(?:```|~~~)")
_DATE_MARKS = {"📅": "due", "📆": "due", "🗓": "due", "⏳": "scheduled", "⌛": "scheduled", "🛫": "start"}
_DATE_MARKS |= {"✅": "completed_on", "❌": "completed_on", "➕": "added"}
_PRIORITY_MARKS: dict[str, Priority] = {"🔺": "high", "⏫": "high", "🔼": "medium", "🔽": "low", "⏬": "low"}
_MARK_OF_PRIORITY = {"high": "⏫", "medium": "🔼", "low": "🔽"}
_OTHER_MARKS = {"🆔": "Id", "⛔": "Depends on", "🏁": "On completion"}
_FIELD_NAMES = {"completion": "completed_on", "created": "added", "cancelled": "completed_on"}  # Dataview's
_MARKS = "".join([*_DATE_MARKS, *_PRIORITY_MARKS, *_OTHER_MARKS, "🔁"])
_TAG = r"[\w/-]*[^\W\d][\w/-]*"
_PLAIN_TAG = re.compile(_TAG)
_NOT_IN_FIELD = re.compile(r"[%<\[\]]")
_SPECIAL = re.compile(rf"[\\<#{_MARKS}]|\[(?=[\w-]{{1,30}}::)")
_ESCAPE = rf"\\(?P<escaped>[\\<#\[{_MARKS}])"
_PART = re.compile(
    rf"{_ESCAPE}"
    r"|(?:\s|^)#(?P<tag>[\w/-]++)(?!\S)"
    r"| ?\[(?P<field>[\w-]{1,30}):: ?(?P<value>[^\[\]]*+)\]"
    rf"| ?(?P<mark>[{''.join(_DATE_MARKS)}])\ufe0f?\s?(?P<date>\d[\d./-]{{5,9}}(?:[ T]\d\d:\d\d)?)"
    rf"| ?(?P<priority>[{''.join(_PRIORITY_MARKS)}])\ufe0f?"
    rf"| ?🔁\ufe0f? ?(?P<repeat>[^{_MARKS}#\[]*[^{_MARKS}#\[ ])"
    rf"| ?(?P<other>[{''.join(_OTHER_MARKS)}])\ufe0f? ?(?P<word>[\w,-]+)(?= *(?:$|[{_MARKS}#]))"
)


def read(text: str, reading: Reading) -> None:
    dates = DateReader(reading, lambda: (match["date"] for match in _PART.finditer(text) if match["date"]))
    indentation = Indentation()
    heading, entry, entry_indent = "", None, 0
    for number, line, is_code in _lines(text):
        if not is_code and (match := CHECKBOX.match(line)):
            entry = reading.add(Entry(list_name=heading, done=match[2] in ("x", "X")))
            entry_indent = len(match[1].expandtabs(4))
            indentation.place(entry, entry_indent, number)
            _read_item(entry, match[2], (match[3] or "").strip(), reading, dates, number)
        elif not is_code and (match := _HEADING.match(line)):
            heading, entry = re.sub(_ESCAPE, r"\1", match[1].strip()), None
            indentation.reset()
        elif entry and _indent_of(line) > entry_indent:
            note = line.lstrip(" \t")
            entry.notes.append(_from_quote(note) if note.startswith(">") else note)
        else:
            reading.warn("Text outside the checklists is left out", line, "line")
            if not _indent_of(line):
                entry = None
                indentation.reset()


def _lines(text: str) -> Iterator[tuple[int, str, bool]]:
    """The lines that say something, each with its number and whether it is in a code block."""
    front_matter = _FRONT_MATTER.match(text)
    skipped = front_matter[0].count("\n") if front_matter else 0
    is_code = False
    for number, line in enumerate(lines_of(text), 1):
        if number > skipped and not line.isspace():
            is_code ^= bool(_FENCE.match(line))
            yield number, line.removesuffix("\n"), is_code


def _indent_of(line: str) -> int:
    return len(line[: len(line) - len(line.lstrip(" \t"))].expandtabs(4))


def _from_quote(line: str) -> str:
    return re.sub(r"\\([\\<\[])", r"\1", line[1:].removeprefix(" "))


def _read_item(entry: Entry, state: str, text: str, reading: Reading, dates: DateReader, line: int) -> None:
    fields: list[tuple[str, str]] = []

    def take(match: re.Match[str]) -> str:
        if match["escaped"]:
            return match["escaped"]
        if match["tag"]:
            if not _PLAIN_TAG.fullmatch(match["tag"][:200]):
                return match[0]  # a number, such as an issue's
            fields.append(("tag", match["tag"]))
        elif match["field"]:
            fields.append((_FIELD_NAMES.get(match["field"], match["field"]), unquote(match["value"].strip())))
        elif match["mark"]:
            fields.append((_DATE_MARKS[match["mark"]], match["date"]))
        elif match["priority"]:
            entry.priority = _PRIORITY_MARKS[match["priority"]]
        elif match["repeat"]:
            fields.append(("repeat", match["repeat"]))
        else:
            fields.append((_OTHER_MARKS[match["other"]], match["word"]))
        return ""

    entry.title = _PART.sub(take, text).strip() or text
    if state == "-":
        reading.cancel(entry)
    elif state not in ("", " ", "\xa0", "x", "X"):
        reading.keep(entry, "Status", f"[{state}]")
    for name, value in sorted(fields, key=lambda field: field[0] == "scheduled"):
        if name == "tag":
            entry.tags.append(value)
        elif name == "scheduled":
            if (day := dates.read(entry, "Scheduled", value, line)) and not entry.plan_for(day):
                reading.keep(entry, "Scheduled", value)
        elif not read_field(entry, name, value, reading, dates, line):
            reading.keep(entry, name, value)


def write(exporting: Exporting) -> str:
    lines_by_list: defaultdict[str, list[str]] = defaultdict(list)
    for todo, depth in exporting.todos():
        lines, indent = lines_by_list[todo.list_id], "    " * depth
        lines.append(f"{indent}- [{'x' if todo.completed_at else ' '}] {_item(todo, exporting)}\n")
        if todo.notes:
            notes = re.sub(r"[\\<]|\[(?=.?\])", r"\\\g<0>", todo.notes)  # neither HTML nor a checkbox
            lines += [f"{indent}  > {line}\n" if line else f"{indent}  >\n" for line in re.split(r"\r\n?|\n", notes)]
    return "\n".join(
        f"# {_escaped(exporting.list_name(list_id))}\n\n{''.join(lines)}" for list_id, lines in lines_by_list.items()
    )


def _item(todo: Todo, exporting: Exporting) -> str:
    fields = exporting.fields(todo)
    # Obsidian reads its marks from the end of the line, and stops at the first thing that is not one.
    marks = [_MARK_OF_PRIORITY[fields.pop("priority")]] if todo.priority else []
    if todo.repeat and (words := _in_words(fields["repeat"])):
        del fields["repeat"]
        marks.append(f"🔁 {words}{' when done' if fields.pop('repeat_from', None) else ''}")
    for mark, name in (("🛫", "start"), ("📅", "due"), ("✅", "completed_on")):
        if name in fields and "T" not in fields[name]:
            marks.append(f"{mark} {fields.pop(name)}")
    tags = [f"#{tag}" if _PLAIN_TAG.fullmatch(tag) else _field("tag", tag) for tag in todo.tags]
    return " ".join([_escaped(todo.title), *tags, *(_field(*field) for field in fields.items()), *marks])


def _in_words(rule: str) -> str | None:
    words = describe_repeat(rule, False)
    read_back = parse_words(words)
    return words if read_back and read_back.rule == rule else None


def _field(name: str, value: str) -> str:
    return f"[{name}:: {percent_encoded(value, _NOT_IN_FIELD)}]"


def _escaped(text: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", text)
