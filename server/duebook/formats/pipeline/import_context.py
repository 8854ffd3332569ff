"""The state of one import: the entries parsed so far, and warnings of all that did not carry over exactly."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from datetime import date, datetime, time
from pathlib import PurePosixPath
from typing import NamedTuple
from zoneinfo import ZoneInfo

from msgspec import Struct

from duebook.domain import limits
from duebook.domain.errors import Refused
from duebook.domain.file_formats import DateOrder
from duebook.domain.import_types import Column, ImportOptions
from duebook.domain.personal import PersonalValue
from duebook.domain.text import count_of, one_line, quoted
from duebook.domain.todo import IfMissed, Priority, Series, TodoList
from duebook.domain.workspace import Workspace

# Told what is being done, how many todos are through, and of how many, if that is known.
Progress = Callable[[str, int, int | None], object]

_KEPT_KINDS = 12
_EXAMPLES = 3
_MOST_EFFORT = 2 * limits.IMPORT_BYTES
_PROGRESS_STEP = 1_000
_COPY_NUMBER = re.compile(r" ?\([1-9]\)$")  # a browser adds it to a second download
_LINE = re.compile(r".*\n|.+")


class ParsedComment(NamedTuple):
    """A comment as a file gives it."""

    text: str
    when: date | None = None
    by: str = ""  # empty for the user's own


class ParsedTimeEntry(NamedTuple):
    minutes: int
    day: date
    description: ParsedComment


class Entry(Struct, gc=False):
    """A todo as a file gives it, before limits and links are checked."""

    title: str = ""
    list_name: str = ""
    earlier_list: str | None = None  # where releases without row ids put it, if that is elsewhere
    earlier_by_title: bool = False  # they may have read its due or its parent otherwise
    section: str | None = None
    order: float | None = None  # its place in the list, where the file is not in that order
    source_id: str | None = None  # only an id that the app keeps from one export to the next
    # Links name an entry of the same file by its `key`, or else by its `alias`, which need not be unique.
    file: int = 0
    key: str | None = None
    alias: str | None = None
    parent_key: str | None = None
    blocked_by: list[str] = []
    in_sequence: bool = False  # each of its subtasks waits for the one before
    next_key: str | None = None  # the occurrence that completing this one made
    next_untouched: bool = False
    due: date | None = None  # may be a datetime; a naive one is on the clocks of `zone`
    due_from_today: bool = False
    typed_dates: dict[int, str] = {}  # by the day's ordinal, those that depend on the day of the import
    at: time | None = None  # a time of day given apart from the day
    zone: ZoneInfo | None = None  # the user's, unless the file names one
    deadline: date | None = None
    start: date | None = None
    someday: bool = False
    priority: Priority | None = None
    tags: list[str] = []
    notes: list[str] = []  # joined by line breaks
    comments: list[ParsedComment] = []
    time_entries: tuple[ParsedTimeEntry, ...] = ()
    repeat: str | None = None
    from_completion: bool = False
    series: Series | None = None  # only a Duebook export knows it
    series_start: date | None = None  # where the rule counts from, if that is before `due`
    done_through: date | None = None  # the series goes on after this occurrence
    skipped: tuple[date, ...] = ()  # occurrences that are not part of the series
    skip_dates: list[str] = []  # as the tools take them
    if_missed: IfMissed | None = None
    streak: int = 0
    remind: int | None = None
    remind_at: list[datetime] = []
    notify: list[str] = []
    minutes: int | None = None
    mine: bool = False  # assigned to the importing user
    done: bool = False
    done_by: str | None = None  # `me`, or a name
    cancelled: bool = False
    explicitly_open: bool = False  # the file says so outright, which outweighs a `done_at`
    closes_subtasks: bool = False  # in its app, what is under a closed todo counts as closed
    done_at: date | None = None  # may be a datetime, like `added_at`
    added_at: date | None = None
    trashed_at: datetime | None = None
    extra_fields: dict[str, object] = {}  # fields of Todo that have no attribute here

    @property
    def is_closed(self) -> bool:
        """A completion date means done."""
        return self.done or self.cancelled or (self.done_at is not None and not self.explicitly_open)

    def close_with(self, project: "Entry") -> None:
        if project.is_closed and not self.is_closed:
            self.done, self.cancelled, self.done_at = True, project.cancelled, project.done_at


class ImportContext:
    """One file being read for one user."""

    def __init__(self, workspace: Workspace, source: ImportOptions, progress: Progress | None) -> None:
        self.workspace = workspace
        self.file = 0  # counts the files of a ZIP, and the sheets of a workbook
        self.entries: list[Entry] = []
        self.lists: list[TodoList] = []  # those that the file describes itself, empty ones too
        self.sections: list[tuple[str, str]] = []  # likewise, each after its list's name
        self.list_notes: defaultdict[str, list[str]] = defaultdict(list)  # lines, by the list's name
        self.stand_in_lists: set[str] = set()  # names of files and sheets, given to rows that name no list
        self.column_mapping: dict[str, str] = {}  # the user's
        self.columns: dict[str, Column] = {}  # those of plain tables
        self.timezone: str | None = None  # the user's setting, if the file carries it
        self.exported_at: datetime | None = None
        self.personal: list[PersonalValue] = []  # naming todos by their entries' keys
        self.stated_order = source.date_order
        self.found_order: DateOrder | None = None
        self.most_todos = limits.IMPORT_TODOS
        self.zone = workspace.zone
        self.today = workspace.today
        self._progress = progress
        self._noted_sections: dict[str, str] = {}  # by list, the section that its last note was about
        self._effort = 0
        self._counts: Counter[str] = Counter()
        self._examples: dict[str, tuple[str, list[str]]] = {}  # by problem: what is counted, and the first few
        self._kept_kinds: set[str] = set()

    def begin_file(self, path: str) -> None:
        self.file, self.line = self.file + 1, 0
        self.file_stem = _COPY_NUMBER.sub("", PurePosixPath(path).stem)
        self.date_texts: Callable[[], Iterable[str]] = tuple  # asked only when a day could be read two ways
        self.orders_in_file: set[DateOrder] | None = None
        self.usual_order: DateOrder | None = None
        self.language = ""  # set for an app that keeps dates as typed, where "6pm" and "3/4" can only be dates

    def lines(self, text: str) -> Iterator[str]:
        """Those that are not blank. It keeps `line` up to date."""
        for self.line, line in enumerate(lines_of(text), 1):
            if not line.isspace():
                yield line

    def add(self, entry: Entry) -> Entry:
        entry.file = self.file
        self.entries.append(entry)
        if len(self.entries) > self.most_todos:
            raise too_many_todos(self.most_todos)
        self.report_progress("Reading", len(self.entries), None)
        return entry

    def add_list(self, name: str) -> TodoList:
        """So that it comes along even if it is empty."""
        self.lists.append(TodoList(id="", name=name))
        return self.lists[-1]

    def add_list_note(self, list_name: str, text: str, section: str = "") -> None:
        """A section has no notes of its own, so they stand under its name in the list's."""
        lines = self.list_notes[list_name]
        if section != self._noted_sections.get(list_name, ""):
            self._noted_sections[list_name] = section
            lines += [""] if lines else []
            lines += [f"## {truncate(section, limits.TITLE_CHARACTERS)}"] if section else []
            self.count_work(len(section))
        lines.append(text)

    def report_progress(self, doing: str, done: int, total: int | None) -> None:
        if self._progress and done % _PROGRESS_STEP == 0:
            self._progress(f"{doing} {done:,} todos", done, total)

    def count_work(self, characters: int) -> None:
        """Count work that the file's size does not bound, as when one long text is copied into every todo's notes."""
        self._effort += characters
        if self._effort > _MOST_EFFORT:
            raise Refused("The file would grow too large when imported. Split it, or shorten its headers and names.")

    def warn(self, problem: str, example: str, noun: str = "todo") -> None:
        self._counts[problem] += 1
        _, examples = self._examples.setdefault(problem, (noun, []))
        if len(examples) < _EXAMPLES and (shown := excerpt(example)) and shown not in examples:
            examples.append(shown)

    def add_note(self, entry: Entry, label: str, value: object, problem: str = "has no field in Duebook") -> None:
        """Put what cannot be mapped into the todo's notes, and report it."""
        entry.notes.append(f"{label}: {value}")
        self.count_work(len(entry.notes[-1]))
        problem = f"{excerpt(label)} {problem}, and is kept in the notes"
        # Labels come from the file, so there is no end to these kinds. They must not crowd out the others.
        if len(self._kept_kinds) < _KEPT_KINDS:
            self._kept_kinds.add(problem)
        if problem in self._kept_kinds:
            self.warn(problem, f"{quoted(entry.title, 30)}, {value}")
        else:
            self.warn("Other details did not carry over exactly, and are kept in the notes", entry.notes[-1], "case")

    def note_unparsed(self, entry: Entry, label: str, value: object) -> None:
        self.add_note(entry, label, value, "was not understood")

    def skip_deleted(self, title: str) -> None:
        self.warn("Todos that were deleted in the other app are left out", title)

    def warnings(self) -> list[str]:
        """What was left out or assumed comes before what is merely in the notes."""
        lines = []
        for problem, (noun, examples) in sorted(self._examples.items(), key=lambda item: item[0] in self._kept_kinds):
            count = count_of(self._counts[problem], noun)
            lines.append(f"{problem} ({count}{': ' if examples else ''}{'; '.join(examples)}).")
        return lines


def too_many_todos(most: int) -> Refused:
    return Refused(f"A file may hold at most {most:,} todos. Split it, and import the parts.")


def excerpt(text: str) -> str:
    return one_line(truncate(text, 70))


def truncate(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def with_plain_spaces(text: str) -> str:
    """For formats in which a space sets off a mark. Text that was copied from a web page has no-break ones."""
    return text.replace("\xa0", " ")


def lines_of(text: str) -> Iterator[str]:
    """Each line with its ending, one at a time, so that a large file is never held twice."""
    return map(re.Match.group, _LINE.finditer(text))
