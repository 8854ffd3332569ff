"""Every command, with the time of each run noted."""

import json
import time
from collections.abc import Mapping
from contextlib import AbstractContextManager

from benchmarks.bench import Bench, running_dev
from benchmarks.client import expect
from benchmarks.pages import Note
from benchmarks.processes import DUEBOOK, run
from benchmarks.stdio import stdio_client
from duebook.cli.commands import app
from duebook.cli.tool_client import Exit
from duebook.local.postgres import ADMIN_ROLE

_LISTING = {
    "PUBLIC_URL": "https://todo.example.com",
    "DUEBOOK_OPERATOR": "Example Ltd",
    "DUEBOOK_SUPPORT_EMAIL": "support@example.com",
    "DUEBOOK_OPENAI_CHALLENGE": "challenge",
}


class CommandRuns:
    def __init__(self, note: Note, bench: Bench, user: str) -> None:
        self._note, self._bench, self._user = note, bench, user
        self._untimed = {command.name for command in app.registered_commands}

    def on_todos(self, port: int, token: str, tag: str) -> None:
        """Against a server, on all of the account's lists. `tag` must be new to the account."""
        remote = {"DUEBOOK_URL": f"http://127.0.0.1:{port}", "DUEBOOK_TOKEN": token}
        (added,) = json.loads(self._run(remote, "add", f"Sweep the yard {tag}", "--json"))["tasks"]
        self._run(remote, "list")
        self._run(remote, "prime")
        self._run(remote, "claim", "--agent", "benchmark")
        self._bench.duebook("claim", "--agent", "benchmark", "--release", **remote)
        self._run(remote, "done", added["id"])
        self._run(remote, "call", "get_agenda")
        self._run(remote, "wait", "--timeout", "0", status=Exit.NOTHING)

    def the_rest(self, database_url: str) -> None:
        bench, user = self._bench, self._user
        checklist, backup = bench.folder / "checklist.md", bench.folder / f"{user}.backup"
        checklist.write_text(f"- [ ] One more for {user}\n", encoding="utf-8")
        deployment = bench.settings(database_url) | {"DUEBOOK_ADMIN_DATABASE_URL": bench.postgres.url(ADMIN_ROLE)}
        for words in (
            ("--version",),
            ("token", user),
            ("sample", "--user", user),
            ("import", str(checklist), "--user", user),
            ("export", "--user", user),
            ("migrate",),
            ("doctor",),
            ("vapid-key",),
            ("backup", str(backup)),
        ):
            self._run(deployment, *words)
        self._run(_LISTING, "package", "--offline", "--demo", "https://todo.example.com/demo")

        # A data folder has one `duebook dev` at a time, so this one starts on a copy.
        copy = bench.folder / f"copy for {user}"
        copy.mkdir(0o700)
        bench.duebook("export", DUEBOOK_DATA_DIR=str(copy))  # makes its database
        self._run({"DUEBOOK_DATA_DIR": str(copy)}, "restore", str(backup))
        self._start("dev", "`/readyz` answers", running_dev(copy))
        self._start("serve", "it listens", bench.serve(database_url))
        self._start("stdio", "`initialize` is answered", stdio_client(bench, [DUEBOOK, "stdio", "--user", user]))
        expect(not self._untimed, f"The runs leave out {self._untimed}")

    def _run(self, variables: Mapping[str, str], name: str, *arguments: str, status: int = 0) -> bytes:
        bench = self._bench
        finished = run([DUEBOOK, name, *arguments], {**bench.local_variables, **variables}, bench.folder, status)
        expect(finished.output, name)
        self._note(f"`duebook {name}`", finished.seconds)
        self._untimed.discard(name)
        return finished.output

    def _start(self, name: str, until: str, running: AbstractContextManager[object]) -> None:
        started = time.perf_counter()
        with running:
            self._note(f"`duebook {name}`, until {until}", time.perf_counter() - started)
        self._untimed.discard(name)
