"""Emacs org-mode: headings with a TODO keyword or a planned date, and checkboxes."""

import re
from datetime import date, datetime

from duebook.domain import limits
from duebook.domain.todo import Priority
from duebook.formats.pipeline.date_parser import parse_iso, parse_time
from duebook.formats.pipeline.field_parser import read_field
from duebook.formats.pipeline.import_context import Entry, ImportContext, ParsedComment, lines_of, with_plain_spaces
from duebook.formats.pipeline.repeat_parser import interval_rule
from duebook.formats.pipeline.subtask_tree import Indentation, indent_of

# Many people set their keywords in Emacs and not in the file, so the common ones count everywhere.
_OPEN = ("TODO", "NEXT", "STARTED", "DOING", "IN-PROGRESS", "WAITING", "WAIT", "HOLD", "PROJ", "SOMEDAY", "MAYBE")
_CANCELLED = ("CANCELLED", "CANCELED", "CNCL", "KILL", "ABORT")
_IS_CLOSED = dict.fromkeys(_OPEN, False) | dict.fromkeys(("DONE", *_CANCELLED), True)
KEYWORD_HEADING = re.compile(rf"^\*+ +(?:{'|'.join(_IS_CLOSED)}) ", re.MULTILINE)
OWN_LINE = re.compile(
    r"^[ \t]*+(?:#\+(?i:title|todo|seq_todo|startup):|(?:SCHEDULED|DEADLINE|CLOSED): [<\[]\d|:PROPERTIES:)",
    re.MULTILINE,
)

_SETTING = re.compile(r"^#\+(\w+):[ \t]*(.*)", re.MULTILINE)
_HEADING = re.compile(r"(\*+)[ \t]+(.*)")
_TAGS = re.compile(r"(?:[^\s:]++:)+")
_PRIORITY = re.compile(r"\[#([A-Z\d])\] *")
_PROGRESS = re.compile(r" ?\[\d{0,4}(?:%|/\d{0,4})\]")
_CHECKBOX = re.compile(r"[ \t]*+(?:[-+*]|\d{1,9}[.)]) \[([ xX-])\] (.*)")
_STAMP = r"[<\[](\d{4}-\d\d-\d\d)([^>\]\n]{0,60})[>\]]"
_PLANNING = re.compile(rf"(SCHEDULED|DEADLINE|CLOSED): *{_STAMP}(?:--{_STAMP})?")
_TIMES = re.compile(r"(\d{1,2}:\d\d)(?:-(\d{1,2}:\d\d))?")
_REPEATER = re.compile(r"(\.\+|\+\+?)(\d{1,3})([hdwmy])")
_NOTE = re.compile(rf"- Note taken on {_STAMP} *(?:\\\\)?")
_PROPERTY = re.compile(r":([\w+-]+):(?:\s+(.*))?")
_BLOCKER_WORDS = re.compile(r'ids\(|id:|[()"]')
_PRIORITIES: dict[str, Priority] = {"A": "high", "1": "high", "B": "medium", "2": "medium"}
_IGNORED_METADATA = {"VISIBILITY", "COOKIE_DATA", "STYLE", "LOGGING", "REPEAT_TO_STATE"}


def read(text: str, context: ImportContext) -> None:
    text = with_plain_spaces(text)
    outline = _Outline(text, context)
    for context.line, line in enumerate(lines_of(text), 1):
        if heading := _HEADING.match(line):
            outline.begin(len(heading[1]), heading[2].strip())
        elif not _SETTING.match(line):
            outline.read_line(line.rstrip())
    outline.end_heading()
    for unused in outline.unused.values():
        context.warn(
            "A heading with no TODO, no planned date and no todos under it is left out", unused.title, "heading"
        )


