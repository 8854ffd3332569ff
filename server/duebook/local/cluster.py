"""One Postgres cluster's folder and processes.

Every Postgres process inherits a lock on `running.lock`. Whoever can take that lock therefore knows that none is left,
however they ended, and may start a new one: no process id is trusted after a crash or a reboot.
"""

import fcntl
import os
import pwd
import shutil
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Literal, get_args

from duebook.domain.errors import SetupError
from duebook.local.folder_checks import prepare_cluster, require_disk_space
from duebook.local.folders import make_folder, running_as_root

SUPERUSER = "supabase_admin"

LockName = Literal["running", "users", "sentinel", "dev"]

_INITDB_OPTIONS = (
    f"--username={SUPERUSER}",
    "--auth=reject",
    "--encoding=UTF8",
    "--locale=C",
    "--locale-provider=icu",
    "--icu-locale=en-US",
)
_SINGLE_USER_OPTIONS = ("--single", "-j", "--exit_on_error=on", "template1")
_NEW_CLUSTER_MEGABYTES = 100
_HOST_RULES = "host all all 127.0.0.1/32 scram-sha-256\n"
_SERVER_SETTINGS = ("listen_addresses=127.0.0.1", "unix_socket_directories=", "timezone=UTC", "fsync=on")


class Cluster:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.data = folder / "data"
        self.log = folder / "postgres.log"

    def make_folder(self) -> None:
        make_folder(self.folder, 0o700)
        self.folder.chmod(0o700)  # a copy may have been made with wider permissions
        for name in get_args(LockName):
            (self.folder / f"{name}.lock").touch()

    def open_lock(self, name: LockName) -> IO[str]:
        """Creates nothing, because the watchdog may get here while the folder is being deleted."""
        return (self.folder / f"{name}.lock").open("r+")

    def has_dev(self) -> bool:
        """Whether `duebook dev` is running on it. The lock is shared, so that two who ask do not see each other."""
        with self.open_lock("dev") as lock:
            return not try_lock(lock, fcntl.LOCK_SH)

    @contextmanager
    def claim(self) -> Iterator[IO[str] | None]:
        """The lock that `create` and `start` hand to Postgres, or None while a Postgres process is alive."""
        with self.open_lock("running") as lock:
            yield lock if try_lock(lock) else None

    def create(self, programs: Path, lock: IO[str], setup_sql: str) -> None:
        """Built aside and renamed, so that an interrupted set-up is never taken for a cluster."""
        staging = self.folder / "data.partial"
        shutil.rmtree(staging, ignore_errors=True)
        require_disk_space(self.folder.parent, _NEW_CLUSTER_MEGABYTES)
        staging.mkdir(0o700)
        self._finish(self._spawn([programs / "initdb", *_INITDB_OPTIONS], staging, lock))
        (staging / "pg_hba.conf").write_text(_HOST_RULES)
        self._finish(self._spawn([programs / "postgres", *_SINGLE_USER_OPTIONS], staging, lock), setup_sql)
        staging.rename(self.data)

    def run_single_user(self, programs: Path, lock: IO[str], sql: str) -> None:
        """As the superuser, with no password: for whoever has the files."""
        self._clean_up_after_crash()
        self._finish(self._spawn([programs / "postgres", *_SINGLE_USER_OPTIONS], self.data, lock), sql)

    def _clean_up_after_crash(self) -> None:
        prepare_cluster(self.data)
        (self.data / "postmaster.pid").unlink(missing_ok=True)

    def start(self, programs: Path, lock: IO[str], port: int) -> subprocess.Popen[bytes]:
        self._clean_up_after_crash()
        options = [f"--{setting}" for setting in (f"port={port}", *_SERVER_SETTINGS)]
        return _in_background(self._spawn([programs / "postgres", *options], self.data, lock))

    def start_watchdog(self) -> None:
        """Makes sure of one small process that stops Postgres when its last user is killed and cannot."""
        with self.open_lock("sentinel") as lock:
            if try_lock(lock):
                _in_background(
                    subprocess.Popen(
                        [sys.executable, "-P", "-m", __name__, self.folder, str(lock.fileno())],
                        stdin=subprocess.DEVNULL,
                        stdout=subprocess.DEVNULL,
                        stderr=subprocess.DEVNULL,
                        pass_fds=[lock.fileno()],
                        start_new_session=True,
                    )
                )

    def stop(self) -> None:
        """Asks for a fast shutdown, and returns when no Postgres process is left."""
        while True:
            with self.claim() as lock:
                if lock:
                    return
            with suppress(FileNotFoundError, ValueError, ProcessLookupError):
                os.kill(int((self.data / "postmaster.pid").read_text().partition("\n")[0]), signal.SIGINT)
            time.sleep(0.02)

    def failure(self) -> SetupError:
        last_lines = " ".join(self.log.read_text(errors="replace").splitlines()[-3:])
        return SetupError(f"Postgres did not start. The end of {self.log}: {last_lines}")

    def _spawn(self, command: list[Path | str], data: Path, lock: IO[str]) -> subprocess.Popen[bytes]:
        owner = pwd.getpwnam("nobody") if running_as_root() else None
        if owner:
            _chown_data(data, owner)
        try:
            with self.log.open("w") as log:
                return subprocess.Popen(
                    command,
                    cwd=data,
                    # `nobody` gets to the data through its working directory, so no folder above has to be opened.
                    env={"PGDATA": "/proc/self/cwd" if owner else str(data), "PATH": os.defpath, "LC_ALL": "C"},
                    user=owner.pw_uid if owner else None,
                    group=owner.pw_gid if owner else None,
                    extra_groups=[] if owner else None,
                    stdin=subprocess.PIPE,
                    stdout=log,
                    stderr=log,
                    pass_fds=[lock.fileno()],
                    start_new_session=True,  # Ctrl-C in one terminal must not stop it for its other users
                )
        except OSError as error:
            who = f" as the user {owner.pw_name}" if owner else ""
            raise SetupError(f"Could not run {command[0]}{who}: {error.strerror}.") from None

    def _finish(self, process: subprocess.Popen[bytes], stdin: str = "") -> None:
        process.communicate(stdin.encode())
        if process.returncode:
            raise self.failure()


def try_lock(file: IO[str], kind: int = fcntl.LOCK_EX) -> bool:
    try:
        fcntl.flock(file, kind | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def _in_background(process: subprocess.Popen[bytes]) -> subprocess.Popen[bytes]:
    """Collects the process when it ends, so that it does not linger as a zombie."""
    threading.Thread(target=process.communicate, daemon=True).start()
    return process


def _chown_data(data: Path, owner: pwd.struct_passwd) -> None:
    """Also serves a data folder that root has copied or mended."""
    if any(path.lstat().st_uid != owner.pw_uid for path in [data, *data.glob("*"), *data.glob("pg_[lw]*/*")]):
        for path in [*data.rglob("*"), data]:
            os.chown(path, owner.pw_uid, owner.pw_gid, follow_symlinks=False)


def _stop_when_unused(cluster: Cluster, watchdog_lock: int) -> None:
    with suppress(FileNotFoundError), cluster.open_lock("users") as users:
        fcntl.flock(users, fcntl.LOCK_EX)
        cluster.stop()
        os.close(watchdog_lock)  # before the next user gets in, who must see that there is no watchdog


if __name__ == "__main__":
    _stop_when_unused(Cluster(Path(sys.argv[1])), int(sys.argv[2]))
