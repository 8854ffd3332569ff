"""Output schemas. They carry types only; docs/tools.md explains the fields."""

from duebook.mcp_server.arguments import Schema

STRING: Schema = {"type": "string"}
INTEGER: Schema = {"type": "integer"}
BOOLEAN: Schema = {"type": "boolean"}


def array(items: Schema) -> Schema:
    return {"type": "array", "items": items}


def record(required: dict[str, Schema], **optional: Schema) -> Schema:
    return {"type": "object", "properties": required | optional, **({"required": list(required)} if required else {})}


def task(**extra: Schema) -> Schema:
    return record(
        {"id": STRING, "title": STRING, "completed": BOOLEAN, "list": STRING},
        **dict.fromkeys(("due", "deadline", "start", "priority", "notes", "repeat", "repeat_from"), STRING),
        **dict.fromkeys(("parent", "assignee", "completed_on"), STRING),
        tags=array(STRING),
        remind=INTEGER,
        minutes=INTEGER,
        more_notes=BOOLEAN,
        trashed=BOOLEAN,
        **extra,
    )


READ_TASKS = array(task(subtasks_done=INTEGER, subtasks_total=INTEGER))


def read_output(required: dict[str, Schema] | None = None, **optional: Schema) -> Schema:
    always = {"tasks": READ_TASKS, "total": INTEGER, "today": STRING, "timezone": STRING}
    return record(always | (required or {}), next_cursor=STRING, note=STRING, **optional)


def write_output(each_task: Schema | None = None, **optional: Schema) -> Schema:
    return record({"tasks": array(each_task or task()), "total": INTEGER}, change=STRING, note=STRING, **optional)


ADD_OUTPUT = write_output(task(already_added=BOOLEAN))
