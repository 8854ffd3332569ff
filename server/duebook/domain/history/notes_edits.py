"""Long notes in history: only what differs is kept, so storage follows what was changed, not what was there."""

from bisect import bisect_left
from typing import Any

from duebook.domain.text import sha256_hex

_WORTH_IT = 100  # characters in common


def recorded(old: str | None, new: str | None) -> tuple[Any, Any]:
    """What `before` and `after` hold: both texts, or else the way back from the new one and that one's digest."""
    if not (old and new):
        return old, new
    head = _common_length(old, new)
    tail = _common_length(old[head:][::-1], new[head:][::-1])
    if head + tail < _WORTH_IT:
        return old, new
    return {"head": head, "text": old[head : len(old) - tail], "tail": tail}, {"digest": sha256_hex(new)[:16]}


def _common_length(one: str, other: str) -> int:
    return bisect_left(range(1, len(one) + 1), True, key=lambda length: not other.startswith(one[:length]))


def in_full(notes: str | None, before: Any, after: Any) -> tuple[str | None, str | None]:
    """Both texts again, given the notes as they are now. If those have changed since, neither can be known."""
    if not isinstance(after, dict):
        return before, after
    if not notes or sha256_hex(notes)[:16] != after["digest"]:
        return "", ""
    return f"{notes[: before['head']]}{before['text']}{notes[len(notes) - before['tail'] :]}", notes
