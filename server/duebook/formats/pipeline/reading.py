"""What every reader fills in: loose entries, and a report of all that did not carry over exactly."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import date, datetime, time
from zoneinfo import ZoneInfo

from msgspec import Struct

from duebook.domain import limits
from duebook.domain.errors import Refused
from duebook.domain.text import count_of, one_line, quoted
from duebook.domain.todo import Priority, Series, TodoList
from duebook.domain.workspace import Workspace

# Told what is being done, how many todos are through, and of how many, if that is known.
Progress = Callable[[str, int, int | None], None]

_WARNING_KINDS = 15
_EXAMPLES = 3
_MOST_EFFORT = 2 * limits.IMPORT_BYTES
_PROGRESS_STEP = 1_000
_LINE = re.compile(r".*\n|.+")


class Entry(Struct, gc=False):
    """A todo as a file gives it, before limits and nesting are checked."""

    title: str = ""
    list_name: str = ""
    key: str | None = None  # the file's own id
    parent_key: str | None = None
    next_key: str | None = None  # the occurrence that completing this one made
    due: date | None = None  # may be a datetime; a naive one is on the clocks of `zone`
    at: time | None = None  # a time of day given apart from the day
    zone: ZoneInfo | None = None  # the user's, unless the file names one
    deadline: date | None = None
    start: date | None = None
    priority: Priority | None = None
    tags: list[str] = []
    notes: list[str] = []  # joined by line breaks
    repeat: str | None = None
    from_completion: bool = False
    series: Series | None = None  # only a Duebook export knows it
    series_start: date | None = None  # where the rule counts from, if that is before `due`
    done_through: date | None = None  # the series goes on after this occurrence
    skipped: tuple[date, ...] = ()  # occurrences that are not part of the series
    remind: int | None = None
    minutes: int | None = None
    mine: bool = False  # assigned to the importing user
    done: bool = False
    done_at: date | None = None  # may be a datetime, like `added_at`
    added_at: date | None = None
    trashed_at: datetime | None = None
    due_shift: int = 0
    start_shift: int = 0

    def plan_for(self, moment: date) -> bool:
        """Use another app's "scheduled" date as the due, or else as the start. False if both are taken."""
        if self.due is None:
            self.due = moment
        elif self.start is None:
            self.start = moment
        else:
            return False
        return True


@dataclass
class _Warning:
    noun: str
    count: int = 0
    examples: list[str] = field(default_factory=list)


class Reading:
    """One file being read for one user."""

    def __init__(self, workspace: Workspace, file_name: str | None, progress: Progress | None) -> None:
        self.workspace = workspace
        self.file_name = file_name
        self.entries: list[Entry] = []
        self.lists: list[TodoList] = []  # those that the file describes itself, empty ones too
        self.timezone: str | None = None  # the user's setting, if the file carries it
        self.zone = workspace.zone
        self.today = workspace.today
        self._progress = progress
        self._effort = 0
        self._warnings: dict[str, _Warning] = {}

    def add(self, entry: Entry) -> Entry:
        self.entries.append(entry)
        if len(self.entries) > limits.IMPORT_TODOS:
            raise too_many_todos()
        self.advance("Reading", len(self.entries), None)
        return entry

    def advance(self, doing: str, done: int, total: int | None) -> None:
        if self._progress and done % _PROGRESS_STEP == 0:
            self._progress(f"{doing} {done:,} todos", done, total)

    def spend(self, characters: int) -> None:
        """Count work that the file's size does not bound, as when one long text is copied into every todo's notes."""
        self._effort += characters
        if self._effort > _MOST_EFFORT:
            raise Refused("The file would grow too large when imported. Split it, or shorten its headers and names.")

    def warn(self, problem: str, example: str, noun: str = "todo") -> None:
        if problem not in self._warnings and len(self._warnings) >= _WARNING_KINDS:
            problem, noun = "Other details did not carry over exactly, and are kept in the notes", "case"
        warning = self._warnings.get(problem) or self._warnings.setdefault(problem, _Warning(noun))
        warning.count += 1
        if len(warning.examples) < _EXAMPLES and (shown := excerpt(example)) not in warning.examples:
            warning.examples.append(shown)

    def keep(self, entry: Entry, label: str, value: object, problem: str = "has no field in Duebook") -> None:
        """Put what cannot be mapped into the todo's notes, and report it."""
        entry.notes.append(f"{label}: {value}")
        self.spend(len(entry.notes[-1]))
        self.warn(f"{excerpt(label)} {problem}, and is kept in the notes", f"{quoted(entry.title, 30)}, {value}")

    def keep_unread(self, entry: Entry, label: str, value: object) -> None:
        self.keep(entry, label, value, "was not understood")

    def cancel(self, entry: Entry) -> None:
        entry.done = True
        entry.notes.append("Cancelled")
        self.warn("Cancelled todos are imported as completed, and say so in the notes", entry.title)

    def skip_deleted(self, title: str) -> None:
        self.warn("Todos that were deleted in the other app are left out", title)

    def warnings(self) -> list[str]:
        lines = []
        for problem, warning in self._warnings.items():
            examples = "; ".join(example for example in warning.examples if example)
            lines.append(f"{problem} ({count_of(warning.count, warning.noun)}{': ' if examples else ''}{examples}).")
        return lines


def too_many_todos() -> Refused:
    return Refused(f"A file may hold at most {limits.IMPORT_TODOS:,} todos. Split it, and import the parts.")


def excerpt(text: str) -> str:
    return one_line(text if len(text) <= 70 else text[:69] + "…")


def lines_of(text: str) -> Iterator[str]:
    """Each line with its ending, one at a time, so that a large file is never held twice."""
    return map(re.Match.group, _LINE.finditer(text))
