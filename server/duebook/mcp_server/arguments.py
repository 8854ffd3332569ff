"""Kinds of argument. Each gives its own JSON Schema, and reads a value the way models really send it.

Reading gives None for "not given": null, "", [], {} and, where it has no other meaning, 0.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from difflib import get_close_matches
from typing import Any, Generic, Literal, TypeVar, get_type_hints

from msgspec import Struct, ValidationError, convert, json, structs

from duebook.domain.errors import Refused
from duebook.domain.text import one_line, quoted, storable

Schema = dict[str, Any]
Built = TypeVar("Built")
ArgumentsT = TypeVar("ArgumentsT", bound=Struct)

_WORD_START = re.compile(r"(?<=[a-z])(?=[A-Z])|[-_ ]")


def _fault(path: str, problem: str) -> Refused:
    return Refused(f"`{path}` {problem}")


def _check_size(path: str, size: int, most: int, unit: Literal["characters", "items"]) -> None:
    if size > most:
        raise Refused(f"`{path}` has {size:,} {unit}; the limit is {most:,}.", f"too_many_{unit}", most=most)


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
        _check_size(path, len(text), self.most, "characters")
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
        _check_size(path, len(value) if isinstance(value, str) else 0, self.most, "characters")
        try:
            # A number is shown in a form that no parser accepts, so the refusal lists the forms that it does.
            return self.parse(value if isinstance(value, str) else f"<{str(value)[:30]}>")
        except Refused as refusal:
            refusal.for_model = f"`{path}`: {refusal.for_model}"
            raise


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
        _check_size(path, len(items), self.most, "items")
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
class Typed(Kind):
    """Any JSON of this type, for what only the app sends."""

    type: Any

    def schema(self) -> Schema:
        return {"type": "object"}

    def read(self, value: object, path: str) -> Any:
        try:
            return convert(value, self.type)
        except ValidationError as error:
            raise _fault(path, f"is not as expected: {error}.") from None


@dataclass(frozen=True)
class Field:
    kind: Kind
    description: str = ""  # without one it is for the app alone, and `tools/list` leaves it out
    required: bool = False
    stands_for: str | None = None  # the field that it gives a value to instead


class Record(Kind, Generic[Built]):
    """An object with named fields. `build` is given those that were sent."""

    def __init__(self, fields: Mapping[str, Field], build: Callable[..., Built], *, optional: bool = False) -> None:
        self.fields = fields
        self._build = build
        self._optional = optional  # with no field given, it is itself not given
        self._listed = [name for name, field in fields.items() if field.description]
        self._required = [name for name, field in fields.items() if field.required]

    @staticmethod
    def of(arguments: type[ArgumentsT], *, optional: bool = False, **more: Field) -> "Record[ArgumentsT]":
        """For a struct whose types are each `Annotated` with a Field. Those without a default are required."""
        types = get_type_hints(arguments, include_extras=True)
        fields = {
            each.name: replace(types[each.name].__metadata__[0], required=each.required)
            for each in structs.fields(arguments)
        }
        return Record(fields | more, arguments, optional=optional)

    def schema(self) -> Schema:
        properties = {
            name: {**self.fields[name].kind.schema(), "description": self.fields[name].description}
            for name in self._listed
        }
        required = {"required": self._required} if self._required else {}
        return {"type": "object", "properties": properties, **required}

    def read(self, value: object, path: str) -> Built | None:
        sent = _unwrapped(value)
        if sent is None and self._optional:
            return None
        given = self.given(sent, path)
        return None if self._optional and not given else self._build(**given)

    def parse(self, arguments: Mapping[str, Any]) -> Built:
        """A tool's own arguments."""
        return self._build(**self.given(arguments, ""))

    def given(self, sent: object, path: str) -> dict[str, Any]:
        if not isinstance(sent, dict):
            raise _fault(path or "arguments", f"must be an object with these fields: {', '.join(self._listed)}.")
        prefix = path and f"{path}."
        given = {}
        for name, item in sent.items():
            if not (field := self.fields.get(name)):
                raise self._unknown(name, path)
            if not _is_blank(item) and (read := field.kind.read(item, prefix + name)) is not None:
                given[field.stands_for or name] = read
        for name in self._required:
            if name not in given:
                raise _fault(prefix + name, "is required.")
        return given

    def _unknown(self, name: str, path: str) -> Refused:
        words = _WORD_START.sub("_", name[:60]).lower()
        likely = [field for field in self._listed if field in words.split("_") or field.endswith(f"_{words}")]
        likely = likely or get_close_matches(words, self._listed, n=1)
        guess = f"; did you mean {' or '.join(f'`{field}`' for field in likely)}?" if likely else "."
        place = f" in `{path}`" if path else ""
        return Refused(f"Unknown argument {quoted(storable(name), 60)}{place}{guess} Valid: {', '.join(self._listed)}.")
