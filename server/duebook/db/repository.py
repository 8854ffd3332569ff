"""The database as one user sees it. Nothing above this takes a user id, or knows SQL's names and shapes."""

from __future__ import annotations

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from duebook.db.assistants import Connections
from duebook.db.caldav import CalDav
from duebook.db.devices import Devices
from duebook.db.drafts import Drafts
from duebook.db.history import History
from duebook.db.lists import Lists
from duebook.db.pages import Pages
from duebook.db.personal_tokens import PersonalTokens
from duebook.db.reports import Reports
from duebook.db.runner import Runner
from duebook.db.sharing import Sharing
from duebook.db.subscriptions import Subscriptions
from duebook.db.transfer import Transfer
from duebook.db.viewer_reminders import ViewerReminders
from duebook.domain.caller import RequestContext, TokenCaller
from duebook.domain.workspace import Workspace, member_handle


class Repository:
    def __init__(self, runner: Runner) -> None:
        self._runner = runner
        self.clock, self.channels, self.request_context = runner.clock, runner.channels, runner.request_context
        self.confirm_session = runner.confirm_session
        self.token = runner.caller if isinstance(runner.caller, TokenCaller) else None
        self.pages = Pages(runner)
        self.drafts = Drafts(runner)
        self.lists = Lists(runner)
        self.reports = Reports(runner)
        self.sharing = Sharing(runner)
        self.history = History(runner)
        self.transfer = Transfer(runner)
        self.connections = Connections(runner)
        self.personal_tokens = PersonalTokens(runner)
        self.viewer_reminders = ViewerReminders(runner)
        self.devices = Devices(runner)
        self.subscriptions = Subscriptions(runner)
        self.caldav = CalDav(runner)

    def using(self, request_context: RequestContext) -> Repository:
        return Repository(self._runner.using(request_context))

    def belongs_to(self, account: str) -> bool:
        """`account` is as a page or the app names a user."""
        user_id = self._runner.caller.user_id
        return account in (user_id, member_handle(user_id))

    async def read_settings(self) -> Workspace:
        """The caller's profile and clock, without their lists."""
        profile, now, _ = await self._runner.run()
        return Workspace(profile, now, [])

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator[Repository]:
        async with self._runner.transaction() as runner:
            yield Repository(runner)
