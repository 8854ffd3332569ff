"""Who is calling."""

from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Caller:
    """A verified user and the Auth session that must still be alive for each of their requests."""

    user_id: str
    session_id: str
    # A page's caller. The database then refuses a session that belongs to an assistant.
    in_browser: bool = field(default=False, kw_only=True)
