"""Kinds of argument. Each gives its own JSON Schema, and reads a value the way models really send it.

Reading gives None for "not given": null, "", [], {} and, where it has no other meaning, 0.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any

from msgspec import json

from duebook.domain.errors import Refused
from duebook.domain.text import one_line, quoted, storable

Schema = dict[str, Any]

_WORD_START = re.compile(r"(?<=[a-z])(?=[A-Z])|[-_ ]")


def _fault(path: str, problem: str) -> Refused:
    return Refused(f"`{path}` {problem}")


def _unwrapped(value: object) -> object:
    """Arrays, objects, numbers and booleans may arrive as JSON text."""
    if isinstance(value, str):
        with suppress(ValueError, RecursionError):
            return json.decode(value)
    return value


def _is_blank(value: object) -> bool:
    return value is None or value in ("", [], {})


class Kind(ABC):
    @abstractmethod
    def schema(self) -> Schema: ...

    @abstractmethod
    def read(self, value: object, path: str) -> Any: ...


@dataclass(frozen=True)
class Text(Kind):
    most: int
    single_line: bool = True
    keeps_blank: bool = False

    def schema(self) -> Schema:
        return {"type": "string"}

    def read(self, value: object, path: str) -> str | None:
        if not isinstance(value, str):
            raise _fault(path, "must be a string.")
        if storable(value) != value:
            raise _fault(path, "holds a character that is not text (NUL, or half a surrogate pair). Leave that out.")
        text = one_line(value) if self.single_line else value
        if len(text) > self.most:
            raise _fault(path, f"has {len(text):,} characters; the limit is {self.most:,}.")
        if self.keeps_blank:
            return text
        if self.single_line and not text:
            raise _fault(path, "is only white space. Send some text.")
        return text if text.strip() else None


@dataclass(frozen=True)
class Parsed(Kind):
    """A string that a domain function reads, or refuses."""

    parse: Callable[[str], Any]
    most: int = 500

    def schema(self) -> Schema:
        return {"type": "string"}

    def read(self, value: object, path: str) -> Any:
        if isinstance(value, str) and len(value) > self.most:
            raise _fault(path, f"has {len(value):,} characters; the limit is {self.most:,}.")
        try:
            # A number is shown in a form that no parser accepts, so the refusal lists the forms that it does.
            return self.parse(value if isinstance(value, str) else f"<{str(value)[:30]}>")
        except Refused as refusal:
            raise type(refusal)(f"`{path}`: {refusal}") from None


@dataclass(frozen=True)
class Choice(Kind):
    options: Sequence[str]

    def schema(self) -> Schema:
        return {"type": "string", "enum": list(self.options)}

    def read(self, value: object, path: str) -> str:
        if isinstance(value, str) and (option := value.strip().lower()) in self.options:
            return option
        raise _fault(path, f"must be one of: {', '.join(self.options)}.")


@dataclass(frozen=True)
class Whole(Kind):
    most: int
    least: int = 1

    def schema(self) -> Schema:
        return {"type": "integer"}

    def read(self, value: object, path: str) -> int | None:
        number = _unwrapped(value)
        if number is None:
            return None
        if isinstance(number, int | float) and not isinstance(number, bool):
            if number == 0:
                return None
            if self.least <= number <= self.most and number == int(number):
                return int(number)
        raise _fault(path, f"must be a whole number from {self.least:,} to {self.most:,}.")


@dataclass(frozen=True)
class Flag(Kind):
    false_matters: bool = False

    def schema(self) -> Schema:
        return {"type": "boolean"}

    def read(self, value: object, path: str) -> bool | None:
        flag = _unwrapped(value.lower() if isinstance(value, str) else value)
        if flag is not None and not isinstance(flag, bool):
            raise _fault(path, "must be true or false.")
        return flag if flag or self.false_matters else None


@dataclass(frozen=True)
class Many(Kind):
    item: Kind
    most: int

    def schema(self) -> Schema:
        return {"type": "array", "items": self.item.schema()}

    def read(self, value: object, path: str) -> tuple[Any, ...] | None:
        items = _unwrapped(value)
        if _is_blank(items):
            return None
        if not isinstance(items, list):
            raise _fault(path, "must be an array, even for one item.")
        if len(items) > self.most:
            raise _fault(path, f"has {len(items):,} items; the limit is {self.most:,}.")
        values = (self.item.read(item, f"{path}[{i}]") for i, item in enumerate(items) if item not in (None, ""))
        return tuple(value for value in values if value is not None) or None


@dataclass(frozen=True)
class Condition(Kind):
    """A part of a filter, where `false` also means "not given"."""

    kind: Kind

    def schema(self) -> Schema:
        return self.kind.schema()

    def read(self, value: object, path: str) -> Any:
        return None if value is False else self.kind.read(value, path)


@dataclass(frozen=True)
class Field:
    kind: Kind
    description: str
    required: bool = False


class Record(Kind):
    """An object with named fields. `build` is given those that were sent."""

    def __init__(
        self, fields: Mapping[str, Field], build: Callable[..., Any] = dict, *, optional: bool = False
    ) -> None:
        self.fields = fields
        self._build = build
        self._optional = optional  # with no field given, it is itself not given
        self._required = [name for name, field in fields.items() if field.required]

    def schema(self) -> Schema:
        properties = {
            name: {**field.kind.schema(), "description": field.description} for name, field in self.fields.items()
        }
        required = {"required": self._required} if self._required else {}
        return {"type": "object", "properties": properties, **required}

    def read(self, value: object, path: str) -> Any:
        sent = _unwrapped(value)
        if sent is None and self._optional:
            return None
        if not isinstance(sent, dict):
            raise _fault(path or "arguments", f"must be an object with these fields: {', '.join(self.fields)}.")
        prefix = path and f"{path}."
        given = {}
        for name, item in sent.items():
            if not (field := self.fields.get(name)):
                raise self._unknown(name, path)
            if not _is_blank(item) and (read := field.kind.read(item, prefix + name)) is not None:
                given[name] = read
        for name in self._required:
            if name not in given:
                raise _fault(prefix + name, "is required.")
        return None if self._optional and not given else self._build(**given)

    def _unknown(self, name: str, path: str) -> Refused:
        words = _WORD_START.sub("_", name[:60]).lower()
        likely = [field for field in self.fields if field in words.split("_") or field.endswith(f"_{words}")]
        likely = likely or get_close_matches(words, self.fields, n=1)
        guess = f"; did you mean {' or '.join(f'`{field}`' for field in likely)}?" if likely else "."
        place = f" in `{path}`" if path else ""
        return Refused(f"Unknown argument {quoted(storable(name), 60)}{place}{guess} Valid: {', '.join(self.fields)}.")
