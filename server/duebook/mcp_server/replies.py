"""Whole replies. The text is complete without the data, and the data without the text."""

from collections.abc import Iterable, Sequence
from typing import Any

from duebook.db.pages import Page
from duebook.domain.edits.draft import Draft
from duebook.domain.errors import DuebookError
from duebook.domain.messages import Message, catalogue, shortened, templates
from duebook.domain.requests import Filter
from duebook.domain.text import count_of, quoted
from duebook.domain.todo import Todo
from duebook.domain.workspace import Workspace
from duebook.mcp_server.app_data import app_context, app_task
from duebook.mcp_server.budget import ROOM, how_many_fit, tokens_in
from duebook.mcp_server.context import ToolContext
from duebook.mcp_server.cursors import CommentsCursor
from duebook.mcp_server.definition import Reply
from duebook.mcp_server.listing import Listing
from duebook.mcp_server.todo_lines import Presenter, day_in_words
from duebook.services.write import Outcome

Json = dict[str, Any]

REPEATS_ROOM = ROOM // 2

_UNBLOCKED_NAMED = 10
_LISTS_COUNTED = 10


def reply(lines: Iterable[str], data: Json, for_app: Json | None = None) -> Reply:
    result: Reply = {"content": [{"type": "text", "text": "\n".join(lines)}], "structuredContent": data}
    if for_app:
        result["_meta"] = {"duebook": for_app}
    return result


def error_reply(error: DuebookError, more: str = "") -> Reply:
    for_person = error.message if error.code in templates("zh") else Message("refused")
    for_app: Json = {"code": error.code, "text": for_person.in_each_language()}
    if fields := error.message.params.get("fields"):
        for_app["fields"] = fields
    return {
        "content": [{"type": "text", "text": f"{error.for_model} {more}".strip()}],
        "isError": True,
        "_meta": {"duebook": {"error": for_app}},
    }


def today_in_words(presenter: Presenter) -> str:
    local = presenter.workspace.now.astimezone(presenter.zone)
    return f"Today is {day_in_words(presenter.today)}, {local.hour:02}:{local.minute:02} {presenter.zone.key}."


def read_parts(
    presenter: Presenter, listing: Listing, cursor: str | None, warnings: Iterable[Message] = ()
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
    if cursor:
        data["next_cursor"] = cursor
        lines.append(f"More with cursor: {cursor}")
    add_note(lines, data, warnings if presenter.workspace.zone_name else [*warnings, Message("ask_for_zone")])
    return lines, data


def page_reply(
    context: ToolContext,
    workspace: Workspace,
    page: Page,
    listed: Filter,
    warnings: Sequence[Message],
    *,
    with_card: bool = False,
    repeats: Sequence[tuple[Json, str]] | None = None,
    resumed: CommentsCursor | None = None,
) -> Reply:
    with_age = bool(listed.ids or listed.untouched_days or page.sort == "newest")
    presenter = Presenter.of_pages(workspace, [page], in_full=bool(listed.ids), with_age=with_age)
    listing = Listing.of(page, presenter)
    home = next((each for each in workspace.lists.values() if each.notes), None)
    notes = [f"The list's notes: {quoted(home.notes, len(home.notes))}"] if home and home.notes else []
    room = ROOM - (REPEATS_ROOM if repeats else 0) - sum(map(tokens_in, notes))
    room -= tokens_in_note(warnings)
    listing = listing if context.is_app else listing.within(room)
    cursor = listing.next_cursor(listed)
    if listed.ids and not with_card:
        cursor = _comments_cursor(listing, resumed or CommentsCursor([], cursor)).packed()
    lines, data = read_parts(presenter, listing, cursor, warnings)
    if home:
        data["list_notes"], lines[1:1] = home.notes, notes
    if repeats is not None:
        data["repeats"] = [each for each, _ in repeats]
        lines += ["Repeats with later dates in that range:", *(line for _, line in repeats)] if repeats else []
    if not (context.is_app or with_card):
        return reply(lines, data)
    tasks = [app_task(presenter, todo, task) for todo, task in zip(page.todos, listing.tasks, strict=False)]
    if context.is_app:
        lines, data["tasks"] = lines[:1], []
    return reply(lines, data, {"tasks": tasks, **app_context(workspace)})


def _comments_cursor(listing: Listing, before: CommentsCursor) -> CommentsCursor:
    counts = dict(before.unread[:1])
    unread = [
        (todo.id, min(counts.get(todo.id, todo.comment_count), todo.comment_count) - len(task.get("comments", ())))
        for todo, task in zip(listing.page.todos, listing.tasks, strict=False)
    ]
    return CommentsCursor([*(each for each in unread if each[1] > 0), *before.unread[1:]], before.onward)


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
        elif outcome.change and _is_untouched(outcome.draft, todo):
            line += " was already so"
        tasks.append(task)
        lines.append(line)
    tail: list[str] = []
    data: Json = {"total": outcome.total}
    if outcome.change:
        data["change"] = outcome.change
    if outcome.unblocked is not None:
        data["unblocked"] = list(outcome.unblocked)
        tail += [_now_ready(outcome.unblocked)] if outcome.unblocked else []
        if left := list(outcome.left.items())[:_LISTS_COUNTED]:
            data["left"] = [{"list": name, "open": count} for name, count in left]
            tail.append(f"Still open: {', '.join(f'{count:,} in {quoted(name)}' for name, count in left)}.")
    is_dated = any(
        todo.due_on or todo.due_at or todo.deadline or todo.start or todo.remind_at for todo in outcome.todos
    )
    lacks_zone = is_dated and not outcome.workspace.profile.timezone
    add_note(tail, data, [*outcome.warnings, Message("ask_for_zone")] if lacks_zone else outcome.warnings)
    fitting = 0 if context.is_app else how_many_fit(lines, room - sum(map(tokens_in, tail)))
    lines, data = [_write_heading(outcome, verb, fitting), *lines[:fitting], *tail], {"tasks": tasks[:fitting], **data}
    if not context.is_app:
        return lines, data, None
    app_tasks = [app_task(presenter, todo, task) for todo, task in zip(outcome.todos, tasks, strict=True)]
    for_app = {"tasks": app_tasks, "warnings": warnings_for_app(outcome.warnings), **app_context(outcome.workspace)}
    return lines, data, for_app | ({"replayed": True} if outcome.replayed else {})


def _is_untouched(draft: Draft, todo: Todo) -> bool:
    stored = draft.stored_todos
    return todo == stored.get(todo.id) and all(subtask.id in stored for subtask in draft.subtasks(todo))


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


def add_note(lines: list[str], data: Json, warnings: Iterable[Message]) -> None:
    if sentences := dict.fromkeys(warning.words("model") for warning in shortened(warnings)):
        data["note"] = " ".join(sentences)
        lines.append(data["note"])


def tokens_in_note(warnings: Iterable[Message]) -> int:
    return sum(tokens_in(warning.words("model")) for warning in warnings)


def warnings_for_app(warnings: Iterable[Message]) -> list[Json]:
    shown = (warning for warning in warnings if warning.code in catalogue("en")["warnings"])
    return [{"code": warning.code, "text": warning.in_each_language()} for warning in shortened(shown)]
