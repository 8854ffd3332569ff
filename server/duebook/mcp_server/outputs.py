"""Output schemas. They carry types only; docs/using/reference/fields.md explains the fields."""

from duebook.domain.fields import FIELDS
from duebook.mcp_server.arguments import Schema
from duebook.mcp_server.shared_arguments import KINDS

STRING: Schema = {"type": "string"}
INTEGER: Schema = {"type": "integer"}
BOOLEAN: Schema = {"type": "boolean"}


def array(items: Schema) -> Schema:
    return {"type": "array", "items": items}


def record(required: dict[str, Schema], **optional: Schema) -> Schema:
    return {"type": "object", "properties": required | optional, **({"required": list(required)} if required else {})}


_ALWAYS = {"id": STRING, "title": STRING, "completed": BOOLEAN, "list": STRING}
_AS_GIVEN = {
    field.name: {key: value for key, value in KINDS[field.takes].schema().items() if key != "enum"}
    for field in FIELDS
    if field.takes and field.name not in ("after", *_ALWAYS)
}
# Every tool's todos are like this. Only list_todos spells it out, or it would be half of `tools/list`.
WHOLE_TASK = record(
    _ALWAYS,
    **_AS_GIVEN,
    **dict.fromkeys(("completed_on", "completed_by", "added_on", "claimed_by", "snoozed_until"), STRING),
    **dict.fromkeys(("more_notes", "more_comments", "cancelled", "trashed", "already_added"), BOOLEAN),
    **dict.fromkeys(("spent", "streak", "missed", "subtasks_done", "subtasks_total"), INTEGER),
    comments=array(record(dict.fromkeys(("by", "when", "text"), STRING))),
)
TASKS = array(record(_ALWAYS))


def read_output(required: dict[str, Schema] | None = None, **optional: Schema) -> Schema:
    always = {"tasks": TASKS, "total": INTEGER, "today": STRING, "timezone": STRING}
    return record(always | (required or {}), next_cursor=STRING, note=STRING, **optional)


def write_output(**optional: Schema) -> Schema:
    return record({"tasks": TASKS, "total": INTEGER}, change=STRING, note=STRING, **optional)


CLOSING_OUTPUT = write_output(unblocked=array(STRING), left=array(record({"list": STRING, "open": INTEGER})))
