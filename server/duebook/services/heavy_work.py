"""Reading and writing whole files without holding up other users' calls."""

import pickle
import sys
from collections import Counter
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from weakref import WeakValueDictionary

from anyio import Lock, Semaphore, run_process, to_thread

from duebook.domain.errors import Refused, Unavailable
from duebook.formats.pipeline import worker

# From here on the work outlasts starting a process. A thread would not do for it: it holds the interpreter's lock.
LARGE_BYTES = 256 * 1024

_AT_ONCE = 2
_MOST_WAITING = 16
_MOST_WAITING_PER_USER = 4

_slots = Semaphore(_AT_ONCE)
_user_locks: WeakValueDictionary[str, Lock] = WeakValueDictionary()
_queued: Counter[str] = Counter()


@asynccontextmanager
async def turn(user: str) -> AsyncIterator[None]:
    """Large jobs take much memory, so few run at once, and only one of each user."""
    if _queued.total() >= _MOST_WAITING or _queued[user] >= _MOST_WAITING_PER_USER:
        raise Unavailable("Many imports and exports are running. Try again in a minute.")
    _queued[user] += 1
    try:
        async with _user_locks.setdefault(user, Lock()), _slots:
            yield
    finally:
        _queued[user] -= 1
        if not _queued[user]:
            del _queued[user]


async def off_the_loop(size: int, job: Callable[[], bytes]) -> bytes:
    """`job` must be picklable. It gives bytes, as those come back from another process at no cost."""
    if size < LARGE_BYTES:
        return await to_thread.run_sync(job)
    # Not `anyio.to_process`: its idle worker stays for good, and keeps over 100 MB.
    done = await run_process([sys.executable, "-P", "-m", worker.__name__], input=pickle.dumps(job), check=False)
    if done.returncode == worker.REFUSED:
        raise Refused(done.stdout.decode())
    done.check_returncode()
    return done.stdout
