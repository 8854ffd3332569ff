"""All the commands, as one typer app."""

from importlib import import_module
from typing import Annotated

import typer

from duebook import __version__

_LOCAL_COMMANDS = ("dev", "sample", "token", "stdio", "import_", "export", "backup", "restore")
_TODO_COMMANDS = ("add", "list_", "claim", "done", "call", "prime", "wait")
_PRODUCTION_COMMANDS = ("serve", "migrate", "doctor", "vapid_key", "package")

# Rich help would take longer to import than all the rest, and rich tracebacks can show passwords and todos.
app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)

for name in (*_LOCAL_COMMANDS, *_TODO_COMMANDS, *_PRODUCTION_COMMANDS):
    command = import_module(f"{__package__}.{name}").command
    app.command(name.removesuffix("_").replace("_", "-"), short_help=command.__doc__.partition("\n")[0])(command)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"duebook {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version and exit.")
    ] = False,
) -> None:
    """The todo list that lives inside ChatGPT, Claude and Cursor. Start with `duebook dev`."""
