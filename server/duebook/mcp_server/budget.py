"""Keeps a reply under its token limit without running a tokenizer."""

import re
from collections.abc import Sequence

from duebook.domain import limits

# Left for the heading and the cursor, and for an estimate that falls short.
ROOM = limits.REPLY_TOKENS - 1500

# Errs on the high side: random letters cost a token for every two, and rare characters one for each byte.
_PIECES = re.compile(rb"[A-Za-z][a-z]?|\d{1,3}|\S| {2}")
_DATA_OVERHEAD = 12


def tokens_in(line: str) -> int:
    """Of a line of text, and the same facts again as data."""
    return 2 * len(_PIECES.findall(line.encode())) + _DATA_OVERHEAD


def how_many_fit(lines: Sequence[str], room: int = ROOM, at_least: int = 1) -> int:
    """A page needs at least one, so that paging always gets on."""
    # No token is shorter than a byte, which settles most replies at a glance.
    if 2 * len("".join(lines).encode()) + _DATA_OVERHEAD * len(lines) <= room:
        return len(lines)
    for count, line in enumerate(lines):
        room -= tokens_in(line)
        if room < 0:
            return max(at_least, count)
    return len(lines)
