from datetime import datetime
from functools import partial
from typing import Annotated, Any, get_args

from msgspec import Meta, Struct

from duebook.domain import limits
from duebook.domain.edits.editing import CLEARABLE
from duebook.domain.requests import Edit, NewStatus, NewTodo, TimerAction
from duebook.mcp_server.app_data import refuse_if_changed
from duebook.mcp_server.arguments import Choice, Field, Flag, Many, Record, Typed, Whole
from duebook.mcp_server.context import ToolContext
from duebook.mcp_server.definition import Reply, Tool
from duebook.mcp_server.outputs import CLOSING_OUTPUT
from duebook.mcp_server.replies import write_reply
from duebook.mcp_server.shared_arguments import (
    COMMENT,
    FILTER,
    MOMENT,
    NOTES,
    ON,
    PREVIEW,
    SPENT,
    TAGS,
    TITLE,
    TODO,
    TODO_NAME,
    in_brief,
    new_todo,
    where_argument,
    with_plain_fields,
)
from duebook.services.update import update_todos

_CENTURY = 36_500
_SET = {name: field for name, field in in_brief(TODO).items() if name != "tags"}
_NEW = new_todo(partial(in_brief, only=("title", "list", "due")))


def _edit(subtasks: tuple[str, ...] = (), add_subtasks: tuple[NewTodo, ...] = (), **given: Any) -> Edit:
    return Edit(add_subtasks=(*add_subtasks, *(NewTodo(title=title) for title in subtasks)), **given)


_CHANGE = Record(
    {
        "id": Field(TODO_NAME, "Its id; or give find or where"),
        "find": Field(TITLE, "Words of one todo's title"),
        "where": where_argument(FILTER.keys() - {"claimed", "blocked", "max_minutes", "completed_by"}),
        **_SET,
        "list": Field(_SET["list"].kind, "Move to this list"),
        "due": Field(_SET["due"].kind, "Day or time. A day keeps the time. Moves one occurrence only"),
        "series": Field(Flag(), "With due, or clearing time: the whole repeat"),
        "notes": Field(NOTES, "Replaces the notes"),
        "remind_at": Field(_SET["remind_at"].kind, "Replaces its times to ring"),
        "skip_dates": Field(_SET["skip_dates"].kind, "Replaces the days and ranges left out"),
        "notify": Field(_SET["notify"].kind, "Replaces who else is reminded"),
        "blocked_by": Field(_SET["blocked_by"].kind, "Replaces the todos it waits for"),
        "add_tags": Field(TAGS, "Tags to add"),
        "remove_tags": Field(TAGS, "Tags to remove"),
        "subtasks": Field(Many(TITLE, limits.BATCH_ITEMS), "Titles to add"),
        "append_notes": Field(NOTES, "Adds a line"),
        "comment": COMMENT,
        "shift_days": Field(Whole(_CENTURY, -_CENTURY), "Move due and start by days, + or -"),
        "shift_deadline": Field(Whole(_CENTURY, -_CENTURY), "Move the deadline by days"),
        "status": Field(
            Choice(get_args(NewStatus)),
            "skipped: on to the repeat's next date. cancelled: won't do. restored: back from the trash",
        ),
        "on": ON,
        "spent": Field(SPENT.kind, f"{SPENT.description}. comment describes them"),
        "timer": Field(Choice(get_args(TimerAction)), "The user's one timer. stop logs it and needs no id"),
        "clear": Field(Many(Choice(CLEARABLE), 2 * len(CLEARABLE)), "Fields to erase; null never erases"),
        "leave_notify": Field(Flag(), "Take the user out of notify; a viewer can too"),
        "add_subtasks": Field(Many(new_todo(in_brief), limits.BATCH_ITEMS)),
        "snooze": Field(MOMENT),
        "through": Field(Typed(Annotated[datetime, Meta(tz=True)])),
        "was": Field(Typed(dict[str, Any])),
    },
    with_plain_fields(_edit),
)


class Arguments(Struct):
    changes: Annotated[tuple[Edit, ...], Field(Many(_CHANGE, limits.BATCH_ITEMS), "Up to 200; fields as in add_todo")]
    add: Annotated[
        tuple[NewTodo, ...],
        Field(Many(_NEW, limits.BATCH_ITEMS), "New todos, which changes can link to; any field of add_todo"),
    ] = ()
    preview: Annotated[bool, PREVIEW] = False


async def _run(context: ToolContext, arguments: Arguments) -> Reply:
    changes, add, preview = arguments.changes, arguments.add, arguments.preview
    outcome = await update_todos(context.repository, changes, add=add, preview=preview, precondition=refuse_if_changed)
    return write_reply(context, outcome, "changed or added" if add else "changed")


TOOL = Tool(
    name="update_todos",
    title="Change todos",
    description=(
        "Change any todos, all or nothing, with no look-up: "
        '{"changes":[{"where":{"overdue":true},"due":"tomorrow"},{"find":"milk","status":"completed"}]}. '
        "A where changes every match. Send only what changes."
    ),
    arguments=Record.of(Arguments),
    output=CLOSING_OUTPUT,
    effect="alters",
    running="Changing todos",
    finished="Changed todos",
    run=_run,
)
