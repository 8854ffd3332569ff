"""Reads a plain command line without typer, which imports pydantic to convert values and so doubles a command's time.

The options are still typer's own, and it deals with help, mistakes and whatever else is unusual.
"""

import os
from collections.abc import Callable, Sequence
from typing import Any, get_type_hints

import typer


def plain_arguments(command: Callable[..., None], words: Sequence[str]) -> dict[str, Any] | None:
    """The keyword arguments of a command that takes only text, flags and whole numbers. None leaves it to typer."""
    alone = typer.Typer(add_completion=False)
    alone.command()(command)
    parameters, types = typer.main.get_command(alone).params, get_type_hints(command)
    options = {name: each for each in parameters for name in each.opts if name.startswith("--")}
    given: dict[str, Any] = {
        each.name: os.environ.get(str(each.envvar)) or each.default if each.envvar else each.default
        for each in parameters
        if each.name
    }
    positional, left = [], iter(words)
    for word in left:
        if not word.startswith("-"):
            positional.append(word)
        elif not (name := (option := options.get(word)) and option.name):
            return None
        elif types[name] is bool:
            given[name] = True
        elif (value := next(left, None)) is None or (types[name] == int | None and not value.isdecimal()):
            return None
        elif option and option.multiple:
            given[name] = [*(given[name] or ()), value]
        else:
            given[name] = int(value) if types[name] == int | None else value
    for each in (each for each in parameters if each not in options.values()):
        if positional and each.name:
            given[each.name], positional = (positional, []) if each.nargs == -1 else (positional[0], positional[1:])
        elif each.required:
            return None
    return None if positional else given
