"""Reading a text as a user would, with the result in a form that is easy to state."""

import io
import zipfile
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from duebook.domain.import_types import ImportOptions
from duebook.domain.workspace import Profile, Workspace
from duebook.formats.pipeline.file_reader import read_file

NOW = datetime(2027, 1, 2, 12, tzinfo=UTC)
BERLIN, LOS_ANGELES, AUCKLAND = "Europe/Berlin", "America/Los_Angeles", "Pacific/Auckland"
ZONES = (LOS_ANGELES, BERLIN, AUCKLAND)


def account_in(zone=BERLIN, lists=()):
    return Workspace(Profile("user-1", "Robin", zone, False), NOW, lists)


def described(todo, lists, todos, zone, comments=()):
    """The fields that a todo has, named as the tools name them."""
    local = ZoneInfo(zone or "UTC")
    fields = {
        "title": todo.title,
        "list": next(each.name for each in lists if each.id == todo.list_id),
        "due": f"{todo.due_at.astimezone(local):%Y-%m-%dT%H:%M}" if todo.due_at else todo.due_on and str(todo.due_on),
        "deadline": todo.deadline and str(todo.deadline),
        "start": "someday" if todo.someday else todo.start and str(todo.start),
        "section": todo.section,
        "blocked_by": [next(each.title for each in todos if each.id == blocker) for blocker in todo.blocked_by],
        "remind_at": [f"{moment.astimezone(local):%Y-%m-%dT%H:%M}" for moment in todo.remind_at],
        "cancelled": todo.cancelled,
        "streak": todo.streak,
        "comments": [comment.text for comment in comments if comment.todo_id == todo.id],
        "priority": todo.priority,
        "tags": list(todo.tags),
        "notes": todo.notes,
        "repeat": todo.repeat,
        "repeat_from": todo.repeat_from_completion and "completion",
        "if_missed": todo.if_missed,
        "skip_dates": [f"{first}/{last}" for first, last in todo.skip_dates],
        "notify": [*todo.notify, *["everyone"] * todo.notify_everyone],
        "remind": todo.remind,
        "minutes": todo.minutes,
        "parent": todo.parent_id and next(each.title for each in todos if each.id == todo.parent_id),
        "assignee": todo.assignee_id,
        "completed_on": todo.completed_at and str(todo.completed_at.astimezone(local).date()),
    }
    return {name: value for name, value in fields.items() if value and (name, value) != ("list", "Inbox")}


class Read:
    def __init__(self, content, zone=BERLIN, **options):
        if isinstance(content, str):
            content, options = content.encode(errors="replace"), {"encoding": "utf-8"} | options
        self.imported = read_file(content, ImportOptions(**options), account_in(zone))
        self.format = self.imported.format
        lists, todos, comments = self.imported.lists, self.imported.todos, self.imported.comments
        self.todos = [described(todo, lists, todos, zone, comments) for todo in todos]
        self.warnings = "\n".join(self.imported.warnings)

    @property
    def only(self):
        (todo,) = self.todos
        return todo


def zipped(files):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return out.getvalue()


def calendar(*todos):
    body = "".join(f"BEGIN:VTODO\n{todo.strip()}\nEND:VTODO\n" for todo in todos)
    return f"BEGIN:VCALENDAR\nVERSION:2.0\n{body}END:VCALENDAR\n"
