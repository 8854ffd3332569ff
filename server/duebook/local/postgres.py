"""The embedded Postgres that `dev`, `stdio` and the other commands share, one for each data folder."""

import fcntl
import hmac
import json
import os
import secrets
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib.resources import files
from pathlib import Path
from typing import IO, NamedTuple

import psycopg
from psycopg import sql

from duebook.domain.errors import SetupError
from duebook.local.cluster import SUPERUSER, Cluster, try_lock
from duebook.local.conda import ensure_program
from duebook.local.folder_checks import DiskFull, explain_failures, is_full, prepare_data_folder
from duebook.local.folders import make_folder
from duebook.local.zone_rules import update_zone_rules

ADMIN_ROLE = "postgres"
AUTH_ROLE = "supabase_auth_admin"
DATABASE = "duebook"

_START_SECONDS = 120  # recovery after a crash can be slow
_WATCH_SECONDS = 0.25
_RETRY_SECONDS = 2
_OWN_ROLES = (SUPERUSER, ADMIN_ROLE, AUTH_ROLE)  # `migrate` sets the server's password
# Below the ranges from which systems pick the ports of outgoing connections.
_PORTS = range(20000, 32000)


def postgres_programs() -> Path:
    chosen = os.environ.get("DUEBOOK_POSTGRES_BIN")
    if not chosen:
        programs = ensure_program("postgresql 17.*")
        update_zone_rules(programs.parent / "share/zoneinfo")
        return programs
    programs = Path(chosen).expanduser().absolute()
    if not (programs / "initdb").is_file():
        raise SetupError(f"DUEBOOK_POSTGRES_BIN must name the folder that holds initdb, which {programs} does not.")
    return programs


class _Credentials(NamedTuple):
    secret: str
    port: int

    def password(self, role: str) -> str:
        return hmac.new(self.secret.encode(), role.encode(), "sha256").hexdigest()