class _Outline:
    def __init__(self, text: str, context: ImportContext) -> None:
        self._context = context
        self._is_closed, self._file = dict(_IS_CLOSED), Entry(title=context.file_stem)
        for name, value in _SETTING.findall(text):
            if name.upper() in ("TODO", "SEQ_TODO", "TYP_TODO"):
                words = [word.partition("(")[0] for word in value.split()]
                first_closed = words.index("|") if "|" in words else len(words) - 1
                self._is_closed |= {word: place >= first_closed for place, word in enumerate(words) if word != "|"}
            elif name.upper() == "TITLE":
                self._file.title = value
            elif name.upper() == "FILETAGS":
                self._file.tags += value.replace(":", " ").split()
        self._above: list[tuple[int, Entry]] = []  # the headings around this line; only a todo has a key
        self._entry = self._file
        self.unused: dict[int, Entry] = {}  # plain headings that name no list or section so far, by identity
        self._checkboxes = Indentation()
        self._drawer = ""
        self._note_indent: int | None = None  # within a note, which becomes a comment

    def begin(self, level: int, text: str) -> None:
        self.end_heading()
        while self._above and (self._above[-1][0] >= level or len(self._above) > 2 * limits.SUBTASK_DEPTH):
            self._above.pop()
        entry = Entry()
        before, _, last = text.replace("\t", " ").rpartition(" :")
        if _TAGS.fullmatch(last):
            text, entry.tags = before, last.split(":")
        keyword, _, rest = text.partition(" ")
        if keyword in self._is_closed:
            text = rest.strip()
        if priority := _PRIORITY.match(text):
            text, entry.priority = text[priority.end() :], _PRIORITIES.get(priority[1], "low")
        entry.title = _PROGRESS.sub("", text).strip()
        self._entry, self._drawer, self._note_indent = entry, "", None
        self._checkboxes.reset()
        self._above.append((level, entry))
        if not self._todo_among(self._above):
            self.unused[id(entry)] = entry
        if keyword in self._is_closed:
            entry.done, entry.cancelled = self._is_closed[keyword], keyword in _CANCELLED
            entry.explicitly_open, entry.someday = not entry.done, keyword in ("SOMEDAY", "MAYBE")
            entry.tags += [] if entry.done or entry.someday or keyword == "TODO" else [keyword.lower()]
            self._make_todo()

    def end_heading(self) -> None:
        """What a plain heading says goes to the todo around it, or else to its list."""
        entry = self._entry
        while entry.notes and not entry.notes[-1]:
            entry.notes.pop()
        if entry.key:
            return
        text = [*entry.notes, *(remark.text for remark in entry.comments)]
        if todo := self._todo_among(self._above):
            todo.notes += [entry.title, *text]
        elif text:
            list_name, section = self._list_and_section([heading for _, heading in self._above])
            self._context.add_list_note(list_name, "\n".join(text), section)
            self.unused.pop(id(entry), None)

    def _todo_among(self, headings: list[tuple[int, Entry]]) -> Entry | None:
        return next((entry for _, entry in reversed(headings) if entry.key), None)

    def _make_todo(self) -> None:
        if not self._entry.key and self._above:
            self._entry.key = f"line {self._context.line}"
            self._place_under(self._above[:-1], self._entry)

    def _list_and_section(self, plain: list[Entry]) -> tuple[str, str]:
        """The outermost plain heading is the list, and those within it make the section."""
        section = " / ".join(heading.title[: limits.NAME_CHARACTERS] for heading in plain[1:])
        return (plain[0] if plain else self._file).title, section

    def _place_under(self, headings: list[tuple[int, Entry]], entry: Entry) -> None:
        self._context.add(entry)
        for each in (entry, *(heading for _, heading in headings)):
            self.unused.pop(id(each), None)
        plain = [heading for _, heading in headings if not heading.key]
        if parent := self._todo_among(headings):
            entry.parent_key = entry.parent_key or parent.key
            return
        entry.list_name, entry.section = self._list_and_section(plain)
        entry.tags += [tag for heading in (self._file, *plain) for tag in heading.tags[: limits.TAGS]]

    def read_line(self, line: str) -> None:
        entry, text, indent = self._entry, line.strip(), indent_of(line)
        if self._note_indent is not None and (indent > self._note_indent or not text):
            entry.comments.append(ParsedComment(f"{entry.comments[-1].text}\n{text}", entry.comments.pop().when))
            self._context.count_work(len(entry.comments[-1].text) // 100)
            return
        self._note_indent = None
        if text.upper() in (":PROPERTIES:", ":LOGBOOK:", ":END:"):
            self._drawer = text.upper()
        elif self._drawer == ":PROPERTIES:" and (match := _PROPERTY.fullmatch(text)):
            self._read_property(match[1], match[2] or "")
        elif text.startswith(("SCHEDULED:", "DEADLINE:", "CLOSED:")) and not _PLANNING.sub("", text).strip():
            self._make_todo()
            for planning in sorted(_PLANNING.finditer(text), key=lambda found: found[1] != "SCHEDULED"):
                _read_planning(entry, planning, self._context)
        elif match := _NOTE.fullmatch(text):
            entry.comments.append(ParsedComment("", _moment(match[1], match[2])))
            self._note_indent = indent
        elif match := _CHECKBOX.fullmatch(line):
            item = Entry(title=_PROGRESS.sub("", match[2]), done=match[1] in "xX")
            self._checkboxes.place(item, indent)
            self._place_under(self._above, item)
        elif text or entry.notes:
            ((text and self._checkboxes.parent_at(indent)) or entry).notes.append(text)

    def _read_property(self, name: str, value: str) -> None:
        entry, key = self._entry, name.upper()
        if key in ("ID", "CUSTOM_ID"):
            entry.alias = value
            entry.source_id = f"org:{value}" if key == "ID" and value else entry.source_id
        elif not entry.key or key in _IGNORED_METADATA or not value:
            return
        elif key == "EFFORT":
            read_field(entry, "minutes", value, self._context)
        elif key == "CREATED" and (stamp := re.fullmatch(_STAMP, value)):
            entry.added_at = _moment(stamp[1], stamp[2])
        elif key == "BLOCKER":
            entry.blocked_by += _BLOCKER_WORDS.sub(" ", value).split()
        elif key == "ORDERED":
            entry.in_sequence = value != "nil"
        else:
            self._context.add_note(entry, name.capitalize(), value)


def _moment(day: str, details: str) -> date | None:
    moment, times = parse_iso(day), _TIMES.search(details)
    return datetime.combine(moment, at) if moment and times and (at := parse_time(times[1])) else moment


def _read_planning(entry: Entry, planning: re.Match[str], context: ImportContext) -> None:
    word, day, details, last_day, last_details = planning.groups()
    moment, repeater = _moment(day, details), _REPEATER.search(details)
    if moment is None:
        context.note_unparsed(entry, word.capitalize(), planning[0])
    elif word == "CLOSED":
        entry.done_at = moment
    elif word == "DEADLINE":
        entry.deadline = moment
        # A repeat moves the due, and the deadline with it. Only a due has a time of day.
        if entry.due is None and (repeater or isinstance(moment, datetime)):
            entry.due, entry.deadline = moment, parse_iso(day)
    elif last_day:
        entry.start, entry.due = moment, _moment(last_day, last_details) or moment
    else:
        entry.due = moment
        times = _TIMES.search(details)
        if isinstance(moment, datetime) and times and (ends := parse_time(times[2] or "")):
            entry.minutes = (datetime.combine(moment, ends) - moment).seconds // 60
    if repeater and repeater[3] != "h" and not entry.repeat:
        entry.repeat, entry.from_completion = interval_rule(int(repeater[2]), repeater[3]), repeater[1] == ".+"
    elif repeater and not entry.repeat:
        context.add_note(entry, "Repeat", repeater[0], "is not one that Duebook can follow")
