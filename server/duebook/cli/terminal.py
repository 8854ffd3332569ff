"""Printing text that other people may have written."""

import re
import sys
from typing import TextIO

# Controls but the line feed and the tab, and the marks that reorder what follows them.
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """With each control character spelled out, so that none acts on a terminal."""
    return _CONTROLS.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def show(text: str, stream: TextIO | None = None) -> None:
    stream = stream or sys.stdout
    print(printable(text).encode(stream.encoding, "backslashreplace").decode(stream.encoding), file=stream)
