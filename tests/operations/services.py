"""What a deployment runs beside Duebook, as processes of the test's own, and the ways to break them."""

import fcntl
import os
import shutil
import signal
import socket
import subprocess
from contextlib import closing, contextmanager
from urllib.parse import urlsplit

import psycopg
import pytest

from duebook.db import batching, pool, runner
from duebook.db.migrations import LOGIN_ROLE
from duebook.local.conda import ensure_program
from duebook.local.postgres import postgres_programs
from duebook.services import write
from tests.support import free_port, wait_until
from tests.support.postgres import Databases, database_of, postgres_processes, signal_all


def production(stack, **settings):
    """The environment of a `duebook serve` on a test stack's database and Auth."""
    return {"PUBLIC_URL": stack.url, "SUPABASE_URL": stack.url, "DATABASE_URL": stack.server_url} | settings


def _listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def _listening(command, port, **options):
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, **options) as process:
        try:
            wait_until(lambda: process.poll() is not None or _listens(port))
            assert process.poll() is None, f"{command[0]} did not start"
            yield process
        finally:
            process.kill()


def redis(port):
    program = ensure_program("redis-server") / "redis-server"
    return _listening([program, "--bind", "127.0.0.1", "--port", str(port), "--save", ""], port)


@contextmanager
def pgbouncer(folder, database_url):
    """Gives the URL through a pooler in transaction mode, with so few connections that users keep swapping them."""
    program = shutil.which("pgbouncer", path=f"{os.environ['PATH']}:/usr/sbin")
    if not program:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("pgbouncer is not installed")
    direct, port = urlsplit(database_url), free_port()
    (folder / "users.txt").write_text(f'"{direct.username}" "{direct.password}"\n')
    (folder / "pgbouncer.ini").write_text(
        f"[databases]\n* = host=127.0.0.1 port={direct.port}\n"
        f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
        "auth_type = scram-sha-256\nauth_file = users.txt\n"
        "pool_mode = transaction\ndefault_pool_size = 3\nserver_login_retry = 0.2\n"
    )
    folder.chmod(0o755)
    user = "nobody" if os.getuid() == 0 else None  # it refuses to run as root
    with _listening([program, "--quiet", "pgbouncer.ini"], port, cwd=folder, user=user):
        yield database_url.replace(f":{direct.port}/", f":{port}/")


@contextmanager
def frozen(processes):
    """Stopped by SIGSTOP: their sockets stay open, and nothing answers."""
    signal_all(processes, signal.SIGSTOP)
    try:
        yield
    finally:
        signal_all(processes, signal.SIGCONT)


@contextmanager
def holding_up(stack, table):
    """Locks a table. Gives a function that waits until so many statements are stuck."""
    with closing(psycopg.connect(stack.superuser_url)) as blocker:
        blocker.execute(f"lock table {table}")
        yield lambda count: wait_until_stuck(blocker, count)


def wait_until_stuck(blocker, count):
    wait_until(lambda: blocker.execute("select from pg_locks where not granted").rowcount >= count)


@contextmanager
def without_time_limits(stack):
    """No call gives up waiting, however slow the machine is. The stack must be the test's own."""
    database = database_of(stack.server_url)
    with psycopg.connect(stack.superuser_url, autocommit=True) as admin:
        for setting in ("lock_timeout", "statement_timeout"):
            admin.execute(f"alter role {LOGIN_ROLE} in database {database} set {setting} = 0")
        admin.execute(
            "select pg_terminate_backend(pid, 60000) from pg_stat_activity where datname = %s and usename = %s",
            [database, LOGIN_ROLE],
        )
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(pool, "_WAIT_SECONDS", 600)
        patch.setattr(write, "_PATIENCE_SECONDS", 600)
        for module in (runner, batching):
            patch.setattr(module, "ANSWER_SECONDS", 600)
        yield stack


class OwnPostgres(Databases):
    """Unlike the shared one, it stays down until `wait_until_ready` starts it again."""

    def __init__(self, data_folder):
        super().__init__(data_folder / "postgres", postgres_programs())
        self.cluster.make_folder()

    def __enter__(self):
        self._in_use = self.cluster.open_lock("users")
        fcntl.flock(self._in_use, fcntl.LOCK_SH)
        self.cluster.start_watchdog()  # stops it even if the tests are killed
        self.wait_until_ready()
        return self

    def __exit__(self, *_):
        with self._in_use:
            self.cluster.stop()

    @property
    def processes(self):
        return postgres_processes(self.cluster.folder.parent)

    def kill(self):
        self.processes[0].suspend()  # so that it starts no process that the list would miss
        signal_all(self.processes, signal.SIGKILL)
