"""Importing and exporting the largest file allowed, and what other users notice of it."""

import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from statistics import median

from benchmarks.bench import Bench
from benchmarks.browser import find, signed_in
from benchmarks.client import Connection, expect
from benchmarks.exports import other_apps_exports
from benchmarks.load import list_todos
from benchmarks.processes import Finished, Server, memory_samples, repeating
from benchmarks.results import Findings, Goal, Table, megabytes, ms, time_under
from benchmarks.seed import USUAL_CROWD, Crowd, email
from duebook.domain.file_formats import EXPORT_FILE_TYPES
from duebook.domain.limits import IMPORT_TODOS
from duebook.local.postgres import DATABASE

_EXPORTER, _BYSTANDER = 7_000, 7_001
_MOST_BYTES = 400e6
_LONGEST_STALL = 0.25


def measure(bench: Bench) -> Findings:
    todos = bench.scaled(IMPORT_TODOS)
    exporter = Crowd(users=1, todos=todos, open=todos * 2 // 3, lists=20, first=_EXPORTER)
    database_url = bench.fill(DATABASE, exporter, replace(USUAL_CROWD, users=1, first=_BYSTANDER))

    exports: dict[str, Finished] = {
        name: bench.duebook("export", "--format", name, "--user", email(_EXPORTER)) for name in EXPORT_FILE_TYPES
    }
    for export in exports.values():
        _check_export(export.output, todos)
    files = {name: export.output for name, export in exports.items()} | dict(other_apps_exports(todos))
    imports = {name: _import(bench, number, content, todos) for number, (name, content) in enumerate(files.items())}

    for verb, runs, limit in (("Import", imports, 10), ("Export", exports, 3)):
        slowest = max(runs, key=lambda name: runs[name].seconds)
        yield time_under(f"{verb} {todos:,} todos: the slowest format ({slowest})", runs[slowest].seconds, limit)
    peak = max(run.peak_bytes for run in (*imports.values(), *exports.values()))
    yield Goal("Import or export: peak memory", megabytes(peak), "under 400 MB", peak < _MOST_BYTES)
    yield Table(
        f"`duebook import` and `duebook export`, {todos:,} todos, start-up included",
        ("Format", "File", "Import", "Peak memory", "Export", "Peak memory"),
        [(name, megabytes(len(files[name])), *_cells(imports[name]), *_cells(exports.get(name))) for name in files],
    )
    with bench.serve(database_url) as server:
        yield from _meanwhile(bench, server, files["TickTick"], todos)


def _check_export(content: bytes, todos: int) -> None:
    found = content.count(f"u{_EXPORTER} task ".encode())
    expect(found == todos, f"The export has {found} todos.")


def _import(bench: Bench, number: int, content: bytes, todos: int) -> Finished:
    file = bench.folder / "import"
    file.write_bytes(content)
    finished = bench.duebook("import", file, "--user", f"importer{number}@example.com")
    expect(f"{todos:,} todos" in finished.output.decode(), finished.output)
    return finished


def _cells(run: Finished | None) -> tuple[str, str]:
    return (ms(run.seconds), megabytes(run.peak_bytes)) if run else ("", "")


def _meanwhile(bench: Bench, server: Server, upload: bytes, todos: int) -> Findings:
    bystander, rows, longest_waits = bench.account(_BYSTANDER), [], []

    def beside_another_user(name: str, work: Callable[[], object]) -> None:
        waits: list[float] = []
        with Connection(server.port) as connection:

            def call() -> None:
                list_todos(connection, bystander)
                waits.append(connection.seconds)

            with memory_samples(server.process) as memory, repeating(call, 0.02):
                started = time.perf_counter()
                work()
                seconds = time.perf_counter() - started
        rows.append((name, ms(seconds), megabytes(max(memory)), ms(median(waits)), ms(max(waits))))
        longest_waits.append(max(waits))

    with (
        signed_in(bench, server.port, email(_EXPORTER)) as exporter,
        signed_in(bench, server.port, "uploader@example.com") as uploader,
    ):

        def download(name: str) -> None:
            _check_export(exporter.get(f"/account/export?format={name}").content, todos)

        def preview_and_confirm() -> None:
            preview = uploader.submit("/account/import", files={"file": ("backup.csv", upload)})
            carried = find(r'name="carried" value="([^"]+)"', preview)
            done = uploader.submit("/account/import", 303, files={"carried": (None, carried)})
            find(f"{todos:,} todos", uploader.get(done.headers["location"]))

        beside_another_user("Nothing", lambda: time.sleep(1))
        for name in EXPORT_FILE_TYPES:
            beside_another_user(f"Download, {name}", partial(download, name))
        beside_another_user("Upload with preview, TickTick", preview_and_confirm)

    yield time_under("Another user's slowest call during an import or export", max(longest_waits), _LONGEST_STALL)
    yield Table(
        f"Another user's `list_todos` while the same worker moves {todos:,} todos",
        ("Meanwhile", "Takes", "Worker's peak memory", "Median call", "Slowest call"),
        rows,
    )
