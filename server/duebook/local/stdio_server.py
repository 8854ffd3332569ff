"""The tools over stdio. The client gets its tool list at once, while the database is set up in the background."""

import asyncio
import threading
from concurrent.futures import Future
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from mcp.server import ServerRequestContext
from mcp.server.stdio import stdio_server

from duebook.domain.errors import DuebookError, SetupError, Unavailable
from duebook.mcp_server.context import ToolContext
from duebook.mcp_server.server import build_server

if TYPE_CHECKING:
    from duebook.local.stdio_session import StdioSession

SET_UP_WAIT_SECONDS = 20
# The client's first requests come at once, and set-up's imports would compete with answering them.
_HEAD_START_SECONDS = 0.3


class _LocalUser:
    def __init__(self, data_folder: Path, email: str) -> None:
        self._data_folder, self._email = data_folder, email
        self._database = ExitStack()
        self._session: Future[StdioSession] | None = None

    def set_up(self) -> "Future[StdioSession]":
        """Starts once, and again after a failure such as a download without a network."""
        if self._session is None or (self._session.done() and self._session.exception()):
            self._session = Future()
            self._session.set_running_or_notify_cancel()  # a call that gives up must not cancel it
            # A daemon, so that the client can end this process in the middle of a download.
            threading.Thread(target=self._set_up, args=[self._session], daemon=True).start()
        return self._session

    def _set_up(self, session: "Future[StdioSession]") -> None:
        try:
            from duebook.local.setup import local_database
            from duebook.local.stdio_session import StdioSession

            postgres = self._database.enter_context(local_database(self._data_folder))
            session.set_result(StdioSession(postgres, self._data_folder, self._email))
        except Exception as error:
            session.set_exception(error)

    async def warm_up(self) -> None:
        """So that reminders ring though no tool is ever called."""
        await asyncio.sleep(_HEAD_START_SECONDS)
        with suppress(DuebookError):  # the first call tries again, and says what is wrong
            await (await asyncio.wrap_future(self.set_up())).context()

    async def context_of(self, _request: ServerRequestContext) -> ToolContext:
        try:
            async with asyncio.timeout(SET_UP_WAIT_SECONDS):
                session = await asyncio.wrap_future(self.set_up())
                return await session.context()
        except TimeoutError:
            raise Unavailable("Duebook is still setting up its database on this machine. Try again shortly.") from None
        except SetupError as error:
            raise Unavailable(str(error)) from error

    async def close(self) -> None:
        if self._session and self._session.done() and not self._session.exception():
            await self._session.result().close()
        self._database.close()


async def serve_stdio(data_folder: Path, email: str) -> None:
    user = _LocalUser(data_folder, email)
    server = build_server(user.context_of)
    warm_up = asyncio.create_task(user.warm_up())
    try:
        async with stdio_server() as (read, write):
            await server.run(read, write, server.create_initialization_options())
    finally:
        warm_up.cancel()
        await user.close()
