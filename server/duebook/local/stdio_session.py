"""The local user's tool context and sender of reminders, for a process that may run for weeks."""

import asyncio
from contextlib import AsyncExitStack, aclosing, suppress
from pathlib import Path

import psycopg
from psycopg.rows import TupleRow

from duebook.db.database import Database
from duebook.db.migrations import LOGIN_ROLE
from duebook.db.reminders import ReminderQueue
from duebook.domain.caller import AssistantCaller
from duebook.domain.errors import Unavailable
from duebook.local.auth.local_accounts import local_caller
from duebook.local.local_user import machine_zone
from duebook.local.postgres import AUTH_ROLE, LocalPostgres
from duebook.local.reminding import dev_url, local_channels, local_push_key, local_reminder_settings
from duebook.local.setup import connect_as_auth
from duebook.mcp_server.context import ToolContext
from duebook.network.guarded_client import GuardedClient
from duebook.reminders.configured_channels import Channels
from duebook.reminders.sender import Sender

_AUDIENCE_IF_SIGNED_IN = "select (select audience from duebook.deployment) from auth.sessions where id = %s"


class StdioSession:
    """Connects and signs in again after Postgres was killed, a backup restored or the session ended.

    A stdio client has no way to sign in again, and whoever can read the data folder needs none.
    """

    def __init__(self, postgres: LocalPostgres, data_folder: Path, email: str) -> None:
        self._postgres, self._email, self._zone = postgres, email, machine_zone()
        self._reminders, self._push_key = local_reminder_settings(data_folder), local_push_key(data_folder)
        self._connections = AsyncExitStack()
        self._renewing = asyncio.Lock()
        self._current: tuple[psycopg.AsyncConnection[TupleRow], AssistantCaller, Database] | None = None

    async def context(self) -> ToolContext:
        async with self._renewing:
            with suppress(psycopg.OperationalError):
                if context := await self._live_context():
                    return context
            with suppress(psycopg.OperationalError):
                await self._renew()
                if context := await self._live_context():
                    return context
        raise Unavailable("The local database is restarting. Try again in a moment.")

    async def _live_context(self) -> ToolContext | None:
        if not self._current:
            return None
        auth, caller, database = self._current
        async for (audience,) in await auth.execute(_AUDIENCE_IF_SIGNED_IN, [caller.session_id]):
            database.channels = local_channels(self._postgres.cluster, self._push_key, audience)
            return ToolContext(database.repository(caller), database.channels.site, self._zone)
        return None

    async def close(self) -> None:
        self._current = None
        await self._connections.aclose()

    async def _renew(self) -> None:
        await self.close()
        caller = await asyncio.to_thread(self._sign_in)
        auth = await psycopg.AsyncConnection.connect(self._postgres.url(AUTH_ROLE), autocommit=True)
        self._connections.push_async_callback(auth.close)
        database = Database(self._postgres.url(LOGIN_ROLE), pool_size=4)
        await self._connections.enter_async_context(database)
        guarded = await self._connections.enter_async_context(aclosing(GuardedClient()))
        sender = Sender(ReminderQueue(database), Channels(self._reminders, dev_url(None), guarded).all)
        await self._connections.enter_async_context(sender.running())
        self._current = auth, caller, database

    def _sign_in(self) -> AssistantCaller:
        self._postgres.wait_until_ready()
        with connect_as_auth(self._postgres) as auth:
            return local_caller(auth, self._email)
