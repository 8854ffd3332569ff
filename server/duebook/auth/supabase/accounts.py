"""Signing in through the `supabase` client. No answer tells whether an address has an account."""

import asyncio
import re
from collections.abc import Awaitable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Literal, cast

# The `supabase` client's own Auth part. The whole would also load storage, realtime and PostgREST into each worker.
from supabase_auth import AsyncGoTrueClient, AsyncMemoryStorage, AuthResponse, EmailOtpType, Provider, Session
from supabase_auth.errors import AuthApiError, AuthError, AuthWeakPasswordError

from duebook.auth.supabase.connection import AuthConnection, AuthUnavailable, TooManyAttempts
from duebook.domain.errors import Refused, SessionEnded
from duebook.logs import log

# Which of Auth's emails a code or link came in: the first to an address, a later one, or a reset.
EmailKind = Literal["signup", "magiclink", "recovery"]

NEEDS_RESET_LINK = "To change your password, ask for a reset link by email first."
_WRONG_PASSWORD = "That email and password do not match."
_WRONG_CODE = "That code is wrong, has expired or was used. Opening the email's link uses up its code too."
_NOT_SENT = "No email was sent: this server's mail service did not take it. Check the address, or try again later."
_QUOTA_SPENT = "No email was sent: this server has sent all that it may for now. Try again in an hour."
_MESSAGES = {
    "invalid_credentials": _WRONG_PASSWORD,
    "user_banned": _WRONG_PASSWORD,  # Auth says this before it looks at the password
    # Only a password from before the address was confirmed gets this, and confirming voids it.
    "email_not_confirmed": "Confirm your address first: ask for a sign-in link, and then choose your password.",
    "email_address_invalid": "Enter a valid email address.",
    "same_password": "Choose a password that differs from your current one.",
    "current_password_required": NEEDS_RESET_LINK,
    "reauthentication_needed": NEEDS_RESET_LINK,
}
# Whether Auth gives these depends on whether the address has an account.
_ACCOUNT_REVEALING_CODES = ("otp_disabled", "signup_disabled", "user_banned")
# Auth has one code for its wait between two emails to an address and for the whole project's quota.
_EMAIL_LIMIT = "over_email_send_rate_limit"
_WAIT = re.compile(r"after (\d+) seconds")
_NOT_SOCIAL = ("email", "phone", "anonymous_users")
_STORAGE_KEY = "duebook"
# Seconds before each attempt. By default, Auth's limit gives an address a new one every two seconds.
_REFRESH_PAUSES = (0, 1, 2, 3)


class AuthRefused(Refused):
    def __init__(self, code: str | None, auth_message: str) -> None:
        super().__init__(_MESSAGES.get(code or "", auth_message))
        self.code = code or ""


class EmailNotSent(Refused):
    """Through no fault of whoever asked."""


class EmailAlreadySent(Refused):
    """The last one went out moments ago, and its code still works."""


@dataclass(frozen=True, slots=True)
class SignInMethods:
    email: bool
    sign_up: bool
    providers: list[str]


@contextmanager
def _translate_errors() -> Iterator[None]:
    try:
        yield
    except AuthWeakPasswordError as error:
        raise AuthRefused(error.code, error.message) from None
    except AuthApiError as error:
        if error.status >= 500 and error.message.startswith("Error sending"):
            raise AuthRefused("email_failed", error.message) from None
        if error.status == 429 and error.code != _EMAIL_LIMIT:
            raise TooManyAttempts(60) from None
        # 409 is a refresh that lost a race, and a 401 without a code is the gateway refusing our API key.
        if error.status >= 500 or error.status == 409 or (error.status == 401 and not error.code):
            log.warning("auth_failed", status=error.status, code=error.code)
            raise AuthUnavailable from None
        raise AuthRefused(error.code, error.message) from None
    except AuthError as error:
        log.warning("auth_failed", error=type(error).__name__)
        raise AuthUnavailable from None


async def _session_from(call: Awaitable[AuthResponse]) -> Session:
    with _translate_errors():
        session = (await call).session
    if session is None:
        raise Refused("That step is done. Sign in to go on.")
    return session


async def _send(call: Awaitable[object]) -> int | None:
    """The seconds to wait, if an email has only just gone to that address."""
    try:
        with _translate_errors():
            await call
    except AuthRefused as refusal:
        log.warning("email_not_sent", code=refusal.code)
        if refusal.code == _EMAIL_LIMIT:
            if wait := _WAIT.search(str(refusal)):
                return int(wait[1]) + 1
            raise EmailNotSent(_QUOTA_SPENT) from None
        if refusal.code in ("email_failed", "email_address_not_authorized"):
            raise EmailNotSent(_NOT_SENT) from None
        if refusal.code not in _ACCOUNT_REVEALING_CODES:
            raise
    return None


