from duebook.domain import limits
from duebook.domain.edits.editing import CLEARABLE
from duebook.domain.requests import Edit
from duebook.mcp_server.arguments import Choice, Field, Many, Record, Whole
from duebook.mcp_server.context import ToolContext
from duebook.mcp_server.definition import Arguments, Reply, Tool
from duebook.mcp_server.outputs import write_output
from duebook.mcp_server.replies import write_reply
from duebook.mcp_server.shared_arguments import ID, NOTES, PREVIEW, TAGS, TITLE, TODO, WHERE, in_brief
from duebook.services.update import update_todos

_CENTURY = 36_500
_SET = {name: field for name, field in in_brief(TODO).items() if name not in ("tags", "subtasks")}

_CHANGE = Record(
    {
        "id": Field(ID, "The todo to change; or give find or where"),
        "find": Field(TITLE, "Words of the title of one open todo; refused if several match"),
        "where": WHERE,
        **_SET,
        "list": Field(_SET["list"].kind, "Move to this list"),
        "due": Field(_SET["due"].kind, "Day or local time. A day keeps the time of day; the repeat stays"),
        "notes": Field(NOTES, "Replaces the notes"),
        "repeat": Field(
            _SET["repeat"].kind, "RRULE. Send it with due to move all future ones; due alone moves this one"
        ),
        "add_tags": Field(TAGS, "Tags to add"),
        "remove_tags": Field(TAGS, "Tags to remove"),
        "append_notes": Field(NOTES, "Adds a line to the notes"),
        "shift_days": Field(Whole(_CENTURY, -_CENTURY), "Move due and start by days, + or -"),
        "status": Field(
            Choice(("completed", "skipped", "open")),
            "skipped: on to the repeat's next date. open: reopen, or restore from trash",
        ),
        "clear": Field(Many(Choice(CLEARABLE), 2 * len(CLEARABLE)), "Fields to erase; null never erases"),
    },
    Edit,
)


async def _run(context: ToolContext, arguments: Arguments) -> Reply:
    outcome = await update_todos(context.repository, arguments["changes"], preview="preview" in arguments)
    return write_reply(context, outcome, "changed")


TOOL = Tool(
    name="update_todos",
    title="Change todos",
    description=(
        "Edit, reschedule, move, complete, skip, reopen or restore todos, all or nothing. "
        'No look-up needed: {"changes":[{"where":{"overdue":true},"due":"tomorrow"},'
        '{"find":"milk","status":"completed"}]}. '
        "A where changes every match. Send only what changes."
    ),
    arguments=Record(
        {
            "changes": Field(Many(_CHANGE, limits.BATCH_ITEMS), "Up to 200; fields as in add_todo", required=True),
            "preview": PREVIEW,
        }
    ),
    output=write_output(),
    effect="alters",
    running="Changing todos",
    finished="Changed todos",
    run=_run,
)
