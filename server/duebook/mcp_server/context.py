"""What a tool is given besides its arguments."""

from __future__ import annotations

from dataclasses import dataclass, replace
from datetime import date, datetime
from typing import TYPE_CHECKING, Annotated, Any

from msgspec import Meta, Struct

from duebook.db.repository import Repository
from duebook.domain.caller import RequestContext
from duebook.domain.dates import known_zone
from duebook.domain.errors import Refused
from duebook.mcp_server.arguments import Typed

if TYPE_CHECKING:
    from duebook.network.guarded_client import GuardedClient


class _FromApp(Struct, forbid_unknown_fields=True):
    """The `app` argument, which every tool takes from the app alone."""

    account: str | None = None  # under which the person acted, which may not be who is signed in by now
    key: Annotated[str, Meta(pattern=r"^[!-~]{1,64}$")] | None = None
    day: date | None = None
    at: Annotated[datetime, Meta(tz=True)] | None = None


_APP = Typed(_FromApp)


@dataclass(slots=True)
class ToolContext:
    repository: Repository  # already bound to the caller
    public_url: str
    zone_hint: str | None = None
    guarded: GuardedClient | None = None  # for addresses that a caller chose

    @property
    def is_app(self) -> bool:
        return self.repository.request_context.from_app

    def as_sent(self, arguments: dict[str, Any]) -> ToolContext:
        """With a repository that knows what the request says about itself. It takes `app` out of the arguments."""
        sent = arguments.pop("app", None)
        if sent in (None, False) and not self.zone_hint:
            return self
        app: _FromApp = _APP.read(sent, "app") if isinstance(sent, dict) else _FromApp()
        if app.account and not self.repository.belongs_to(app.account):
            raise Refused("That was done under another account, so it was not applied.", "other_account")
        request_context = RequestContext(
            known_zone(self.zone_hint), sent not in (None, False), app.key, app.day, app.at
        )
        return replace(self, repository=self.repository.using(request_context))
