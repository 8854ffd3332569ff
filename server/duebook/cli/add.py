"""`duebook add`"""

from typing import Annotated

import typer

from duebook.cli.options import JsonOption, ListOption, SectionOption, TagsOption
from duebook.cli.tool_client import run_tool


def command(
    title: Annotated[list[str], typer.Argument(metavar="TITLE...")],
    in_list: ListOption = None,
    section: SectionOption = None,
    due: Annotated[str | None, typer.Option(metavar="WHEN", help="Like tomorrow, +3d or 2031-03-14T09:00.")] = None,
    priority: Annotated[str | None, typer.Option(metavar="LEVEL", help="high, medium or low.")] = None,
    tags: TagsOption = None,
    notes: Annotated[str | None, typer.Option(metavar="TEXT")] = None,
    parent: Annotated[str | None, typer.Option(metavar="TODO", help="Makes it a subtask.")] = None,
    after: Annotated[str | None, typer.Option(metavar="TODO", help="Its place in the list's order.")] = None,
    blocked_by: Annotated[list[str] | None, typer.Option(metavar="TODO", help="What it waits for.")] = None,
    as_json: JsonOption = False,
) -> None:
    """Add a todo."""
    fields = {"title": " ".join(title), "due": due, "priority": priority, "tags": tags, "notes": notes}
    place = {"list": in_list, "section": section, "parent": parent, "after": after, "blocked_by": blocked_by}
    run_tool("add_todo", fields | place, as_json)
