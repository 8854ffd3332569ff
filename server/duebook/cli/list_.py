"""`duebook list`"""

from typing import Annotated

import typer

from duebook.cli.options import JsonOption, ListOption, SectionOption, TagsOption
from duebook.cli.tool_client import run_tool


def command(
    query: Annotated[list[str] | None, typer.Argument(metavar="[WORDS]...", help="Search for these.")] = None,
    in_list: ListOption = None,
    section: SectionOption = None,
    tags: TagsOption = None,
    ready: Annotated[bool, typer.Option("--ready", help="Only what can be done now.")] = False,
    claimed: Annotated[bool, typer.Option("--claimed", help="Only what an agent holds.")] = False,
    status: Annotated[str | None, typer.Option(help="open, completed, all or trashed.")] = None,
    sort: Annotated[str | None, typer.Option(help="plan gives the list's own order. Default: by due.")] = None,
    limit: Annotated[int | None, typer.Option(help="Default: 50.")] = None,
    cursor: Annotated[str | None, typer.Option(help="From the page before.")] = None,
    as_json: JsonOption = False,
) -> None:
    """List or search todos."""
    place = {"list": in_list, "section": section}
    flags = {"ready": ready or None, "claimed": claimed or None}  # a reply remarks on a flag that is false
    conditions = {"query": " ".join(query or ()), "tags": tags, "status": status, **flags}
    run_tool("list_todos", {**place, **conditions, "sort": sort, "limit": limit, "cursor": cursor}, as_json)
