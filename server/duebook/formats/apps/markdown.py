"""Markdown checklists, with the marks of Obsidian's Tasks plugin and `[name:: value]` fields."""

import re
from collections import defaultdict
from collections.abc import Iterator
from urllib.parse import unquote

from duebook.domain.repeats.rule import describe_repeat
from duebook.domain.todo import Priority, Todo
from duebook.formats.pipeline.export_context import ExportContext, percent_encoded
from duebook.formats.pipeline.field_parser import read_field
from duebook.formats.pipeline.import_context import Entry, ImportContext
from duebook.formats.pipeline.repeat_parser import parse_repeat
from duebook.formats.pipeline.subtask_tree import Indentation, indent_of

CHECKBOX = re.compile(
    r"^([ \t\xa0>]*+)(?:(?:[-*+•]|\d{1,9}[.)])[ \t\xa0]*+|(?=\[[ xX]?\]))\[([^\]\n]?)\](?:[ \t\xa0](.*)|$)",
    re.MULTILINE,
)

_HEADING = re.compile(r"(#{1,6})\s(.*)")
_FRONT_MATTER = re.compile(r"---\n(?:[\w-]+:.*\n|[ \t]+.*\n){1,200}---\n")
_FENCE = re.compile(r" {0,3}(?:```|~~~)")
_DATE_MARKS = {"📅": "due", "📆": "due", "🗓": "due", "⏳": "scheduled", "⌛": "scheduled", "🛫": "start"}
_DATE_MARKS |= {"✅": "completed_on", "❌": "completed_on", "➕": "added"}
_PRIORITY_MARKS: dict[str, Priority] = {"🔺": "high", "⏫": "high", "🔼": "medium", "🔽": "low", "⏬": "low"}
_MARK_OF_PRIORITY = {"high": "⏫", "medium": "🔼", "low": "🔽"}
_OTHER_MARKS = {"🆔": "id", "⛔": "blocked_by", "🏁": "On completion"}
_DATAVIEW = {"completion": "completed_on", "created": "added", "cancelled": "completed_on", "dependsOn": "blocked_by"}
_MARKS = "".join([*_DATE_MARKS, *_PRIORITY_MARKS, *_OTHER_MARKS, "🔁"])
# In any script or symbol: all but spaces and punctuation, and not only digits.
_IN_TAG = r"""[^\s!"#$%&'()*+,.:;<=>?@\[\\\]^`{|}~，。：；！？、]"""
_PLAIN_TAG = re.compile(rf"(?![\d/-]+$){_IN_TAG}+")
_SECTION = " <!-- section -->"  # marks a heading that is a section even if it is empty
_COMMENT = "- 💬 "
_NOT_IN_FIELD = re.compile(r"[%<\[\]\r\n]")
_SPECIAL = re.compile(rf"[\\<#{_MARKS}]|\[(?=[\w-]{{1,30}}::)")
_ESCAPE = rf"\\(?P<escaped>[\\<#\[{_MARKS}])"
_PART = re.compile(
    rf"{_ESCAPE}"
    rf"|(?:\s|^)#(?P<tag>{_IN_TAG}++)(?!\S)"
    r"| ?\[(?P<field>[\w-]{1,30}):: ?(?P<value>[^\[\]]*+)\]"
    rf"| ?(?P<mark>[{''.join(_DATE_MARKS)}])\ufe0f?\s?(?P<date>\d[\d./-]{{5,9}}(?:[ T]\d\d:\d\d)?)"
    rf"| ?(?P<priority>[{''.join(_PRIORITY_MARKS)}])\ufe0f?"
    rf"| ?🔁\ufe0f? ?(?P<repeat>[^{_MARKS}#\[]*[^{_MARKS}#\[ ])"
    rf"| ?(?P<other>[{''.join(_OTHER_MARKS)}])\ufe0f? ?(?P<word>[\w,-]+)(?= *(?:$|[{_MARKS}#]))"
)


