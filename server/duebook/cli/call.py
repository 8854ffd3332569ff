"""`duebook call`"""

import json
import sys
from typing import Annotated

import typer

from duebook.cli.options import JsonOption
from duebook.cli.tool_client import run_tool


def command(
    tool: Annotated[str, typer.Argument(help="Like update_todos.")],
    sent: Annotated[str, typer.Argument(metavar="[JSON]", help="Its arguments, or - to read them from stdin.")] = "{}",
    as_json: JsonOption = False,
) -> None:
    """Call any tool, with exactly these arguments."""
    try:
        arguments = json.loads(sys.stdin.buffer.read() if sent == "-" else sent)
    except (ValueError, RecursionError) as error:
        raise typer.BadParameter(f"The arguments are not JSON: {error}") from None
    if not isinstance(arguments, dict):
        raise typer.BadParameter("The arguments must be a JSON object.")
    run_tool(tool, arguments, as_json)
