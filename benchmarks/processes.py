"""The processes under test: starting them, and reading their CPU time and memory."""

import os
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

DUEBOOK = Path(sys.executable).with_name("duebook")
Command = Sequence[str | Path]

_START_SECONDS = 120


@dataclass(frozen=True)
class Server:
    port: int
    process: psutil.Process


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


def environment(variables: Mapping[str, str]) -> dict[str, str]:
    """Without the shell's own Duebook settings, which could point at a real deployment.

    Python may keep its bytecode, as an installed Duebook has it. Compiling at every start costs time and memory.
    """
    dropped = ("DUEBOOK_", "SUPABASE_", "DATABASE_URL", "PUBLIC_URL", "PYTHONDONTWRITEBYTECODE")
    programs = ("DUEBOOK_CACHE_DIR", "DUEBOOK_POSTGRES_BIN")
    kept = {name: value for name, value in os.environ.items() if name in programs or not name.startswith(dropped)}
    return {**kept, **variables}


def output_file(folder: Path, port: int) -> Path:
    return folder / f"{port}.log"


@contextmanager
def running(command: Command, port: int, variables: Mapping[str, str], folder: Path) -> Iterator[Server]:
    """A server that listens on the port, with its output going to a file as a deployment's would."""
    log = output_file(folder, port)
    with log.open("wb") as output:
        process = subprocess.Popen(command, env=environment(variables), cwd=folder, stdout=output, stderr=output)
    try:
        deadline = time.monotonic() + _START_SECONDS
        while not _listens(port):
            if process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"{command[0]} did not start:\n{log.read_text()[-2000:]}")
            time.sleep(0.05)
        yield Server(port, psutil.Process(process.pid))
    finally:
        process.terminate()
        process.wait()


def _listens(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def cpu_seconds(root: psutil.Process) -> float:
    """User and system time of a process and its descendants, ended ones included."""
    total = 0.0
    for process in (root, *root.children(recursive=True)):
        with suppress(psutil.NoSuchProcess):
            times = process.cpu_times()
            total += times.user + times.system + times.children_user + times.children_system
    return total


@contextmanager
def repeating(action: Callable[[], object], pause: float) -> Iterator[None]:
    """Does something over and over in the background. Its failure is raised at the end."""
    finished = threading.Event()

    def repeat() -> None:
        action()
        while not finished.wait(pause):
            action()

    with ThreadPoolExecutor(1) as thread:
        work = thread.submit(repeat)
        try:
            yield
        finally:
            finished.set()
        work.result()


@contextmanager
def memory_samples(process: psutil.Process) -> Iterator[list[int]]:
    """Resident bytes, a hundred times a second."""
    samples: list[int] = []

    def sample() -> None:
        with suppress(psutil.NoSuchProcess):
            samples.append(process.memory_info().rss)

    with repeating(sample, 0.01):
        yield samples


@dataclass(frozen=True)
class Finished:
    seconds: float
    peak_bytes: int
    output: bytes


def run(command: Command, variables: Mapping[str, str], folder: Path, status: int = 0) -> Finished:
    started = time.perf_counter()
    with (
        subprocess.Popen(
            command, env=environment(variables), cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.PIPE
        ) as process,
        memory_samples(psutil.Process(process.pid)) as samples,
    ):
        output, errors = process.communicate()
        seconds = time.perf_counter() - started
    if process.returncode != status:
        raise RuntimeError(f"{' '.join(map(str, command))} failed:\n{(output + errors).decode()[-2000:]}")
    return Finished(seconds, max(samples, default=0), output)
