"""Errors and warnings as a code with parameters. The catalogues in `wording/` put them in words for each reader."""

import tomllib
from collections import Counter
from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from string import Formatter
from typing import Any, Literal

from duebook.domain.text import count_of, quoted
from duebook.domain.todo import Todo, TodoList

Reader = Literal["model", "en", "zh"]

_MOST_ALIKE = 5


@cache
def catalogue(reader: Reader) -> dict[str, dict[str, str]]:
    """Templates by code, in groups."""
    return tomllib.loads(files("duebook").joinpath(f"wording/{reader}.toml").read_text(encoding="utf-8"))


@cache
def templates(reader: Reader) -> dict[str, str]:
    """A model reads the English, unless it has a template of its own, in which `{en}` stands for the English."""
    own = {code: text for group in catalogue(reader).values() for code, text in group.items()}
    english = templates("en") if reader == "model" else {}
    return english | {code: text.replace("{en}", english.get(code, "")) for code, text in own.items()}


class Message:
    __slots__ = ("code", "params")

    def __init__(self, code: str, /, **params: Any) -> None:
        self.code, self.params = code, params

    def words(self, reader: Reader) -> str:
        return _Wording(reader).format(templates(reader)[self.code], **self.params)

    def in_each_language(self) -> dict[str, str]:
        return {"en": self.words("en"), "zh": self.words("zh")}


def shortened(warnings: Iterable[Message]) -> list[Message]:
    """The first few of each code, and a count of the rest."""
    seen: Counter[str] = Counter()
    kept = []
    for warning in warnings:
        seen[warning.code] += 1
        if seen[warning.code] <= _MOST_ALIKE:
            kept.append(warning)
    more = seen.total() - len(kept)
    return [*kept, Message("more_like_this", count=more)] if more else kept


def in_english(warnings: Iterable[Message]) -> list[str]:
    """For pages and commands. It leaves out advice on calling a tool."""
    return [each.words("en") for each in shortened(each for each in warnings if each.code in templates("en"))]


class _Wording(Formatter):
    """Text is quoted, as it may be a user's, unless its format is `raw`. `#todo` counts. `3|; ` lists three."""

    def __init__(self, reader: Reader) -> None:
        self._reader = reader

    def format_field(self, value: Any, format_spec: str) -> str:
        match value:
            case Message():
                return value.words(self._reader)
            case Todo():
                return quoted(value.title, 60) + (f" ({value.id})" if self._reader == "model" else "")
            case TodoList():
                return quoted(value.name)
            case str():
                return value if format_spec == "raw" else quoted(value)
            case tuple() | list():
                most, _, separator = format_spec.partition("|")
                shown = [self.format_field(each, "") for each in value[: int(most or 10)]]
                more = Message("and_more", count=len(value) - len(shown))
                return (separator or ", ").join(shown) + (more.words(self._reader) if len(value) > len(shown) else "")
            case int() if format_spec.startswith("#"):
                return count_of(value, format_spec[1:])
        return format(value, format_spec)