class _Headings:
    """Of the headings around a line, the outermost is the list, and the inner ones make the section."""

    def __init__(self, context: ImportContext) -> None:
        self._context = context
        self._around: list[tuple[int, str]] = []
        self._used = 0  # how many of them have a todo under them
        self._list_name = self._section = ""
        self._heading_line = self._text_line = 0  # where the last of each was

    def begin(self, level: int, text: str) -> None:
        name, self._heading_line = re.sub(_ESCAPE, r"\1", text.removesuffix(_SECTION)), self._context.line
        if text.endswith(_SECTION):
            self._section, self._used = name, len(self._around)
            self._context.sections.append((self._list_name, name))
        else:
            self.end(level)
            self._around.append((level, name))
            self._list_name, self._section = self._around[0][1], " / ".join(each for _, each in self._around[1:])
            self._context.count_work(len(self._section))

    def end(self, level: int) -> None:
        while self._around and self._around[-1][0] >= level:
            if len(self._around) > self._used:
                self._context.warn("A heading with no todos under it is left out", self._around[-1][1], "heading")
            self._around.pop()
        self._used = min(self._used, len(self._around))

    def place(self, entry: Entry) -> None:
        entry.list_name, entry.section, self._used = self._list_name, self._section, len(self._around)
        entry.earlier_list = self._around[-1][1] if len(self._around) > 1 else None

    def add_text(self, line: str) -> None:
        """Duebook writes a list's notes as a quotation under its heading, even if it has no todos."""
        context = self._context
        if not self._around:
            context.warn("Text before the first heading is left out", line, "line")
            return
        if line.startswith(">") and not self._section:
            line = _from_quote(line)
            if self._text_line < self._heading_line:
                context.add_list(self._list_name)
        if self._heading_line < self._text_line < context.line - 1:
            context.add_list_note(self._list_name, "", self._section)
        context.add_list_note(self._list_name, line, self._section)
        self._text_line, self._used = context.line, len(self._around)


def read(text: str, context: ImportContext) -> None:
    context.date_texts = lambda: (match["date"] for match in _PART.finditer(text) if match["date"])
    indentation = Indentation()
    headings, entry, entry_indent = _Headings(context), None, 0
    comments: list[tuple[Entry, list[str]]] = []
    for line, is_code in _lines(text, context):
        if not is_code and (match := CHECKBOX.match(line)):
            entry = context.add(Entry(done=match[2] in ("x", "X")))
            headings.place(entry)
            entry_indent = len(match[1].expandtabs(4))
            indentation.place(entry, entry_indent)
            _read_item(entry, match[2], (match[3] or "").strip(), context)
        elif not is_code and (match := _HEADING.match(line)):
            headings.begin(len(match[1]), match[2].strip())
            entry = None
            indentation.reset()
        elif entry and indent_of(line) > entry_indent:
            note = line.lstrip(" \t")
            if note.startswith(_COMMENT):
                comments.append((entry, [note.removeprefix(_COMMENT).strip()]))
            else:
                lines = comments[-1][1] if comments and comments[-1][0] is entry else entry.notes
                lines.append(_from_quote(note) if note.startswith(">") else note.rstrip())
        else:
            headings.add_text(line)
            if not indent_of(line):
                entry = None
                indentation.reset()
    headings.end(0)
    for entry, (when, *lines) in comments:
        read_field(entry, "comment", f"{when} " + "\n".join(lines), context)


def _lines(text: str, context: ImportContext) -> Iterator[tuple[str, bool]]:
    """The lines that say something, each with whether it is in a code block."""
    front_matter = _FRONT_MATTER.match(text)
    skipped = front_matter[0].count("\n") if front_matter else 0
    is_code = False
    for line in context.lines(text):
        if context.line > skipped:
            is_code ^= bool(_FENCE.match(line))
            yield line.removesuffix("\n"), is_code


def _from_quote(line: str) -> str:
    return re.sub(r"\\([\\<\[])", r"\1", line[1:].removeprefix(" "))


