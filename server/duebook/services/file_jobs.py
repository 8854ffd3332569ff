"""Reading and writing whole files without holding up other users' calls."""

import pickle
import sys
from collections import Counter
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import AbstractContextManager, asynccontextmanager, contextmanager, suppress
from subprocess import CalledProcessError
from typing import IO
from weakref import WeakValueDictionary

from anyio import BrokenResourceError, IncompleteRead, Lock, Semaphore, open_process, to_thread
from anyio.abc import Process
from anyio.streams.buffered import BufferedByteReceiveStream

from duebook.domain.errors import Refused, Unavailable
from duebook.formats.pipeline import worker_process

# From here on the work outlasts starting a process. A thread would not do for it: it holds the interpreter's lock.
LARGE_BYTES = 256 * 1024

_AT_ONCE = 2
_MOST_WAITING = 16
_MOST_WAITING_PER_USER = 4
_BUSY = "Many imports and exports are running. Try again in a minute."
_PIPED_BYTES = 1024 * 1024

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


async def run_job(
    job: worker_process.Job,
    file: IO[bytes],
    receive: Callable[[bytes], object],
    *,
    in_subprocess: bool,
    most_memory: int | None = None,
) -> None:
    """Gives the job all of `file`, and `receive` each piece that it sends."""
    file.seek(0)
    if not in_subprocess:
        pieces: list[bytes] = []
        await to_thread.run_sync(job, file.read(), pieces.append)
        for piece in pieces:
            receive(piece)
        return
    # Not `anyio.to_process`: its idle worker stays for good, and keeps over 100 MB.
    command = [sys.executable, "-P", "-m", worker_process.__name__]
    async with await open_process(command) as process:
        await _feed(process, pickle.dumps((job, most_memory)), file)
        complaint = await _listen(process, receive)
        status = await process.wait()
    if status == worker_process.REFUSED:
        raise worker_process.refusal_from(complaint)
    if most_memory and status in worker_process.EXHAUSTED:
        raise Refused("The file needs too much memory or time to read. Save it as CSV, or split it.")
    if status:
        raise CalledProcessError(status, command, stderr=complaint)


async def _feed(process: Process, head: bytes, file: IO[bytes]) -> None:
    assert process.stdin
    with suppress(BrokenResourceError, ConnectionError):  # it has ended early, and its status says why
        await process.stdin.send(head)
        while chunk := await to_thread.run_sync(file.read, _PIPED_BYTES):
            await process.stdin.send(chunk)
        await process.stdin.aclose()


async def _listen(process: Process, receive: Callable[[bytes], object]) -> bytes:
    """Returns what the process wrote as its error."""
    assert process.stdout and process.stderr
    output = BufferedByteReceiveStream(process.stdout)
    with suppress(IncompleteRead):
        while True:
            receive(
                await output.receive_exactly(int.from_bytes(await output.receive_exactly(worker_process.LENGTH_BYTES)))
            )
    return b"".join([chunk async for chunk in process.stderr])
