"""The embedded Postgres, with as many databases as the tests ask for."""

import secrets
from contextlib import ExitStack, contextmanager, suppress
from functools import cached_property
from unittest.mock import patch
from urllib.parse import urlsplit

import psutil
import psycopg

from duebook.local import cluster
from duebook.local.cluster import SUPERUSER, Cluster
from duebook.local.postgres import ADMIN_ROLE, AUTH_ROLE, LocalPostgres, local_postgres
from duebook.local.setup import bring_up_to_date

# The tests' clock runs far ahead of the database's, which reminders would otherwise not follow.
CLOCK_TOLERANCE = "1000 years"


class Databases(LocalPostgres):
    def new_database(self, template="template1"):
        """The admin URL of a database as a new Supabase project has it: an empty `auth`, no migrations."""
        name = f"test_{secrets.token_hex(6)}"
        with psycopg.connect(self.url(ADMIN_ROLE, "postgres"), autocommit=True) as connection:
            connection.execute(f"create database {name} template {template}")
            connection.execute(f"grant create on database {name} to {AUTH_ROLE}")
        with psycopg.connect(self.url(SUPERUSER, "postgres"), autocommit=True) as connection:
            connection.execute(f"alter database {name} set duebook_clock.tolerance = '{CLOCK_TOLERANCE}'")
        return self.url(ADMIN_ROLE, name)

    def new_migrated_database(self):
        """With the stand-in's tables and every migration. Copying takes a fifth of the time that migrating does."""
        return self.new_database(self._migrated_template)

    @cached_property
    def _migrated_template(self):
        name = database_of(self.new_database())
        bring_up_to_date(self, database=name)
        return name

    def as_role(self, url, role):
        """The same database as supabase_admin (the superuser), supabase_auth_admin or duebook_server."""
        return self.url(role, database_of(url))


@contextmanager
def disposable_postgres(folder):
    """One that no test crashes. So it never waits for the disk, and its passwords are cheap to check."""
    with ExitStack() as running:
        with patch.multiple(
            cluster,
            _INITDB_OPTIONS=(*cluster._INITDB_OPTIONS, "--no-sync", "--set=scram_iterations=1"),
            _SERVER_SETTINGS=(*cluster._SERVER_SETTINGS, "fsync=off", "full_page_writes=off"),
        ):
            postgres = running.enter_context(local_postgres(folder))
        yield Databases(postgres.cluster.folder, postgres.programs)


def database_of(url):
    return urlsplit(url).path.removeprefix("/")


def postgres_processes(data_folder):
    """Those of a data folder's running Postgres, the postmaster first."""
    postmaster = psutil.Process(int((data_folder / "postgres/data/postmaster.pid").read_text().splitlines()[0]))
    return [postmaster, *postmaster.children()]


def signal_all(processes, signal_number):
    """A backend may end by itself at any moment."""
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.send_signal(signal_number)


def is_running(data_folder):
    with Cluster(data_folder / "postgres").claim() as lock:
        return lock is None
