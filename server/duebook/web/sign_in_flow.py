"""What the sign-in pages share: their fields, their limits, and where they lead."""

import base64
import re
from contextlib import suppress
from typing import Any, NamedTuple, Self

from fastapi import Request, Response
from supabase_auth import Session

from duebook.auth.supabase.accounts import AccountsApi
from duebook.domain.dates import known_zone
from duebook.domain.errors import Refused, Unavailable
from duebook.services.change_settings import adopt_zone
from duebook.state import AppState
from duebook.web.browser_session import begin_session, browser_user
from duebook.web.middleware.cookies import Cookie, Cookies
from duebook.web.rendering import HOME_PAGE, redirect, render, render_refusal, safe_next_path, with_next
from duebook.web.sign_in_limits import Attempt, RateLimit

SIGNED_IN_PAGE = "/signed-in"
PENDING_SECONDS = 24 * 3600
# A second request must not spoil the first, which may still be under way in another tab.
PENDING_VERIFIERS = 3

# What mail servers take: Auth is laxer, and then fails to send.
_WORD, _LABEL = r"[\w!#$%&'*+/=?^`{|}~-]+", r"[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?"
_EMAIL = re.compile(rf"(?=[^@]{{1,64}}@)(?=.{{,254}}$){_WORD}(\.{_WORD})*@{_LABEL}(\.{_LABEL})*", re.ASCII | re.I)


def is_address(text: str) -> bool:
    return bool(_EMAIL.fullmatch(text))


class PendingSignIn(NamedTuple):
    """What this browser must save_pending while its user is away at their inbox or a provider.

    It stays in a cookie, so neither Auth nor an email ever holds `next_path`, which may be an invitation.
    """

    next_path: str
    timezone: str
    verifiers: list[str]

    @classmethod
    def read(cls, request: Request) -> Self | None:
        try:
            stored = base64.urlsafe_b64decode(Cookies(request).get(Cookie.PENDING_SIGN_IN) + "==").decode()
            next_path, timezone, *verifiers = stored.split(" ")
        except ValueError:
            return None
        return cls(safe_next_path(next_path), timezone, verifiers[:PENDING_VERIFIERS])

    def write(self, request: Request) -> None:
        stored = base64.urlsafe_b64encode(" ".join([self.next_path, self.timezone, *self.verifiers]).encode())
        Cookies(request).set(Cookie.PENDING_SIGN_IN, stored.decode().rstrip("="), PENDING_SECONDS)


class SignInFlow:
    """One request to a sign-in page. `fields` are its form's, or its query's."""

    def __init__(self, request: Request, state: AppState, fields: dict[str, str]) -> None:
        self._request, self._state = request, state
        self._connection = state.auth_connection(request)
        self.auth = AccountsApi(self._connection)
        self.email = fields.get("email", "").strip()
        self.next_path = safe_next_path(fields.get("next", ""))
        self.timezone = known_zone(fields.get("timezone")) or ""

    def checked_email(self) -> str:
        if not is_address(self.email):
            raise Refused("Enter a valid email address.")
        return self.email.lower()

    async def count(self, limit: RateLimit, target: str = "") -> Attempt:
        attempt = Attempt(self._state.limiter, limit, self._connection.client_ip, target)
        await attempt.count()
        return attempt

    async def page(self, template: str, refusal: Refused | None = None, **context: Any) -> Response:
        context |= {
            "forms_may_leave": True,
            "methods": await self.auth.methods(),
            "next": self.next_path,
            "email": self.email,
        }
        if refusal:
            return render_refusal(self._request, template, refusal, **context)
        return render(self._request, template, **context)

    async def save_pending(self) -> None:
        earlier = PendingSignIn.read(self._request)
        verifiers = [await self.auth.code_verifier(), *(earlier.verifiers if earlier else [])]
        PendingSignIn(self.next_path, self.timezone, verifiers[:PENDING_VERIFIERS]).write(self._request)

    async def finish(self, session: Session, via: str | None = None) -> Response:
        """`via` is a page to show before `next_path`."""
        displaced_another = await begin_session(self._request, session)
        # The link or password has been spent by now, so a hiccup here must not cost the sign-in.
        with suppress(Unavailable):
            user = await browser_user(self._request, self._state)
            if self.timezone:
                await adopt_zone(user.repository, self.timezone)
        if via:
            return redirect(self._request, with_next(via, self.next_path))
        return redirect(self._request, self.next_path_with_notice() if displaced_another else self.next_path)

    def next_path_with_notice(self) -> str:
        """`next_path`, by way of one of our pages if that is the app, which shows no notice and tells no other tab."""
        return with_next(SIGNED_IN_PAGE, self.next_path) if self.next_path.startswith(HOME_PAGE) else self.next_path
