"""What the sections share: one Postgres, `duebook dev` as the Auth server, and `duebook serve` to measure."""

import itertools
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from uuid import uuid4

import httpx
import psutil
import psycopg

from benchmarks import seed
from benchmarks.client import Account
from benchmarks.processes import DUEBOOK, Finished, Server, free_port, output_file, run, running
from duebook.auth.tokens import ASSISTANT_SESSION_PREFIX
from duebook.db.migrations import LOGIN_ROLE
from duebook.local.auth.issuing import AUTH_PATH
from duebook.local.auth.keys import signing_key
from duebook.local.cluster import SUPERUSER
from duebook.local.postgres import ADMIN_ROLE, AUTH_ROLE, LocalPostgres, local_postgres
from duebook.local.setup import bring_up_to_date

# Every call is counted against it, and none reaches it.
_RATE_LIMIT = "1000000/minute"


class Bench:
    def __init__(self, folder: Path, postgres: LocalPostgres, dev_port: int, quick: bool) -> None:
        self.folder, self.postgres, self.quick = folder, postgres, quick
        self.url = f"http://127.0.0.1:{dev_port}"
        self.dev_output = output_file(folder, dev_port)
        self.issuer = self.url + AUTH_PATH
        self.key = signing_key(folder)
        self.postmaster = psutil.Process(int((postgres.cluster.data / "postmaster.pid").read_text().split()[0]))
        self._database_numbers = itertools.count(1)

    def scaled(self, full: int) -> int:
        """A tenth in a quick run."""
        return max(full // 10, 1) if self.quick else full

    @property
    def rounds(self) -> range:
        return range(2 if self.quick else 5)

    def empty_database(self, template: str = "template1") -> str:
        name = f"bench_{next(self._database_numbers)}"
        with psycopg.connect(self.postgres.url(ADMIN_ROLE), autocommit=True) as db:
            db.execute(f"create database {name} template {template}")
            db.execute(f"grant create on database {name} to {AUTH_ROLE}")
        return name

    def new_database(self, *crowds: seed.Crowd) -> str:
        """The login URL of a migrated database with these users and their todos."""
        return self.fill(self.migrated_database(), *crowds)

    def migrated_database(self) -> str:
        name = self.empty_database()
        bring_up_to_date(self.postgres, f"{self.url}/mcp", name)
        return name

    def fill(self, database: str, *crowds: seed.Crowd, vacuum: bool = True) -> str:
        seed.fill(self.postgres.url(SUPERUSER, database), crowds, vacuum=vacuum)
        return self.postgres.url(LOGIN_ROLE, database)

    def account(self, number: int) -> Account:
        """A seeded user, with a new token shaped as Auth issues them to assistants."""
        now = int(time.time())
        claims = {
            "iss": self.issuer,
            "aud": ["authenticated", f"{self.url}/mcp"],
            "sub": seed.user_id(number),
            "session_id": ASSISTANT_SESSION_PREFIX + seed.user_id(number),
            "client_id": str(uuid4()),
            "email": seed.email(number),
            "role": "authenticated",
            "scope": "email",
            "iat": now,
            "exp": now + 3600,
        }
        return Account(number, self.key.sign(claims))

    def resized(self, crowd: seed.Crowd) -> seed.Crowd:
        return replace(crowd, todos=self.scaled(crowd.todos), open=self.scaled(crowd.open))

    def accounts(self, crowd: seed.Crowd) -> list[Account]:
        return [self.account(number) for number in crowd.numbers]

    def settings(self, database_url: str) -> dict[str, str]:
        return {"PUBLIC_URL": self.url, "SUPABASE_URL": self.url, "DATABASE_URL": database_url}

    @contextmanager
    def serve(self, database_url: str, **settings: str) -> Iterator[Server]:
        """One worker, configured as in production."""
        port = free_port()
        variables = self.settings(database_url) | {"PORT": str(port), "DUEBOOK_RATE_LIMIT": _RATE_LIMIT} | settings
        with running([DUEBOOK, "serve"], port, variables, self.folder) as server:
            yield server

    @property
    def local_variables(self) -> dict[str, str]:
        return {"DUEBOOK_DATA_DIR": str(self.folder)}

    def duebook(self, *arguments: str | Path, **variables: str) -> Finished:
        return run([DUEBOOK, *arguments], self.local_variables | variables, self.folder)


@contextmanager
def running_dev(data_folder: Path) -> Iterator[int]:
    """`duebook dev`'s port, once it answers."""
    port = free_port()
    with running([DUEBOOK, "dev", "--port", str(port)], port, {"DUEBOOK_DATA_DIR": str(data_folder)}, data_folder):
        httpx.get(f"http://127.0.0.1:{port}/readyz", timeout=120, trust_env=False).raise_for_status()
        yield port


@contextmanager
def open_bench(quick: bool) -> Iterator[Bench]:
    with (
        tempfile.TemporaryDirectory(prefix="duebook-benchmark-", ignore_cleanup_errors=True) as name,
        local_postgres(Path(name)) as postgres,
        running_dev(Path(name)) as port,
    ):
        yield Bench(Path(name), postgres, port, quick)
