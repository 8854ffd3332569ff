"""Signing in through the `supabase` client. No answer tells whether an address has an account."""

from collections.abc import Awaitable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import cast

# The `supabase` client's own Auth part. The whole would also load storage, realtime and PostgREST into each worker.
from supabase_auth import AsyncGoTrueClient, AsyncMemoryStorage, AuthResponse, EmailOtpType, Provider, Session
from supabase_auth.errors import AuthApiError, AuthError, AuthWeakPasswordError

from duebook.auth.supabase.connection import AuthConnection, AuthUnavailable, TooManyAttempts
from duebook.domain.errors import Refused, SessionEnded
from duebook.logs import log

_WRONG_PASSWORD = "That email and password do not match."
_NEEDS_RESET_LINK = "To change your password, ask for a reset link by email first."
_MESSAGES = {
    "invalid_credentials": _WRONG_PASSWORD,
    "user_banned": _WRONG_PASSWORD,  # Auth says this before it looks at the password
    "email_not_confirmed": "Confirm your address first: open the link that we emailed you, or ask for a sign-in link.",
    "email_address_invalid": "Enter a valid email address.",
    "user_already_exists": "An account could not be made with these details. If you have one, sign in.",
    "signup_disabled": "This server is not taking new accounts.",
    "same_password": "Choose a password that differs from your current one.",
    "current_password_required": _NEEDS_RESET_LINK,
    "reauthentication_needed": _NEEDS_RESET_LINK,
    "otp_expired": "That link has expired or was already used. Ask for a new one.",
}
# Whether Auth gives these depends on whether the address has an account.
_TELLING_CODES = ("over_email_send_rate_limit", "otp_disabled", "signup_disabled", "user_banned")
_NOT_SOCIAL = ("email", "phone", "anonymous_users")
_STORAGE_KEY = "duebook"


class AuthRefused(Refused):
    def __init__(self, code: str | None, auth_message: str) -> None:
        super().__init__(_MESSAGES.get(code or "", auth_message))
        self.code = code


@dataclass(frozen=True, slots=True)
class SignInMethods:
    email: bool
    sign_up: bool
    providers: list[str]


@contextmanager
def _our_errors() -> Iterator[None]:
    try:
        yield
    except AuthWeakPasswordError as error:
        raise AuthRefused(error.code, error.message) from None
    except AuthApiError as error:
        if error.status == 429 and error.code not in _TELLING_CODES:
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
    with _our_errors():
        session = (await call).session
    if session is None:
        raise Refused("That step is done. Sign in to go on.")
    return session


async def _send_quietly(call: Awaitable[object]) -> None:
    try:
        with _our_errors():
            await call
    except AuthRefused as refusal:
        if refusal.code not in _TELLING_CODES:
            raise
        log.warning("email_not_sent", code=refusal.code)


class SignIn:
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

    async def sign_up(self, email: str, password: str) -> Session | None:
        """None when the address must be confirmed first."""
        try:
            with _our_errors():
                answer = await self._client.sign_up(
                    {"email": email, "password": password, "options": {"email_redirect_to": self._callback_url}}
                )
        except AuthRefused as refusal:
            if refusal.code != "over_email_send_rate_limit":
                raise
            log.warning("email_not_sent", code=refusal.code)
            return None
        return answer.session

    async def send_link(self, email: str) -> None:
        await _send_quietly(
            self._client.sign_in_with_otp({"email": email, "options": {"email_redirect_to": self._callback_url}})
        )

    async def send_reset_link(self, email: str) -> None:
        await _send_quietly(self._client.reset_password_for_email(email, {"redirect_to": self._callback_url}))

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

    async def with_code(self, code: str, verifiers: Sequence[str]) -> Session | None:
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

    async def refresh(self, refresh_token: str) -> Session:
        try:
            return await _session_from(self._client.refresh_session(refresh_token))
        except AuthRefused:
            raise SessionEnded("Sign in again.") from None

    async def set_password(self, access_token: str, password: str) -> None:
        with _our_errors():
            await self._client.set_session(access_token, refresh_token="")
            await self._client.update_user({"password": password})

    async def sign_out(self, access_token: str) -> None:
        # Auth's default scope is global, which would disconnect every assistant too.
        with suppress(AuthRefused), _our_errors():
            await self._client.admin.sign_out(access_token, "local")
