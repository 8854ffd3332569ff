"""Who is at the browser, and whether a request really comes from one of our pages."""

import asyncio
import secrets
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, HTTPException, Request
from starlette.datastructures import FormData
from starlette.types import Message
from supabase_auth import Session

from duebook.auth.supabase.accounts import AccountsApi
from duebook.auth.supabase.connection import AuthConnection, TooManyAttempts
from duebook.db.repository import Repository
from duebook.domain.caller import BrowserCaller
from duebook.domain.errors import Refused, SessionEnded, Unavailable
from duebook.domain.text import sha256_hex
from duebook.domain.workspace import member_handle
from duebook.state import AppState, CurrentState
from duebook.web.middleware.cookies import STAY_SIGNED_IN_SECONDS, Cookie, Cookies

FORM_BYTES = 16 * 1024
FORM_FIELDS = 20
READ_TIMEOUT_SECONDS = 30
# The access cookie lapses before its token does, so no token expires half-way through a request.
EARLY_REFRESH_SECONDS = 60
_OTHER_ACCOUNT = "Nothing was done: this browser has signed in anew since that page was opened. Go back and reload it."


@dataclass(frozen=True, slots=True)
class BrowserUser:
    caller: BrowserCaller
    repository: Repository
    email: str
    access_token: str
    auth: AuthConnection


def _set_session_cookies(cookies: Cookies, session: Session) -> None:
    cookies.set(Cookie.ACCESS, session.access_token, max(session.expires_in - EARLY_REFRESH_SECONDS, 1))
    cookies.set(Cookie.REFRESH, session.refresh_token, STAY_SIGNED_IN_SECONDS)
    cookies.set(Cookie.ACCOUNT, member_handle(session.user.id), STAY_SIGNED_IN_SECONDS)
    # The secret stays, so forms that wait in other tabs still work. The mark keeps them from acting for someone else.
    secret = _secret_of(cookies.csrf_token())
    cookies.set(Cookie.CSRF, f"{secret}.{sha256_hex(secret + session.user.id)[:16]}", STAY_SIGNED_IN_SECONDS)


def _secret_of(csrf_token: str) -> str:
    return csrf_token.partition(".")[0]


async def begin_session(request: Request, session: Session) -> bool:
    """Whether another account was the last to use this browser, and did not sign out."""
    cookies = Cookies(request)
    earlier = cookies.csrf_token()
    await _revoke_session_at_auth(request)
    cookies.delete(Cookie.PENDING_SIGN_IN)
    _set_session_cookies(cookies, session)
    displaces = earlier not in (_secret_of(earlier), cookies.csrf_token())
    if displaces:
        _clear_browser_data(cookies)
    return displaces


def clear_session_cookies(request: Request) -> None:
    """For a session that has lapsed. What the device holds may wait for the same person to sign in again."""
    Cookies(request).delete(Cookie.ACCESS, Cookie.REFRESH, Cookie.ACCOUNT)


async def sign_out(request: Request) -> None:
    """Of this browser only, and even while Auth is down."""
    cookies = Cookies(request)
    await _revoke_session_at_auth(request)
    clear_session_cookies(request)
    cookies.set(Cookie.CSRF, _secret_of(cookies.csrf_token()), STAY_SIGNED_IN_SECONDS)
    _clear_browser_data(cookies)


def _clear_browser_data(cookies: Cookies) -> None:
    cookies.delete(Cookie.FLASH)
    cookies.set(Cookie.SIGNED_OUT, "yes", seconds=60)  # the next page tells the other tabs


async def _revoke_session_at_auth(request: Request) -> None:
    cookies, state = Cookies(request), request.app.state.duebook
    auth = state.auth_connection(request)
    with suppress(Unavailable, Refused, SessionEnded):
        await _verified_caller(cookies, state, auth)  # renews the access token, which Auth asks for
        await AccountsApi(auth).sign_out(cookies.get(Cookie.ACCESS))


async def _verified_caller(cookies: Cookies, state: AppState, auth: AuthConnection) -> BrowserCaller:
    with suppress(SessionEnded):
        return await state.tokens.verify_browser(cookies.get(Cookie.ACCESS))
    if not cookies.get(Cookie.REFRESH):
        raise SessionEnded("Sign in to go on.")
    # Parallel requests may each get here, on any replica: Auth gives them all the same successor token.
    _set_session_cookies(cookies, await AccountsApi(auth).refresh(cookies.get(Cookie.REFRESH)))
    return await state.tokens.verify_browser(cookies.get(Cookie.ACCESS))


