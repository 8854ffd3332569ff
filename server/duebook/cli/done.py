"""`duebook done`"""

from typing import Annotated

import typer

from duebook.cli.options import CommentOption, JsonOption
from duebook.cli.tool_client import run_tool


def command(
    todo: Annotated[list[str], typer.Argument(metavar="TODO...", help="Its id, or words of its title.")],
    comment: CommentOption = None,
    as_json: JsonOption = False,
) -> None:
    """Complete one todo, and see what that unblocks."""
    run_tool("complete_todo", {"id": " ".join(todo), "comment": comment}, as_json)
