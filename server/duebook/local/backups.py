"""Backups of the local database, made and restored while it is in use."""

import os
import subprocess
import tempfile
from datetime import UTC, datetime
from pathlib import Path

import psycopg
from filelock import FileLock

from duebook.domain.errors import Refused, Unavailable
from duebook.local.cluster import SUPERUSER
from duebook.local.postgres import ADMIN_ROLE, AUTH_ROLE, DATABASE, LocalPostgres
from duebook.local.setup import bring_up_to_date

_INCOMING, _OUTGOING = "duebook_incoming", "duebook_outgoing"
_SWAP_ATTEMPTS = 5


def backup_name() -> str:
    return f"duebook-{datetime.now(UTC):%Y%m%dT%H%M%SZ}.backup"


def back_up(postgres: LocalPostgres, target: Path) -> None:
    """Writes one consistent snapshot, readable by its owner only. The file appears whole or not at all."""
    if target.exists():
        raise Refused(f"{target} exists already. Choose another name.")
    try:
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".duebook-") as folder:
            staging = Path(folder, "backup")
            staging.touch(0o600)
            _run(postgres, "pg_dump", DATABASE, "--format=custom", f"--file={staging}", failure="The backup failed")
            staging.rename(target)
    except OSError as error:
        raise Refused(f"Could not write {target}: {error.strerror}.") from None


def restore(postgres: LocalPostgres, source: Path) -> Path:
    """Replaces all local data with a backup's, and returns a backup of what it replaced.

    The backup is loaded and checked beside the live database, which changes only in the last step.
    """
    with (
        FileLock(postgres.cluster.folder / "restore.lock"),
        psycopg.connect(postgres.url(SUPERUSER, "postgres"), autocommit=True) as cluster,
    ):
        _drop_staging_databases(cluster)
        cluster.execute(f"create database {_INCOMING} owner {ADMIN_ROLE} template template0")
        cluster.execute(f"grant create on database {_INCOMING} to {AUTH_ROLE}")
        try:
            _load(postgres, source)
            replaced = _back_up_replaced(postgres)
            _swap(cluster)
        finally:
            _drop_staging_databases(cluster)
    return replaced


def _load(postgres: LocalPostgres, source: Path) -> None:
    failure = f"{source} is not a whole Duebook backup, so nothing was changed"
    _run(postgres, "pg_restore", _INCOMING, "--single-transaction", str(source.absolute()), failure=failure)
    with psycopg.connect(postgres.url(SUPERUSER, _INCOMING)) as incoming:
        if incoming.execute("select to_regnamespace('duebook')").fetchone() == (None,):
            raise Refused(f"{failure}.")
    bring_up_to_date(postgres, database=_INCOMING)
    # The audience is the address of a `dev` that may be running now, not of the one that made the backup.
    with psycopg.connect(postgres.url(ADMIN_ROLE)) as live:
        for (audience,) in live.execute("select audience from duebook.deployment"):
            bring_up_to_date(postgres, audience, database=_INCOMING)


def _back_up_replaced(postgres: LocalPostgres) -> Path:
    folder = Path(tempfile.mkdtemp(dir=postgres.cluster.folder.parent, prefix="before-restore-"))
    back_up(postgres, target := folder / backup_name())
    return target


def _swap(cluster: psycopg.Connection[object]) -> None:
    for _ in range(_SWAP_ATTEMPTS):
        cluster.execute("select pg_terminate_backend(pid) from pg_stat_activity where datname = %s", [DATABASE])
        try:
            with cluster.transaction():
                cluster.execute(f"alter database {DATABASE} rename to {_OUTGOING}")
                cluster.execute(f"alter database {_INCOMING} rename to {DATABASE}")
        except psycopg.errors.ObjectInUse:
            continue  # somebody connected again just before the rename shut the door
        return
    raise Unavailable("The database is too busy to be replaced, so nothing was changed. Stop `duebook dev` first.")


def _drop_staging_databases(cluster: psycopg.Connection[object]) -> None:
    for database in (_INCOMING, _OUTGOING):
        cluster.execute(f"drop database if exists {database} with (force)")


def _run(postgres: LocalPostgres, program: str, database: str, *arguments: str, failure: str) -> None:
    address = ["--host=127.0.0.1", f"--port={postgres.port}", f"--username={SUPERUSER}", f"--dbname={database}"]
    done = subprocess.run(
        [postgres.programs / program, *address, *arguments],
        # Other users of the machine can read a command line, but not an environment.
        env={"PGPASSWORD": postgres.password(SUPERUSER), "PATH": os.defpath},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        errors="replace",
    )
    if done.returncode:
        raise Refused(f"{failure} ({done.stderr.strip().splitlines()[0]}).")
