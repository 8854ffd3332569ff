"""Who is calling, and from where."""

from dataclasses import dataclass, field
from datetime import date

from msgspec import Struct


@dataclass(frozen=True, slots=True)
class Caller:
    """A verified user and the Auth session that must still be alive for each of their requests."""

    user_id: str
    session_id: str
    # A page's caller. The database then refuses a session that belongs to an assistant.
    in_browser: bool = field(default=False, kw_only=True)
    # In place of a session: the hashed secret of a reminder's link, which the database checks as often.
    link_hash: str | None = field(default=None, kw_only=True)


@dataclass(frozen=True, slots=True)
class AssistantCaller(Caller):
    """An MCP client or a local command, with an Auth session."""


@dataclass(frozen=True, slots=True)
class BrowserCaller(Caller):
    """A page's visitor. The database refuses a session that belongs to an assistant."""

    email: str
    in_browser: bool = field(default=True, kw_only=True)


class LinkCaller(Caller):
    """Whoever holds a reminder's link."""

    def __init__(self, user_id: str, link_hash: str) -> None:
        super().__init__(user_id, "", link_hash=link_hash)


class RequestContext(Struct, frozen=True):
    """What a request says about itself, besides its arguments."""

    zone_hint: str | None = None  # a read uses it while the user has no zone, and a write stores it
    from_app: bool = False  # the person did it in the app, not their assistant
    request_key: str | None = None  # the same when the app sends an action again
    day: date | None = None  # when the person did it, which may be long before it is sent
