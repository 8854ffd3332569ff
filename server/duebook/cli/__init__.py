"""The `duebook` command. Each command is one file, and imports what is heavy only when it runs."""

import gc
import sys
from contextlib import suppress
from importlib import import_module
from typing import Annotated

import typer

from duebook import __version__
from duebook.cli.fast_path import plain_arguments
from duebook.cli.terminal import printable
from duebook.domain.errors import DuebookError

_LOCAL_COMMANDS = ("dev", "sample", "token", "stdio", "import_", "export", "backup", "restore")
_TODO_COMMANDS = ("add", "list_", "claim", "done", "call", "prime", "wait")
# Scripts run these over and over.
_FAST_COMMANDS = {"add": "add", "list": "list_", "claim": "claim", "done": "done", "prime": "prime"}
_PRODUCTION_COMMANDS = ("serve", "migrate", "doctor", "vapid_key", "package")

# Importing and serving make many objects and little garbage: collecting took a sixth of a start.
gc.set_threshold(20_000)

# Rich help would take longer to import than all the rest, and rich tracebacks can show passwords and todos.
app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)

for name in (*_LOCAL_COMMANDS, *_TODO_COMMANDS, *_PRODUCTION_COMMANDS):
    command = import_module(f"{__name__}.{name}").command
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


def _run_fast(name: str = "", *words: str) -> None:
    """Returns only if typer must run it."""
    if name not in _FAST_COMMANDS:
        return
    command = import_module(f"{__name__}.{_FAST_COMMANDS[name]}").command
    if (arguments := plain_arguments(command, words)) is not None:
        with suppress(typer.BadParameter):  # raised before anything is done, and typer words it
            command(**arguments)
            sys.exit()


def main() -> None:
    try:
        _run_fast(*sys.argv[1:])
        app(prog_name="duebook")
    except typer.Exit as ending:
        sys.exit(int(ending.exit_code))
    except (KeyboardInterrupt, BrokenPipeError):
        sys.exit(1)
    except DuebookError as error:
        sys.exit(printable(f"duebook: {error}"))
