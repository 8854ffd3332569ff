"""The database as one user sees it. Nothing above this takes a user id, or knows SQL's names and shapes."""

from __future__ import annotations

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import datetime

from duebook.db.assistants import Connections
from duebook.db.drafts import Drafts
from duebook.db.history import History
from duebook.db.lists import Lists
from duebook.db.pages import Pages
from duebook.db.reminders import Devices
from duebook.db.runner import Runner
from duebook.db.sharing import Sharing
from duebook.db.transfer import Transfer
from duebook.domain.caller import RequestContext
from duebook.domain.reminders import AvailableChannels
from duebook.domain.workspace import Workspace, member_handle


class Repository:
    def __init__(self, runner: Runner) -> None:
        self._runner = runner

    @property
    def pages(self) -> Pages:
        return Pages(self._runner)

    @property
    def drafts(self) -> Drafts:
        return Drafts(self._runner)

    @property
    def lists(self) -> Lists:
        return Lists(self._runner)

    @property
    def sharing(self) -> Sharing:
        return Sharing(self._runner)

    @property
    def history(self) -> History:
        return History(self._runner)

    @property
    def transfer(self) -> Transfer:
        return Transfer(self._runner)

    @property
    def connections(self) -> Connections:
        return Connections(self._runner)

    @property
    def devices(self) -> Devices:
        return Devices(self._runner)

    @property
    def channels(self) -> AvailableChannels:
        return self._runner.channels

    @property
    def request_context(self) -> RequestContext:
        return self._runner.request_context

    def using(self, request_context: RequestContext) -> Repository:
        return Repository(self._runner.using(request_context))

    def clock(self) -> datetime:
        return self._runner.clock()

    def belongs_to(self, account: str) -> bool:
        """`account` is as a page or the app names a user."""
        user_id = self._runner.caller.user_id
        return account in (user_id, member_handle(user_id))

    async def read_settings(self) -> Workspace:
        """The caller's profile and clock, without their lists."""
        profile, now, _ = await self._runner.run()
        return Workspace(profile, now, [])

    async def confirm_session(self) -> None:
        await self._runner.confirm_session()

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator[Repository]:
        async with self._runner.transaction() as runner:
            yield Repository(runner)
