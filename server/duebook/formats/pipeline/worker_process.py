"""A process that runs one job, and ends, which gives all its memory back.

Standard input is the pickled job, then its data. Standard output is the pieces that it sends, each after its length.
"""

import gc
import pickle
import resource
import signal
import sys
from collections.abc import Callable
from contextlib import suppress

from duebook.domain.errors import Refused
from duebook.domain.import_types import AmbiguousDates

Send = Callable[[bytes], object]
Job = Callable[[bytes, Send], None]

LENGTH_BYTES = 4
# Exit statuses. Rust, which reads workbooks, aborts when it gets no memory.
REFUSED, _NO_MEMORY = 3, 4
EXHAUSTED = (_NO_MEMORY, -signal.SIGABRT, -signal.SIGXCPU, -signal.SIGKILL)

_MOST_SECONDS = 120
_REFUSALS = {kind.__name__: kind for kind in (Refused, AmbiguousDates)}
_MARK = b"\0"  # sets a refusal off from any warning that a library wrote before it


def refusal_from(complaint: bytes) -> Refused:
    kind, message = complaint.rpartition(_MARK)[2].decode().split(" ", 1)
    return _REFUSALS.get(kind, Refused)(message)


def _send(piece: bytes) -> None:
    sys.stdout.buffer.writelines((len(piece).to_bytes(LENGTH_BYTES), piece))
    sys.stdout.buffer.flush()


def _main() -> int:
    gc.disable()
    job, most_memory = pickle.load(sys.stdin.buffer)
    if most_memory:
        for limit, most in (
            (resource.RLIMIT_CORE, 0),
            (resource.RLIMIT_CPU, _MOST_SECONDS),
            (resource.RLIMIT_DATA, most_memory),
        ):
            with suppress(ValueError):  # the system's own is lower, or it has none
                resource.setrlimit(limit, (most, most))
    try:
        job(sys.stdin.buffer.read(), _send)
    except Refused as refusal:
        sys.stderr.flush()
        sys.stderr.buffer.write(
            _MARK + f"{type(refusal).__name__} {refusal}".replace("\0", "").encode(errors="replace")
        )
        return REFUSED
    except MemoryError:
        return _NO_MEMORY
    return 0


if __name__ == "__main__":
    sys.exit(_main())