class LocalPostgres:
    """Listens on loopback only. Each role's password derives from a secret that only the folder's owner can read."""

    def __init__(self, folder: Path, programs: Path) -> None:
        self.cluster = Cluster(folder)
        self.programs = programs
        self._access_file = folder / "access.json"
        self._last_access: _Credentials | None = None

    @property
    def port(self) -> int:
        return self._access().port

    def password(self, role: str) -> str:
        return self._access().password(role)

    def url(self, role: str, database: str = DATABASE) -> str:
        return f"postgresql://{role}:{self.password(role)}@127.0.0.1:{self.port}/{database}?sslmode=disable"

    def wait_until_ready(self, *, may_move: bool = False) -> None:
        """Starts Postgres unless it runs, and returns once it takes connections.

        `may_move` allows another port if the last one is taken, which would strand those who hold a URL.
        """
        deadline = time.monotonic() + _START_SECONDS
        started = self._start_if_stopped(may_move)
        while not self._accepts_connections():
            time.sleep(0.02)
            exit_code = started.returncode if started else 0
            # Status 1 means that it gave up by itself, and would again. Out of room, it may also abort.
            if exit_code == 1 or (exit_code and is_full(self.cluster.folder)) or time.monotonic() > deadline:
                raise self.cluster.failure()
            if exit_code is not None:
                started = self._start_if_stopped(may_move)

    def _start_if_stopped(self, may_move: bool = False) -> subprocess.Popen[bytes] | None:
        with self.cluster.claim() as lock:
            if not lock:
                return None
            if not self.cluster.data.exists():
                self._create(lock)
            elif not self._known_access():
                self._renew_access(lock)
            if may_move and not _is_free(self.port):
                self._record(self._access()._replace(port=_free_port()))
            return self.cluster.start(self.programs, lock, self.port)

    def _accepts_connections(self) -> bool:
        if not (self.cluster.data.exists() and self._known_access()):
            return False
        try:
            psycopg.connect(self.url(SUPERUSER, "postgres"), connect_timeout=2).close()
        except psycopg.OperationalError:
            return False
        return True

    def _create(self, lock: IO[str]) -> None:
        self._record(_Credentials(secrets.token_hex(32), _free_port()))
        shape = sql.SQL(files(__package__).joinpath("supabase_shape.sql").read_text(encoding="utf-8"))
        passwords = {role: self.password(role) for role in _OWN_ROLES}
        self.cluster.create(self.programs, lock, shape.format(**passwords).as_string())

    def _renew_access(self, lock: IO[str]) -> None:
        """The secret is lost, so the roles get new passwords. It is recorded last, so an interruption does no harm."""
        access = _Credentials(secrets.token_hex(32), _free_port())
        change = sql.SQL("alter role {} password {};\n")
        changes = sql.Composed([change.format(sql.Identifier(role), access.password(role)) for role in _OWN_ROLES])
        self.cluster.run_single_user(self.programs, lock, changes.as_string())
        self._record(access)

    def _recorded(self) -> _Credentials | None:
        try:
            recorded = json.loads(self._access_file.read_bytes())
            return _Credentials(str(recorded["secret"]), int(recorded["port"]))
        except (FileNotFoundError, ValueError, LookupError, TypeError):
            return None

    def _known_access(self) -> _Credentials | None:
        self._last_access = self._recorded() or self._last_access
        return self._last_access

    def _access(self) -> _Credentials:
        if not (access := self._known_access()):
            raise SetupError(f"{self._access_file} is missing. Stop every Duebook command, and the next will mend it.")
        return access

    def _record(self, access: _Credentials) -> None:
        staging = self._access_file.with_suffix(f".{os.getpid()}.partial")
        try:
            staging.touch(0o600)
            with staging.open("w") as file:
                json.dump({"secret": access.secret, "port": str(access.port)}, file)
                file.flush()
                os.fsync(file.fileno())
            staging.replace(self._access_file)
        finally:
            staging.unlink(missing_ok=True)

    def _keep_running(self, leaving: threading.Event) -> None:
        """Calls fail as unavailable while Postgres is down, so the terminal is told why: once for each cause."""
        told = ""
        while not leaving.wait(_RETRY_SECONDS if told else _WATCH_SECONDS):
            try:
                with explain_failures(self.cluster.folder.parent):
                    self._repair(leaving)
                told = ""
            except (SetupError, OSError) as error:
                if type(error).__name__ != told:
                    with suppress(OSError):  # it may lead to that very disk
                        print(f"duebook: {error}", file=sys.stderr, flush=True)
                told = type(error).__name__

    def _repair(self, leaving: threading.Event) -> None:
        if not self.cluster.data.exists():
            return  # it is being moved or deleted, and an empty one must not take its place
        if not self._recorded():
            self._record(self._access())
        if not (self.programs / "postgres").exists():
            self.programs = postgres_programs()
        if started := self._start_if_stopped():
            while not (self._accepts_connections() or leaving.wait(0.02)):
                if started.returncode is not None:
                    raise self.cluster.failure()
        if is_full(self.cluster.folder):  # it may go on reading for a while, which lets people export
            raise DiskFull(self.cluster.folder.parent)


@contextmanager
def local_postgres(data_folder: Path) -> Iterator[LocalPostgres]:
    """Joins the folder's Postgres, which is started if need be, restarted if it dies, and stops with its last user."""
    data_folder = data_folder.absolute()
    cluster = Cluster(data_folder / "postgres")
    with explain_failures(data_folder):
        prepare_data_folder(data_folder)
        make_folder(data_folder, 0o700)
        cluster.make_folder()
    postgres = LocalPostgres(cluster.folder, postgres_programs())
    with explain_failures(data_folder), cluster.open_lock("users") as users:
        leaving = threading.Event()
        watcher = threading.Thread(target=postgres._keep_running, args=[leaving], daemon=True)
        fcntl.flock(users, fcntl.LOCK_SH)
        try:
            cluster.start_watchdog()
            postgres.wait_until_ready(may_move=True)
            watcher.start()
            yield postgres
        finally:
            leaving.set()
            if watcher.is_alive():
                watcher.join()
            _stop_if_last_user(cluster, users)


def _stop_if_last_user(cluster: Cluster, users: IO[str]) -> None:
    fcntl.flock(users, fcntl.LOCK_UN)
    if not try_lock(users):
        # Either others still use it, or the watchdog is stopping it: then this waits until that is done.
        fcntl.flock(users, fcntl.LOCK_SH)
        fcntl.flock(users, fcntl.LOCK_UN)
        if not try_lock(users):
            return
    cluster.stop()


def _free_port() -> int:
    while not _is_free(port := secrets.choice(_PORTS)):
        pass
    return port


def _is_free(port: int) -> bool:
    try:
        socket.create_server(("127.0.0.1", port)).close()
    except OSError:
        return False
    return True
