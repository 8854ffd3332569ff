"""The `duebook` command, run as a user would on a data folder of its own."""

import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import httpx
from mcp import StdioServerParameters

from duebook.reminders.reminder_settings import ReminderSettings
from duebook.settings import Settings
from tests.support import free_port, wait_until
from tests.support.user import User

DUEBOOK = Path(sys.executable).with_name("duebook")

_http = httpx.Client(timeout=60, limits=httpx.Limits(max_keepalive_connections=0))


class Cli:
    def __init__(self, folder, program=DUEBOOK):
        self.folder, self.program = folder, program
        self.data = folder / "data"
        settings = {name.upper() for name in Settings.model_fields | ReminderSettings.model_fields}
        self.env = {name: value for name, value in os.environ.items() if name not in settings}
        self.env["DUEBOOK_DATA_DIR"] = str(self.data)

    def run(self, *arguments, check=True, **env):
        """Keyword arguments are environment variables."""
        done = subprocess.run(
            [self.program, *arguments],
            cwd=self.folder,
            env=self.env | env,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )
        assert not (check and done.returncode), done.stderr
        return done

    def refused(self, *arguments, **env):
        """The one line that a command must fail with."""
        done = self.run(*arguments, check=False, **env)
        assert (done.returncode, done.stdout) == (1, ""), done
        (line,) = done.stderr.splitlines()
        return line

    def user(self, server, email="me@localhost"):
        """A client of a running `dev`, with a token from `duebook token`."""
        return User(_http, f"{server.url}/mcp", self.run("token", email).stdout.strip())

    def stdio(self, *arguments, **env):
        return StdioServerParameters(
            command=str(self.program), args=["stdio", *arguments], env=self.env | env, cwd=self.folder
        )

    @contextmanager
    def serving(self, *arguments, port=None, **env):
        """Runs `dev` or `serve` until the block ends. The process has `.url`, and `.output()` gives all it printed."""
        port = port or free_port()
        log = self.folder / f"server-{port}.log"
        with log.open("w") as output:
            process = subprocess.Popen(
                [self.program, *arguments],
                cwd=self.folder,
                env=self.env | {"PORT": str(port)} | env,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
            )
        process.port, process.url, process.output = port, f"http://127.0.0.1:{port}", log.read_text
        try:
            wait_until(lambda: process.poll() is not None or _is_ready(process.url), 120)
            assert process.poll() is None, process.output()
            yield process
        finally:
            process.terminate()
            process.wait(60)


def _is_ready(url):
    try:
        return _http.get(f"{url}/readyz").is_success
    except httpx.TransportError:
        return False
