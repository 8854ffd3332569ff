"""A process that runs one job, and ends, which gives all its memory back.

Standard input is the pickled job, then its data. Standard output is the pickled pieces that it sends, and a
refusal if it ends in one.
"""

import gc
import pickle
import resource
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from duebook.domain.errors import Refused

Send = Callable[[Any], object]
Job = Callable[[bytes, Send], None]

_NO_MEMORY = 4
# Exit statuses. Rust, which reads workbooks, aborts when it gets no memory.
EXHAUSTED = (_NO_MEMORY, -signal.SIGABRT, -signal.SIGXCPU, -signal.SIGKILL)
_MOST_SECONDS = 120


def _send(piece: object) -> None:
    pickle.dump(piece, sys.stdout.buffer)
    sys.stdout.buffer.flush()


def _main() -> int:
    gc.disable()
    job, most_memory = pickle.load(sys.stdin.buffer)
    caps = {resource.RLIMIT_CORE: 0, resource.RLIMIT_CPU: _MOST_SECONDS, resource.RLIMIT_DATA: most_memory}
    for limit, most in caps.items() if most_memory else ():
        with suppress(ValueError):  # the system's own is lower, or it has none
            resource.setrlimit(limit, (most, most))
    try:
        job(sys.stdin.buffer.read(), _send)
    except Refused as refusal:
        _send(refusal)
    except MemoryError:
        return _NO_MEMORY
    return 0


if __name__ == "__main__":
    sys.exit(_main())
