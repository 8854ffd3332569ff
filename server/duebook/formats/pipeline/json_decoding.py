"""JSON files, decoded within bounds and with errors that a person can act on."""

import re
from collections.abc import Set
from typing import Any, TypeVar

import msgspec

from duebook.domain import limits
from duebook.domain.errors import Refused
from duebook.formats.pipeline.import_context import Entry, ImportContext, excerpt, too_many_todos

Shape = TypeVar("Shape")

# Decoded, a bracket costs some fifty times its size, and no export has this many for each todo.
_MOST_BRACKETS = 20 * limits.IMPORT_TODOS


def decode(text: str, shape: type[Shape], what: str) -> Shape:
    if text.count("{") + text.count("[") > _MOST_BRACKETS:
        raise too_many_todos(limits.IMPORT_TODOS)
    return decode_any_size(text, shape, what)


def decode_any_size(text: str | bytes | msgspec.Raw, shape: type[Shape], what: str) -> Shape:
    try:
        return msgspec.json.decode(text, type=shape, strict=False)
    except msgspec.ValidationError as error:
        raise Refused(f"The file is not {what}: {str(error)[:200]}.") from None
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise Refused(f"The file is not valid JSON ({excerpt(str(error))}). Export it again.") from None


def as_array(text: str) -> str:
    """An array as it is, or one of the objects that stand on lines of their own."""
    if text.lstrip().startswith("["):
        return text
    return "[" + re.sub(r"\}[ \t,]*\n\s*\{", "},{", text.strip().rstrip(",")) + "]"


def as_text(value: object) -> str:
    return value if isinstance(value, str) else msgspec.json.encode(value).decode()


def note_unknown_keys(entry: Entry, record: dict[str, Any], known: Set[str], context: ImportContext) -> None:
    for name in sorted(record.keys() - known):
        if record[name] not in (None, "", [], {}):
            context.add_note(entry, name, as_text(record[name]))
