"""Users and todos, written straight into the tables: a million through the tools would take minutes."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from pathlib import Path

import psycopg
from psycopg import sql


@dataclass(frozen=True)
class Crowd:
    """Users with consecutive numbers, who each have this many todos and lists."""

    users: int
    todos: int
    open: int
    lists: int = 4
    first: int = 1

    @property
    def numbers(self) -> range:
        return range(self.first, self.first + self.users)


USUAL_CROWD = Crowd(users=200, todos=500, open=334)
BIG_USER = Crowd(users=1, todos=100_000, open=5_000, lists=50, first=9_000)
_NO_AUTOVACUUM = sql.SQL("alter table duebook.{} set (autovacuum_enabled = false)")


def user_id(number: int) -> str:
    return f"00000000-0000-4000-8000-{number:012}"


def email(number: int) -> str:
    return f"u{number}@example.com"


def fill(superuser_url: str, crowds: Iterable[Crowd], *, vacuum: bool = True) -> None:
    """Without `vacuum`, the rows stay as a large import leaves them: in no statistics, and in no visibility map."""
    script = sql.SQL(Path(__file__).with_suffix(".sql").read_text(encoding="utf-8"))
    with psycopg.connect(superuser_url, autocommit=True) as db:
        if not vacuum:
            for (table,) in db.execute("select tablename from pg_tables where schemaname = 'duebook'").fetchall():
                db.execute(_NO_AUTOVACUUM.format(sql.Identifier(table)))
        for crowd in crowds:
            db.execute(script.format(**asdict(crowd)))
        if vacuum:
            db.execute("vacuum analyze")
        # Or writing out the seed would be charged to whichever server runs next.
        db.execute("checkpoint")
