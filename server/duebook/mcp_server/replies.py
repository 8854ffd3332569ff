"""Whole replies. The text is complete without the data, and the data without the text."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from duebook.domain.requests import Filter
from duebook.domain.text import count_of
from duebook.domain.workspace import Workspace
from duebook.mcp_server.budget import ROOM, how_many_fit
from duebook.mcp_server.context import ToolContext
from duebook.mcp_server.cursors import cursor_for
from duebook.mcp_server.definition import Reply
from duebook.mcp_server.presenting import Presenter, Task, day_in_words
from duebook.services.find import Page
from duebook.services.write import Outcome

_ASK_FOR_ZONE = "The user's time zone is not set, so this is UTC: ask for it, then call update_settings."
_MOST_REMARKS = 8


def reply(lines: Iterable[str], data: dict[str, Any]) -> Reply:
    return {"content": [{"type": "text", "text": "\n".join(lines)}], "structuredContent": data}


def error_reply(message: str) -> Reply:
    return {"content": [{"type": "text", "text": message}], "isError": True}


@dataclass(slots=True)
class Listing:
    """A page's todos, as data and as text."""

    page: Page
    tasks: list[Task]
    lines: list[str]

    @classmethod
    def of(cls, page: Page, presenter: Presenter) -> "Listing":
        tasks, lines = [], []
        for todo in page.todos:
            task, line = presenter.show(todo, page.progress.get(todo.id))
            tasks.append(task)
            lines.append(line)
        return cls(page, tasks, lines)

    def within(self, room: int = ROOM, at_least: int = 1) -> "Listing":
        fitting = how_many_fit(self.lines, room, at_least)
        return Listing(self.page, self.tasks[:fitting], self.lines[:fitting])

    def next_cursor(self, listed: Filter) -> str | None:
        shown = len(self.tasks)
        if shown and (self.page.has_more or shown < len(self.page.todos)):
            return cursor_for(listed, self.page.bookmark(self.page.todos[shown - 1]))
        return None


def today_in_words(presenter: Presenter) -> str:
    local = presenter.workspace.now.astimezone(presenter.zone)
    return f"Today is {day_in_words(presenter.today)}, {local.hour:02}:{local.minute:02} {presenter.zone.key}."


def read_parts(
    presenter: Presenter, listing: Listing, listed: Filter, remarks: Iterable[str] = ()
) -> tuple[list[str], dict[str, Any]]:
    total, shown = listing.page.total, len(listing.tasks)
    data = {
        "tasks": listing.tasks,
        "total": total,
        "today": presenter.today.isoformat(),
        "timezone": presenter.zone.key,
    }
    count = count_of(total, "todo") if shown == total else f"{shown:,} of {count_of(total, 'todo')}"
    lines = [f"{today_in_words(presenter)} {count}{':' if shown else '.'}", *listing.lines]
    if cursor := listing.next_cursor(listed):
        data["next_cursor"] = cursor
        lines.append(f"More with cursor: {cursor}")
    _add_remarks(lines, data, remarks if presenter.workspace.profile.timezone else [*remarks, _ASK_FOR_ZONE])
    return lines, data


def list_reply(workspace: Workspace, page: Page, listed: Filter) -> Reply:
    presenter = Presenter(workspace, whole_notes=bool(listed.ids))
    remarks = []
    if listed.ids and listed == Filter(ids=listed.ids) and len(page.todos) == page.total < len(set(listed.ids)):
        missing = sorted(set(listed.ids) - {todo.id for todo in page.todos})
        remarks.append(f"Not found: {', '.join(todo_id[:10] for todo_id in missing[:20])}.")
    return reply(*read_parts(presenter, Listing.of(page, presenter).within(), listed, remarks))


def write_parts(
    context: ToolContext, outcome: Outcome, verb: str, room: int = ROOM
) -> tuple[list[str], dict[str, Any]]:
    """`verb` is a past participle: "added"."""
    presenter = Presenter(outcome.workspace)
    tasks, lines = [], []
    for todo in outcome.todos:
        task, line = presenter.show(todo)
        if todo.id in outcome.already_added:
            task["already_added"] = True
            line += " was already added"
        tasks.append(task)
        lines.append(line)
    fitting = how_many_fit(lines, room)
    data: dict[str, Any] = {"tasks": tasks[:fitting], "total": outcome.total}
    lines = [_write_heading(outcome, verb, fitting), *lines[:fitting]]
    if outcome.change:
        data["change"] = outcome.change
    _add_remarks(lines, data, [*outcome.remarks, *_advice(context, outcome)])
    return lines, data


def write_reply(context: ToolContext, outcome: Outcome, verb: str) -> Reply:
    return reply(*write_parts(context, outcome, verb))


def _write_heading(outcome: Outcome, verb: str, shown: int) -> str:
    part = f" The first {shown}:" if outcome.total > shown > 0 and shown >= 20 else ""
    if outcome.preview:
        return f"Preview only, nothing was changed. {count_of(outcome.total, 'todo')} would be {verb}.{part}"
    if not outcome.change:
        return "Nothing changed: it was already so." if shown else "Nothing changed."
    done = f"{count_of(outcome.total, 'todo')} {verb}" if outcome.total else "Done"
    return f"{done} (change {outcome.change}).{part}"


def _advice(context: ToolContext, outcome: Outcome) -> Iterable[str]:
    profile = outcome.workspace.profile
    if outcome.sets_alarm and not profile.has_feed:
        yield f"Nothing will ring until the user subscribes to their calendar link, from {context.public_url}/account."
    if outcome.sets_alarm and any(todo.remind and not (todo.due_on or todo.due_at) for todo in outcome.todos):
        yield "An alarm rings only for a todo with a due."
    if not profile.timezone and any(
        todo.due_on or todo.due_at or todo.deadline or todo.start for todo in outcome.todos
    ):
        yield _ASK_FOR_ZONE


def _add_remarks(lines: list[str], data: dict[str, Any], remarks: Iterable[str]) -> None:
    if remarks := list(remarks):
        if len(remarks) > _MOST_REMARKS:
            remarks[_MOST_REMARKS - 3 : -2] = [f"({len(remarks) - _MOST_REMARKS + 1:,} more like this.)"]
        data["note"] = " ".join(remarks)
        lines.append(data["note"])
