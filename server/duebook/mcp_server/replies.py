"""Whole replies. The text is complete without the data, and the data without the text."""

from collections.abc import Iterable
from typing import Any

from duebook.db.pages import Page
from duebook.domain.errors import DuebookError
from duebook.domain.requests import Filter
from duebook.domain.text import count_of, quoted
from duebook.domain.workspace import Workspace
from duebook.mcp_server.advice import ASK_FOR_ZONE, advice
from duebook.mcp_server.app_data import app_context, app_task
from duebook.mcp_server.budget import ROOM, how_many_fit
from duebook.mcp_server.context import ToolContext
from duebook.mcp_server.definition import Reply
from duebook.mcp_server.listing import Listing
from duebook.mcp_server.todo_lines import Presenter, day_in_words
from duebook.services.write import Outcome

Json = dict[str, Any]

_MOST_REMARKS = 8
_UNBLOCKED_NAMED = 10


def reply(lines: Iterable[str], data: Json, for_app: Json | None = None) -> Reply:
    result: Reply = {"content": [{"type": "text", "text": "\n".join(lines)}], "structuredContent": data}
    if for_app:
        result["_meta"] = {"duebook": for_app}
    return result


def error_reply(error: DuebookError, more: str = "") -> Reply:
    return {
        "content": [{"type": "text", "text": f"{error} {more}".strip()}],
        "isError": True,
        "_meta": {"duebook": {"error": {"code": error.kind, **error.details}}},
    }


def today_in_words(presenter: Presenter) -> str:
    local = presenter.workspace.now.astimezone(presenter.zone)
    return f"Today is {day_in_words(presenter.today)}, {local.hour:02}:{local.minute:02} {presenter.zone.key}."


def read_parts(
    presenter: Presenter, listing: Listing, listed: Filter, remarks: Iterable[str] = ()
) -> tuple[list[str], Json]:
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
    add_remarks(lines, data, remarks if presenter.workspace.zone_name else [*remarks, ASK_FOR_ZONE])
    return lines, data


def page_reply(
    context: ToolContext,
    workspace: Workspace,
    page: Page,
    listed: Filter,
    remarks: Iterable[str],
    *,
    with_card: bool = False,
) -> Reply:
    with_age = bool(listed.ids or listed.untouched_days or page.sort == "newest")
    presenter = Presenter.of_pages(workspace, [page], in_full=bool(listed.ids), with_age=with_age)
    listing = Listing.of(page, presenter)
    listing = listing if context.is_app else listing.within()
    lines, data = read_parts(presenter, listing, listed, remarks)
    if not (context.is_app or with_card):
        return reply(lines, data)
    tasks = [app_task(presenter, todo, task) for todo, task in zip(page.todos, listing.tasks, strict=False)]
    if context.is_app:
        lines, data["tasks"] = lines[:1], []
    return reply(lines, data, {"tasks": tasks, **app_context(workspace)})


def write_parts(
    context: ToolContext, outcome: Outcome, verb: str, room: int = ROOM, *, in_full: bool = False
) -> tuple[list[str], Json, Json | None]:
    """The arguments of `reply`. `verb` is a past participle: "added"."""
    presenter = Presenter.of_draft(outcome.draft, in_full=in_full)
    tasks, lines = [], []
    for todo in outcome.todos:
        task, line = presenter.show(todo)
        if todo.id in outcome.already_added:
            task["already_added"] = True
            line += " was already added"
        elif outcome.change and todo == outcome.draft.stored_todos.get(todo.id):
            line += " was already so"
        tasks.append(task)
        lines.append(line)
    fitting = 0 if context.is_app else how_many_fit(lines, room)
    data: Json = {"tasks": tasks[:fitting], "total": outcome.total}
    lines = [_write_heading(outcome, verb, fitting), *lines[:fitting]]
    if outcome.change:
        data["change"] = outcome.change
    if outcome.unblocked is not None:
        data["unblocked"] = list(outcome.unblocked)
        lines += [_now_ready(outcome.unblocked)] if outcome.unblocked else []
    add_remarks(lines, data, [*outcome.remarks, *advice(context, outcome)])
    if not context.is_app:
        return lines, data, None
    app_tasks = [app_task(presenter, todo, task) for todo, task in zip(outcome.todos, tasks, strict=True)]
    return (
        lines,
        data,
        {"tasks": app_tasks, **app_context(outcome.workspace), **({"replayed": True} if outcome.replayed else {})},
    )


def write_reply(context: ToolContext, outcome: Outcome, verb: str) -> Reply:
    return reply(*write_parts(context, outcome, verb))


def _now_ready(titles: dict[str, str]) -> str:
    ids = list(titles)
    first = (f"{quoted(titles[todo_id], 60)} ({todo_id})" for todo_id in ids[:_UNBLOCKED_NAMED])
    return f"Now ready: {', '.join([*first, *ids[_UNBLOCKED_NAMED:]])}."


def _write_heading(outcome: Outcome, verb: str, shown: int) -> str:
    part = f" The first {shown}:" if outcome.total > shown > 0 and shown >= 20 else ""
    if outcome.preview:
        return f"Preview only, nothing was changed. {count_of(outcome.total, 'todo')} would be {verb}.{part}"
    if not (outcome.change or outcome.total):
        return "Nothing changed: it was already so." if shown else "Nothing changed."
    done = f"{count_of(outcome.total, 'todo')} {verb}" if outcome.total else "Done"
    return f"{done}{f' (change {outcome.change})' if outcome.change else ''}.{part}"


def add_remarks(lines: list[str], data: Json, remarks: Iterable[str]) -> None:
    if remarks := list(remarks):
        if len(remarks) > _MOST_REMARKS:
            remarks[_MOST_REMARKS - 3 : -2] = [f"({len(remarks) - _MOST_REMARKS + 1:,} more like this.)"]
        data["note"] = " ".join(remarks)
        lines.append(data["note"])