async def browser_user(request: Request, state: AppState) -> BrowserUser:
    cookies, auth = Cookies(request), state.auth_connection(request)
    caller = await _verified_caller(cookies, state, auth)
    if cookies.get(Cookie.ACCOUNT) != (account := member_handle(caller.user_id)):
        cookies.set(Cookie.ACCOUNT, account, STAY_SIGNED_IN_SECONDS)
    repository = state.database.repository(caller)
    return BrowserUser(caller, repository, caller.email, cookies.get(Cookie.ACCESS), auth)


def _check_csrf_token(request: Request, sent: str) -> None:
    expected = _secret_of(Cookies(request).get(Cookie.CSRF))
    # Another port of this host can plant a cookie, but cannot make the browser call the request same-origin.
    from_our_page = request.headers.get("sec-fetch-site", "same-origin") in ("same-origin", "none")
    if not (from_our_page and expected and secrets.compare_digest(ascii(_secret_of(sent)), ascii(expected))):
        raise HTTPException(403, "This page was open for too long, or is not ours. Go back, reload it and try again.")


def _check_account(request: Request, sent: str, status: int) -> None:
    """A page that was opened as one user must not act for the next."""
    cookies = Cookies(request)
    # A refresh in this very request may have marked a token that had no mark yet.
    if cookies.get(Cookie.REFRESH) and sent not in (cookies.get(Cookie.CSRF), cookies.received(Cookie.CSRF)):
        raise HTTPException(status, _OTHER_ACCOUNT)


async def _page_user(request: Request, state: CurrentState) -> BrowserUser:
    user = await browser_user(request, state)
    request.state.shows_account = True
    if delay := await state.limiter.call_delay(user.caller.user_id):
        raise TooManyAttempts(delay)
    await user.repository.confirm_session()  # some pages ask the database nothing else
    return user


async def _api_user(request: Request, state: CurrentState) -> BrowserUser:
    request.state.wants_json = True
    user, sent = await browser_user(request, state), request.headers.get("x-csrf-token", "")
    _check_csrf_token(request, sent)
    _check_account(request, sent, 401)
    return user


def _with_body_limit(request: Request, max_bytes: int) -> Request:
    """The same request, whose body is refused as soon as it passes `max_bytes` or stalls."""
    too_large = HTTPException(413, "That is more than this form takes.")
    if int(request.headers.get("content-length") or 0) > max_bytes:
        raise too_large
    size = 0

    async def receive() -> Message:
        nonlocal size
        try:
            async with asyncio.timeout(READ_TIMEOUT_SECONDS):
                message = await request.receive()
        except TimeoutError:
            raise Refused(f"Nothing arrived for {READ_TIMEOUT_SECONDS} seconds. Send it again.") from None
        size += len(message.get("body", b""))
        if size > max_bytes:
            raise too_large
        return message

    return Request(request.scope, receive)


@asynccontextmanager
async def checked_upload(
    request: Request,
    max_bytes: int,
    max_files: int = 1,
    *,
    max_field_bytes: int | None = None,
    any_account: bool = False,
) -> AsyncIterator[FormData]:
    """A posted form with a good `csrf_token`. A large file goes to disk as it arrives."""
    async with _with_body_limit(request, max_bytes).form(
        max_files=max_files, max_fields=FORM_FIELDS, max_part_size=max_field_bytes or max_bytes
    ) as form:
        sent = str(form.get("csrf_token", ""))
        _check_csrf_token(request, sent)
        if not any_account:
            _check_account(request, sent, 403)
        yield form


def _small_form(*, any_account: bool) -> Callable[[Request], Awaitable[dict[str, str]]]:
    async def read(request: Request) -> dict[str, str]:
        async with checked_upload(request, FORM_BYTES, max_files=0, any_account=any_account) as form:
            return defaultdict(str, {name: str(value) for name, value in form.items()})

    return read


SignedIn = Annotated[BrowserUser, Depends(_page_user)]
SignedInApi = Annotated[BrowserUser, Depends(_api_user)]
# A small form's text fields; one that was not sent reads as "".
CheckedForm = Annotated[dict[str, str], Depends(_small_form(any_account=False))]
# For signing in and out, which mean the same whoever has signed in since the page was opened.
BrowserForm = Annotated[dict[str, str], Depends(_small_form(any_account=True))]