def _read_item(entry: Entry, state: str, text: str, context: ImportContext) -> None:
    fields: list[tuple[str, str]] = []

    def take(match: re.Match[str]) -> str:
        if match["escaped"]:
            return match["escaped"]
        if match["tag"]:
            if not _PLAIN_TAG.fullmatch(match["tag"][:200]):
                return match[0]  # a number, such as an issue's
            fields.append(("tag", match["tag"]))
        elif match["field"]:
            fields.append((_DATAVIEW.get(match["field"], match["field"]), unquote(match["value"].strip())))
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
    entry.cancelled, entry.explicitly_open = state == "-", not entry.done
    if state not in ("", " ", "\xa0", "x", "X", "-"):
        context.add_note(entry, "Status", f"[{state}]")
    for name, value in sorted(fields, key=lambda field: field[0] == "scheduled"):
        read_field(entry, name, value, context)


def write(context: ExportContext) -> Iterator[str]:
    # Those without a section come first, since nothing can end a section but the next.
    lists: defaultdict[str, dict[str | None, list[str]]] = defaultdict(lambda: {None: []})
    for each in context.workspace.live_lists():
        if each.notes:
            lists[each.id][None] = []
        for name in each.sections:
            lists[each.id][name] = []
    for todo, depth in context.todos():
        if not depth:
            lines = lists[todo.list_id].setdefault(todo.section, [])
        indent, state = "    " * depth, "-" if todo.cancelled else "x" if todo.completed_at else " "
        lines.append(f"{indent}- [{state}] {_item(todo, context)}\n")
        if todo.notes:
            lines += _quoted(todo.notes, f"{indent}  ")
        for comment in context.comment_texts(todo):
            when, _, text = comment.partition(" ")
            lines += [f"{indent}  {_COMMENT}{when}\n", *_quoted(text, f"{indent}    ")]
    gap = ""
    for list_id, sections in lists.items():
        yield f"{gap}# {_escaped(context.list_name(list_id))}\n"
        gap = "\n"
        if notes := context.workspace.lists[list_id].notes:
            yield "".join(["\n", *_quoted(notes, "")])
        for section, lines in sections.items():
            yield f"\n## {_escaped(section)}{_SECTION}\n" if section else ""
            yield "".join(["\n", *lines]) if lines else ""


def _quoted(text: str, indent: str) -> list[str]:
    text = re.sub(r"[\\<]|\[(?=.?\])", r"\\\g<0>", text)  # neither HTML nor a checkbox
    return [f"{indent}> {line}\n" if line else f"{indent}>\n" for line in re.split(r"\r\n?|\n", text)]


def _item(todo: Todo, context: ExportContext) -> str:
    fields = context.fields(todo)
    # Obsidian reads its marks from the end of the line, and stops at the first thing that is not one.
    marks = [_MARK_OF_PRIORITY[fields.pop("priority")]] if todo.priority else []
    if todo.repeat and (words := _in_words(fields["repeat"])):
        del fields["repeat"]
        marks.append(f"🔁 {words}{' when done' if fields.pop('repeat_from', None) else ''}")
    if todo.id in context.blocking:
        marks.append(f"🆔 {todo.id}")
    closing = "❌" if todo.cancelled else "✅"
    for mark, name in (("⛔", "blocked_by"), ("🛫", "start"), ("📅", "due"), (closing, "completed_on")):
        if name in fields and "T" not in fields[name] and fields[name] != "someday":
            marks.append(f"{mark} {fields.pop(name)}")
    tags = [f"#{tag}" if _PLAIN_TAG.fullmatch(tag) else _field("tag", tag) for tag in todo.tags]
    return " ".join([_escaped(todo.title), *tags, *(_field(*field) for field in fields.items()), *marks])


def _in_words(rule: str) -> str | None:
    words = describe_repeat(rule, False)
    read_back = parse_repeat(words)
    return words if read_back and read_back.rule == rule else None


def _field(name: str, value: str) -> str:
    return f"[{name}:: {percent_encoded(value, _NOT_IN_FIELD)}]"


def _escaped(text: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", text)
