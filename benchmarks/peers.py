"""The two Node servers that Duebook is compared with, on the same Postgres."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import psycopg
from psycopg import sql

from benchmarks.bench import Bench
from benchmarks.processes import Server, free_port, running
from duebook.local.cluster import SUPERUSER
from harness.node_packages import node

_FOLDER = Path(__file__).with_name("node")
_LOGIN_ROLE = "authenticator"


@dataclass(frozen=True)
class Peer:
    name: str
    stem: str  # of its .mjs and .sql files


SAME_JOB, MINIMAL = Peer("Node, same job", "same-job"), Peer("Node, minimal", "minimal")


def peer_database(bench: Bench, peer: Peer) -> str:
    """The login URL of a new database with the peer's schema and todos."""
    name = bench.empty_database(template="template0")
    with psycopg.connect(bench.postgres.url(SUPERUSER, name), autocommit=True) as db:
        db.execute((_FOLDER / f"{peer.stem}.sql").read_bytes())
        db.execute("vacuum analyze")
        db.execute("checkpoint")
        password = bench.postgres.password(_LOGIN_ROLE)
        db.execute(sql.SQL("alter role {} password {}").format(sql.Identifier(_LOGIN_ROLE), password))
    return bench.postgres.url(_LOGIN_ROLE, name)


@contextmanager
def serve_peer(bench: Bench, peer: Peer, database_url: str) -> Iterator[Server]:
    port = free_port()
    variables = {
        "PORT": str(port),
        "DATABASE_URL": database_url,
        "JWK": json.dumps(bench.key.public_jwk),
        "JWT_ISSUER": bench.issuer,
    }
    with running([node(_FOLDER), _FOLDER / f"{peer.stem}.mjs"], port, variables, bench.folder) as server:
        yield server