class AccountsApi:
    """For one request only: the `supabase` client remembers the last user that it saw."""

    def __init__(self, connection: AuthConnection) -> None:
        self._connection = connection
        self._callback_url = f"{connection.settings.public_url}/auth/callback"
        self._storage = AsyncMemoryStorage()
        self._client = AsyncGoTrueClient(
            url=connection.settings.auth_url,
            headers=connection.headers,
            http_client=connection.http,
            flow_type="pkce",
            storage=self._storage,
            storage_key=_STORAGE_KEY,
            auto_refresh_token=False,
            persist_session=False,
        )

    async def methods(self) -> SignInMethods:
        response = await self._connection.request("GET", "/settings")
        if not response.is_success:
            raise AuthUnavailable
        settings = response.json()
        enabled = [name for name, is_on in settings["external"].items() if is_on]
        providers = [name for name in enabled if name not in _NOT_SOCIAL]
        return SignInMethods("email" in enabled, not settings["disable_signup"], providers)

    async def with_password(self, email: str, password: str) -> Session:
        return await _session_from(self._client.sign_in_with_password({"email": email, "password": password}))

    async def send_sign_in_email(self, email: str) -> None:
        """To a new address too, whose account is made once it is confirmed."""
        wait = await _send(
            self._client.sign_in_with_otp({"email": email, "options": {"email_redirect_to": self._callback_url}})
        )
        # Where any address gets an email, having to wait gives nothing away.
        if wait and (await self.methods()).sign_up:
            raise EmailAlreadySent(f"An email has just gone out. Use that one, or ask again in {wait} seconds.")

    async def send_reset_email(self, email: str) -> None:
        await _send(self._client.reset_password_for_email(email, {"redirect_to": self._callback_url}))

    async def provider_url(self, provider: str) -> str:
        # Microsoft leaves the address out unless asked, and Auth needs it.
        scopes = "email" if provider == "azure" else ""
        answer = await self._client.sign_in_with_oauth(
            {"provider": cast(Provider, provider), "options": {"redirect_to": self._callback_url, "scopes": scopes}}
        )
        settings = self._connection.settings
        return settings.issuer + answer.url.removeprefix(settings.auth_url)  # the browser goes there, not we

    async def code_verifier(self) -> str:
        """The PKCE secret of the link or provider sign-in that this request began."""
        stored = await self._storage.get_item(f"{_STORAGE_KEY}-code-verifier")
        return (stored or "").partition("/")[0]

    async def with_auth_code(self, code: str, verifiers: Sequence[str]) -> Session | None:
        """None if the code is spent, or belongs to none of the sign-ins that this browser began."""
        for verifier in verifiers:
            with suppress(AuthRefused):
                return await _session_from(
                    self._client.exchange_code_for_session(
                        {"auth_code": code, "code_verifier": verifier, "redirect_to": self._callback_url}
                    )
                )
        return None

    async def with_token_hash(self, token_hash: str, kind: EmailOtpType) -> Session:
        return await _session_from(self._client.verify_otp({"token_hash": token_hash, "type": kind}))

    async def with_emailed_code(self, email: str, code: str, kinds: Sequence[EmailKind]) -> tuple[Session, EmailKind]:
        for kind in kinds:
            with suppress(AuthRefused):
                return await _session_from(self._client.verify_otp({"email": email, "token": code, "type": kind})), kind
        raise Refused(_WRONG_CODE)

    async def refresh(self, refresh_token: str) -> Session:
        """Waits for its turn when others have used up Auth's limit: this person has attempted nothing."""
        for pause in _REFRESH_PAUSES:
            await asyncio.sleep(pause)
            try:
                with suppress(TooManyAttempts):
                    return await _session_from(self._client.refresh_session(refresh_token))
            except AuthRefused:
                raise SessionEnded("Sign in again.") from None
        raise AuthUnavailable

    async def set_password(self, access_token: str, password: str) -> None:
        with _translate_errors():
            await self._client.set_session(access_token, refresh_token="")
            await self._client.update_user({"password": password})

    async def sign_out(self, access_token: str) -> None:
        # Auth's default scope is global, which would disconnect every assistant too.
        with suppress(AuthRefused), _translate_errors():
            await self._client.admin.sign_out(access_token, "local")
