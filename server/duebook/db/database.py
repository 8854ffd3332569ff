"""The process's database: hands out repositories, and does the few things that belong to no user."""

import asyncio
from contextlib import suppress
from typing import Self

from duebook.db.batching import Batcher
from duebook.db.calls import ANSWER_SECONDS, Function, Result, encode
from duebook.db.pool import Pool
from duebook.db.repository import Repository
from duebook.db.runner import Runner
from duebook.db.schema_version import ON_OUR_SCHEMA
from duebook.domain.caller import Caller, TokenCaller
from duebook.domain.dates import Clock, system_clock
from duebook.domain.errors import DuebookError, SetupError
from duebook.domain.reminders import AvailableChannels

_PURGE = Function[bool]("purge_expired", bool)
_FIND_TOKEN = Function[TokenCaller | None]("find_personal_token", TokenCaller | None)
_PURGE_EVERY_SECONDS = 3600
_PING_SECONDS = 2

# Owning the tables, or inheriting from their owner, bypasses row-level security just as the attribute does.
BYPASSES_POLICIES = """
    select exists (
      select from pg_roles r
      where pg_has_role(r.oid, 'member') and (r.rolsuper or r.rolbypassrls or exists (
        select from pg_class c
        where c.relowner = r.oid and c.relnamespace = (select oid from pg_namespace where nspname = 'duebook'))))
"""


class Database:
    def __init__(
        self, url: str, *, pool_size: int = 10, clock: Clock = system_clock, channels: AvailableChannels | None = None
    ) -> None:
        self.clock, self.channels = clock, channels or AvailableChannels()
        self._pool = Pool(url, pool_size)
        self._batcher = Batcher(self._pool)

    async def __aenter__(self) -> Self:
        await self._pool.open()
        self._purging = asyncio.create_task(self._keep_purging())
        return self

    async def __aexit__(self, *_: object) -> None:
        # Python 3.11's `wait_for`, inside the pool, drops a cancellation that comes together with a connection.
        while not self._purging.done():
            self._purging.cancel()
            await asyncio.wait([self._purging], timeout=1)
        await self._pool.close()

    def repository(self, caller: Caller) -> Repository:
        return Repository(Runner(self._pool, self._batcher, self.clock, caller, self.channels))

    async def call_without_user(self, function: Function[Result], argument: object, *, queue: str = "") -> Result:
        """For the narrow functions that the login role may run. Each `queue` gets a user's share of the pool."""
        return function.result(
            await self._query(f"select duebook.{function.name}($1) {ON_OUR_SCHEMA}", encode(argument), queue)
        )

    async def find_personal_token(self, secret_hash: str, *, queue: str = "") -> TokenCaller | None:
        return await self.call_without_user(_FIND_TOKEN, {"secret_hash": secret_hash}, queue=queue)

    async def ping(self) -> None:
        await self._query(f"select 1 {ON_OUR_SCHEMA}", None, "ping", _PING_SECONDS)

    async def refuse_unsafe_role(self) -> None:
        if await self._query(BYPASSES_POLICIES, None, "") != b"f":
            raise SetupError(
                "The role in DATABASE_URL bypasses row-level security. "
                "Log in as duebook_server, which `duebook migrate` sets up."
            )

    async def purge(self) -> None:
        """Delete trash and history that are past their 30 days."""
        while await self.call_without_user(_PURGE, {"now": self.clock()}, queue="purge"):
            pass

    async def _keep_purging(self) -> None:
        while True:
            with suppress(DuebookError):  # logged already, and the next round tries again
                await self.purge()
            await asyncio.sleep(_PURGE_EVERY_SECONDS)

    async def _query(self, statement: str, parameter: bytes | None, queue: str, seconds: float = 0) -> bytes | None:
        async with self._pool.connection(queue) as connection:
            return (await connection.query(statement, parameter, seconds or ANSWER_SECONDS))[0]
