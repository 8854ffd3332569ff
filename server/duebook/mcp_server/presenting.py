"""A todo as replies show it: once as data, once as a line of text."""

from datetime import date, datetime
from functools import lru_cache
from typing import Any

from duebook.domain import limits
from duebook.domain.repeats.rule import describe_repeat
from duebook.domain.text import quoted
from duebook.domain.todo import Todo
from duebook.domain.workspace import Workspace

Task = dict[str, Any]

_WEEKDAYS = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")


@lru_cache(4096)
def day_in_words(day: date) -> str:
    """With its weekday, which models are bad at working out."""
    return f"{_WEEKDAYS[day.weekday()]} {day}"


class Presenter:
    def __init__(self, workspace: Workspace, *, whole_notes: bool = False) -> None:
        self.workspace = workspace
        self.zone = workspace.zone
        self.today = workspace.today
        self._whole_notes = whole_notes

    def moment(self, when: date | datetime) -> str:
        return when.astimezone(self.zone).isoformat()[:16] if isinstance(when, datetime) else when.isoformat()

    def show(self, todo: Todo, progress: tuple[int, int] | None = None) -> tuple[Task, str]:
        """The line starts with the id and holds no line break, so no user's text can pose as another line."""
        list_name = self.workspace.lists[todo.list_id].name
        task: Task = {"id": todo.id, "title": todo.title, "completed": todo.completed_at is not None, "list": list_name}
        # The usual facts read well without commas, each of which is a token.
        usual = ""
        if todo.due_on:
            words = day_in_words(todo.due_on)
            task["due"] = words[4:]
            usual = f" due {words}"
        elif todo.due_at:
            local = todo.due_at.astimezone(self.zone)
            task["due"] = due = local.isoformat()[:16]
            usual = f" due {_WEEKDAYS[local.weekday()]} {due}"
        if todo.deadline:
            task["deadline"] = todo.deadline.isoformat()
            usual += f" deadline {day_in_words(todo.deadline)}"
        if usual and self.workspace.is_overdue(todo, self.today):
            usual += " overdue"
        if todo.priority:
            task["priority"] = todo.priority
            usual += f" {todo.priority}"
        if todo.tags:
            task["tags"] = list(todo.tags)
            usual += " #" + " #".join(todo.tags)
        facts = [f"{list_name},{usual}" if usual else list_name]
        if todo.start:
            task["start"] = todo.start.isoformat()
            facts.append(f"starts {day_in_words(todo.start)}")
        if todo.repeat:
            task["repeat"] = todo.repeat
            facts.append(describe_repeat(todo.repeat, todo.repeat_from_completion))
            if (series := todo.series) and series.at and series.zone not in (None, self.zone.key):
                facts[-1] += f" at {series.at:%H:%M} {series.zone} time"
            if todo.repeat_from_completion:
                task["repeat_from"] = "completion"
        if todo.remind:
            task["remind"] = todo.remind
            facts.append(f"alarm {todo.remind} min before")
        if todo.minutes:
            task["minutes"] = todo.minutes
            facts.append(f"takes {todo.minutes} min")
        if todo.parent_id:
            task["parent"] = todo.parent_id
            facts.append(f"subtask of {todo.parent_id}")
        if progress:
            task["subtasks_done"], task["subtasks_total"] = progress
            facts.append(f"{progress[0]}/{progress[1]} subtasks done")
        if todo.assignee_id and (name := self.workspace.member_names(todo.list_id).get(todo.assignee_id)):
            task["assignee"] = name
            facts.append(f"assigned to {name}")
        if todo.completed_at:
            task["completed_on"] = todo.completed_at.astimezone(self.zone).date().isoformat()
            facts.append(f"completed {task['completed_on']}")
        if todo.trashed_at:
            task["trashed"] = True
            facts.append("in trash")
        if todo.notes:
            facts.append(self._show_notes(task, todo.notes))
        return task, f"{todo.id} {todo.title} ({', '.join(facts)})"

    def _show_notes(self, task: Task, notes: str) -> str:
        task["notes"] = shown = notes if self._whole_notes else notes[: limits.SHOWN_NOTES_CHARACTERS]
        if shown == notes:
            return f"notes: {quoted(shown, len(shown))}"
        task["more_notes"] = True
        return f"notes, cut: {quoted(shown, len(shown))}"
