"""Reading and writing whole files without holding up other users' calls."""

import pickle
import shutil
import sys
from collections import Counter
from collections.abc import AsyncIterator, Iterator
from contextlib import AbstractContextManager, asynccontextmanager, contextmanager, suppress
from subprocess import DEVNULL, PIPE, CalledProcessError, Popen
from typing import IO
from weakref import WeakValueDictionary

from anyio import Lock, Semaphore, to_thread

from duebook.domain.errors import Refused, Unavailable
from duebook.formats.pipeline import worker_process
from duebook.formats.pipeline.worker_process import Job, Send

# From here on the work outlasts starting a process. A thread would not do for it: it holds the interpreter's lock.
LARGE_BYTES = 256 * 1024

_AT_ONCE = 2
_MOST_WAITING = 16
_MOST_WAITING_PER_USER = 4
_BUSY = "Many imports and exports are running. Try again in a minute."

_slots = Semaphore(_AT_ONCE)
_user_locks: WeakValueDictionary[str, Lock] = WeakValueDictionary()
_queued: Counter[str] = Counter()
_arriving: Counter[str] = Counter()


@asynccontextmanager
async def job_slot(user: str) -> AsyncIterator[None]:
    """Large jobs take much memory, so few run at once, and only one of each user."""
    if _queued.total() >= _MOST_WAITING:
        raise Unavailable(_BUSY)
    with _counted(_queued, user):
        async with _user_locks.setdefault(user, Lock()), _slots:
            yield


def upload_slot(user: str) -> AbstractContextManager[None]:
    """For as long as a file comes in and is kept. That takes no turn, or a slow line would hold up everybody."""
    return _counted(_arriving, user)


@contextmanager
def _counted(counts: Counter[str], user: str) -> Iterator[None]:
    if counts[user] >= _MOST_WAITING_PER_USER:
        raise Unavailable(_BUSY)
    counts[user] += 1
    try:
        yield
    finally:
        counts[user] -= 1
        if not counts[user]:
            del counts[user]


async def run_job(job: Job, file: IO[bytes], receive: Send, *, in_subprocess: bool, most_memory: int = 0) -> None:
    """Gives the job all of `file`. `receive` gets each piece that the job sends, in a worker thread."""
    file.seek(0)
    if not in_subprocess:
        await to_thread.run_sync(job, file.read(), receive)
        return
    # Not `anyio.to_process`: its idle worker stays for good, and keeps over 100 MB.
    command = [sys.executable, "-P", "-m", worker_process.__name__]
    process = Popen(command, stdin=PIPE, stdout=PIPE, stderr=DEVNULL)
    try:
        await to_thread.run_sync(_communicate, process, (job, most_memory), file, receive, abandon_on_cancel=True)
    finally:
        process.kill()
    if most_memory and process.returncode in worker_process.EXHAUSTED:
        raise Refused("The file needs too much memory or time to read. Save it as CSV, or split it.")
    if process.returncode:
        raise CalledProcessError(process.returncode, command)


def _communicate(process: Popen[bytes], head: object, file: IO[bytes], receive: Send) -> None:
    assert process.stdin and process.stdout
    # If it ends early, its status says why.
    with suppress(BrokenPipeError, EOFError, pickle.UnpicklingError), process:
        pickle.dump(head, process.stdin)
        shutil.copyfileobj(file, process.stdin)
        process.stdin.close()
        while not isinstance(piece := pickle.load(process.stdout), Refused):
            receive(piece)
        raise piece
