"""The `duebook` command. Each command is one file, and imports what is heavy only when it runs."""

import gc
import sys
from contextlib import suppress
from importlib import import_module

import typer

from duebook.cli.fast_path import plain_arguments
from duebook.cli.terminal import printable
from duebook.domain.errors import DuebookError

# Scripts run these over and over.
_FAST_COMMANDS = {"add": "add", "list": "list_", "claim": "claim", "done": "done", "prime": "prime"}

# Importing and serving make many objects and little garbage: collecting took a sixth of a start.
gc.set_threshold(20_000)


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
        from duebook.cli.commands import app

        app(prog_name="duebook")
    except typer.Exit as ending:
        sys.exit(int(ending.exit_code))
    except (KeyboardInterrupt, BrokenPipeError):
        sys.exit(1)
    except DuebookError as error:
        sys.exit(printable(f"duebook: {error}"))
