"""What every writer starts from."""

import re
from collections.abc import Iterator
from datetime import datetime
from functools import cache
from urllib.parse import quote
from zoneinfo import ZoneInfo

from duebook.domain.todo import Todo
from duebook.domain.workspace import ME, Workspace
from duebook.formats.pipeline.nesting import outline

_COUNT = re.compile(r"(?<=COUNT=)\d+")


class Exporting:
    """One account being written out."""

    def __init__(self, workspace: Workspace, todos: list[Todo]) -> None:
        self.workspace = workspace
        self.all_todos = todos  # in the order added, the trash included
        self.zone = workspace.zone

    def todos(self) -> Iterator[tuple[Todo, int]]:
        """All outside the trash, each with its depth and followed by its subtasks."""
        return outline([todo for todo in self.all_todos if todo.trashed_at is None])

    def list_name(self, list_id: str) -> str:
        return self.workspace.lists[list_id].name

    def assignee(self, todo: Todo) -> str | None:
        if todo.assignee_id == self.workspace.profile.user_id:
            return ME
        return self.workspace.member_names(todo.list_id).get(todo.assignee_id) if todo.assignee_id else None

    def local_due(self, todo: Todo) -> datetime | None:
        """A timed todo's due, on the clocks that its rule is read by."""
        zone = ZoneInfo(todo.series.zone) if todo.series and todo.series.zone else self.zone
        return todo.due_at.astimezone(zone) if todo.due_at else None

    def fields(self, todo: Todo) -> dict[str, str]:
        """The fields that `read_field` takes, where the todo has them."""
        local = self.local_due(todo)
        values = {
            "due": local.date() if local else todo.due_on,
            "time": local and f"{local.hour:02}:{local.minute:02}",
            "timezone": local and local.tzinfo,
            "deadline": todo.deadline,
            "start": todo.start,
            "priority": todo.priority,
            "repeat": remaining_rule(todo),
            "repeat_from": todo.repeat_from_completion and "completion",
            "remind": todo.remind,
            "minutes": todo.minutes,
            "assignee": self.assignee(todo),
            "completed_on": todo.completed_at and todo.completed_at.astimezone(self.zone).date(),
        }
        if local and local.fold:  # the second of two equal clock readings needs its offset
            values["due"] = local.isoformat(timespec="minutes")
        return {name: str(value) for name, value in values.items() if value}


def remaining_rule(todo: Todo) -> str | None:
    """The rule as it stands from this occurrence on, for files that cannot say how far the series has come."""
    if not todo.repeat or not todo.series or todo.series.number == 1:
        return todo.repeat
    made = todo.series.number - 1
    return _COUNT.sub(lambda count: str(max(1, int(count[0]) - made)), todo.repeat)


def percent_encoded(text: str, unsafe: re.Pattern[str]) -> str:
    return unsafe.sub(lambda match: _encoded(match[0]), text)


@cache
def _encoded(character: str) -> str:
    return quote(character, safe="")
