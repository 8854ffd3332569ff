"""TaskPaper outlines, with the tags that OmniFocus writes and the marks of PlainTasks."""

import re

from duebook.domain.todo import Priority
from duebook.formats.pipeline.date_parser import read_date
from duebook.formats.pipeline.field_parser import read_field
from duebook.formats.pipeline.import_context import Entry, ImportContext, with_plain_spaces
from duebook.formats.pipeline.list_notes import note_project
from duebook.formats.pipeline.subtask_tree import Indentation, indent_of

TASK = re.compile(r"^[ \t\xa0]*+([-*+☐✔✘])[ \t\xa0](?!\[.?\])(.*)", re.MULTILINE)
OWN_TAG = re.compile(r"(?<!\S)@(?:done\b|flagged\b|[\w-]{1,30}\()")

_TAG = re.compile(r"(?:^|(?<=\s))@([^\s()@,;]++)(?:(?: (?=\(\d\d))?\(((?:\\.|[^()\\]|\([^()]*+\))*+)\))?(?!\S)")
_FIELDS = {
    **{"due": "due", "defer": "start", "start": "start", "deadline": "deadline", "created": "added"},
    **{"estimate": "minutes", "est": "minutes", "repeat-rule": "repeat", "repeat": "repeat", "priority": "priority"},
}
_NUMBERED_PRIORITIES: dict[str, Priority] = {"1": "high", "2": "medium", "3": "low"}
_SHORT_YEAR = re.compile(r"\d\d-\d\d-\d\d \d\d:\d\d")  # PlainTasks writes the year first


def read(text: str, context: ImportContext) -> None:
    text = with_plain_spaces(text)
    context.date_texts = lambda: (match[2] for match in _TAG.finditer(text) if match[2])
    indentation = Indentation()
    # The projects around this line, each with its indent. A task need not be indented under its project.
    projects: list[tuple[int, Entry]] = []
    empty: dict[int, Entry] = {}
    latest = None
    for line in context.lines(text):
        indent, task = indent_of(line), TASK.match(line)
        above = indentation.parent_at(indent)
        title = _TAG.sub("", task[2] if task else line).strip()
        is_project = not task and title.endswith(":")
        while projects and projects[-1][0] + is_project > indent:
            projects.pop()
        if task:
            latest = context.add(_entry(title or task[2], line, context))
            latest.done, latest.cancelled = latest.done or task[1] == "✔", latest.cancelled or task[1] == "✘"
            _place_under(projects, latest)
            for _, project in projects:
                empty.pop(id(project), None)
            indentation.place(latest, indent)
        elif is_project and not above:
            latest = None
            projects.append((indent, project := _entry(title[:-1], line, context)))
            empty[id(project)] = project
            note_project(project, *_list_and_section(projects), context)
        elif owner := above or latest:
            owner.notes.append(line.strip())
        elif projects:
            list_name, section = _list_and_section(projects)
            context.add_list_note(list_name, line.strip(), section)
            empty.pop(id(projects[-1][1]), None)
        else:
            context.warn("Text outside the tasks is left out", line, "line")
    for project in empty.values():
        context.warn("A project with no tasks is left out", project.title, "project")


def _list_and_section(projects: list[tuple[int, Entry]]) -> tuple[str, str]:
    """The outermost project is the list, and those within it make the section."""
    return projects[0][1].title, " / ".join(project.title for _, project in projects[1:4])


def _place_under(projects: list[tuple[int, Entry]], entry: Entry) -> None:
    if projects and not entry.list_name:
        entry.list_name, entry.section = _list_and_section(projects)
    for _, project in projects[:4]:
        entry.tags += project.tags[:10]
        entry.priority = entry.priority or project.priority
        entry.close_with(project)


def _entry(title: str, line: str, context: ImportContext) -> Entry:
    entry = Entry(title=title, closes_subtasks=True)
    for name, value in _TAG.findall(line):
        key, value = name.lower(), re.sub(r"\\([()])", r"\1", value).strip()
        if _SHORT_YEAR.fullmatch(value):
            value = f"20{value}"
        if key in ("done", "cancelled", "canceled", "dropped"):
            entry.done, entry.cancelled = True, key != "done"
            entry.done_at = read_date(entry, name.capitalize(), value, context, past=True)
        elif key == "flagged" or (key == "priority" and value in _NUMBERED_PRIORITIES):
            entry.priority = _NUMBERED_PRIORITIES.get(value, "high")
        elif not value:
            entry.someday = entry.someday or key == "someday"
            entry.tags += [] if key == "someday" else [name]
        elif key in _FIELDS:
            read_field(entry, _FIELDS[key], value, context)
        elif key in ("tags", "context"):
            entry.tags += value.split(",")
        elif key == "project":  # where an archived task came from
            entry.list_name, _, entry.section = value.partition(" / ")
        elif key == "parallel":
            entry.in_sequence = value == "false"
        elif key == "repeat-method":
            entry.from_completion = value != "fixed"
        elif (key, value) != ("autodone", "false"):
            context.add_note(entry, name, value)
    return entry
