"""Who is calling, and from where."""

from datetime import date, datetime

from msgspec import Struct


class _Credential(Struct, frozen=True, tag_field="credential"):
    """The database checks it again with each request: schema/sessions/become_user.sql has a branch for each kind."""

    user_id: str


class AssistantCaller(_Credential, frozen=True, tag="assistant"):
    session_id: str  # Auth's, of an MCP client or a local command


class BrowserCaller(_Credential, frozen=True, tag="browser"):
    session_id: str  # the database refuses one that belongs to an assistant
    email: str


class LinkCaller(_Credential, frozen=True, tag="reminder_link"):
    link_hash: str


class TokenCaller(_Credential, frozen=True, tag="personal_token"):
    """Its limits are here only so that a refusal can come early. The database enforces those that it has stored."""

    token_id: str
    email: str
    read_only: bool
    list_id: str | None


Caller = AssistantCaller | BrowserCaller | LinkCaller | TokenCaller


class RequestContext(Struct, frozen=True):
    """What a request says about itself, besides its arguments."""

    zone_hint: str | None = None  # a read uses it while the user has no zone, and a write stores it
    from_app: bool = False  # the person did it in the app, not their assistant
    request_key: str | None = None  # the same when the app sends an action again
    day: date | None = None  # when the person did it, which may be long before it is sent
    made_at: datetime | None = None  # the same, to the moment
