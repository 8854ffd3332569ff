"""What can go wrong with the folders of the local stack: mended where that is possible, and else put in one line."""

import errno
import os
import shlex
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psycopg

from duebook.domain.errors import SetupError, Unavailable
from duebook.local.folders import running_as_root

MEGABYTE = 2**20
# Postgres writes its journal in files of 16 MB, and stops when it cannot make the next.
_FULL_BELOW = 20 * MEGABYTE
_SECRETS = ("signing_keys.json", "vapid_key", "before-restore-*")
# Those of a cluster's folders that may be empty, which archivers and sync tools leave out.
_EMPTY_FOLDERS = (
    *("pg_commit_ts", "pg_dynshmem", "pg_notify", "pg_replslot", "pg_serial", "pg_snapshots", "pg_stat", "pg_stat_tmp"),
    *("pg_tblspc", "pg_twophase", "pg_logical/mappings", "pg_logical/snapshots"),
    *("pg_wal/archive_status", "pg_wal/summaries"),
)


def _nearest(path: Path) -> Path:
    return next(each for each in (path, *path.parents) if os.access(each, os.F_OK))


def _free_bytes(folder: Path) -> int:
    return shutil.disk_usage(_nearest(folder)).free


class DiskFull(SetupError):
    def __init__(self, folder: Path, variable: str = "DUEBOOK_DATA_DIR", megabytes: int = 100) -> None:
        super().__init__(
            f"The disk that holds {folder} is full. Free {megabytes} MB on it, "
            f"or move that folder to another disk and set {variable}."
        )


def require_disk_space(folder: Path, megabytes: int, variable: str = "DUEBOOK_DATA_DIR") -> None:
    if _free_bytes(folder) < megabytes * MEGABYTE:
        raise DiskFull(folder, variable, megabytes)


def is_full(folder: Path) -> bool:
    return _free_bytes(folder) < _FULL_BELOW


def _ownership_error(folder: Path) -> SetupError:
    return SetupError(
        f"Files in {folder} belong to another user, as after running Duebook with sudo. "
        f"Take them back with: sudo chown -R {os.geteuid()}:{os.getegid()} {shlex.quote(str(folder))}"
    )


def require_ownership(folder: Path, *patterns: str) -> None:
    """Root can use anybody's."""
    if running_as_root():
        return
    with suppress(PermissionError):
        paths = [path for pattern in patterns for path in folder.glob(pattern)]
        is_open = not folder.is_dir() or os.access(folder, os.R_OK | os.W_OK | os.X_OK)
        if (is_open or folder.stat().st_uid == os.geteuid()) and all(p.lstat().st_uid == os.geteuid() for p in paths):
            return
    raise _ownership_error(folder)


def prepare_data_folder(folder: Path) -> None:
    require_ownership(folder, "postgres", "postgres/*", "signing_keys.*", *_SECRETS)
    for pattern in _SECRETS:
        for path in folder.glob(pattern):
            _make_private(path)


def prepare_cluster(data: Path) -> None:
    """After a copy that kept neither permissions nor empty folders. Postgres must not be running."""
    if data.stat().st_mode & 0o777 != 0o700:
        for path in [*data.rglob("*"), data]:
            _make_private(path)
    for name in _EMPTY_FOLDERS:
        (data / name).mkdir(0o700, parents=True, exist_ok=True)


def _make_private(path: Path) -> None:
    if not path.is_symlink():
        path.chmod(0o700 if path.is_dir() else 0o600)


@contextmanager
def explain_failures(folder: Path) -> Iterator[None]:
    """Names the cause of a failure, where that lies in the data folder."""
    try:
        yield
    except DiskFull:
        raise
    except (OSError, psycopg.OperationalError, SetupError, Unavailable) as error:
        file = Path(str(getattr(error, "filename", "")))
        of_a_file = file.is_absolute() and (file.is_relative_to(folder) or folder.is_relative_to(file))
        no_room = isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT)
        if (of_a_file and no_room) or is_full(folder):
            raise DiskFull(folder) from error
        if isinstance(error, OSError) and of_a_file:
            raise SetupError(f"Cannot keep data in {folder}: {error.strerror}. Set DUEBOOK_DATA_DIR.") from error
        if isinstance(error, psycopg.OperationalError):
            cause = str(error).partition("\n")[0]
            raise SetupError(f"The local database failed ({cause}). See {folder}/postgres/postgres.log.") from error
        raise
