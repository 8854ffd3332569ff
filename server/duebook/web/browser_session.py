"""Who is at the browser, and whether a request really comes from one of our pages."""

import secrets
from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, HTTPException, Request
from starlette.datastructures import FormData
from starlette.types import Message
from supabase_auth import Session

from duebook.auth.supabase.accounts import SignIn
from duebook.auth.supabase.connection import AuthConnection, TooManyAttempts
from duebook.auth.supabase.grants import Grants
from duebook.auth.tokens import BrowserCaller
from duebook.db.repository import Repository
from duebook.domain.caller import Caller
from duebook.domain.errors import SessionEnded, Unavailable
from duebook.network.bodies import BodyTooLarge, read_body
from duebook.state import AppState, CurrentState
from duebook.web.middleware.cookies import Cookie, Cookies

FORM_BYTES = 16 * 1024
FORM_FIELDS = 20
STAY_SIGNED_IN_SECONDS = 30 * 24 * 3600
# The access cookie lapses before its token does, so no token expires half-way through a request.
EARLY_REFRESH_SECONDS = 60


@dataclass(frozen=True, slots=True)
class BrowserUser:
    caller: Caller
    repository: Repository
    email: str
    csrf_token: str
    access_token: str
    auth: AuthConnection

    @property
    def grants(self) -> Grants:
        return Grants(self.auth, self.access_token)


def auth_connection(request: Request, state: AppState) -> AuthConnection:
    return AuthConnection(state.settings, state.http, request.client.host if request.client else "")


def _keep(cookies: Cookies, session: Session) -> None:
    cookies.set(Cookie.ACCESS, session.access_token, max(session.expires_in - EARLY_REFRESH_SECONDS, 1))
    cookies.set(Cookie.REFRESH, session.refresh_token, STAY_SIGNED_IN_SECONDS)


def begin_session(request: Request, session: Session) -> None:
    cookies = Cookies(request)
    # A page that was opened as somebody else must not act for the new user.
    cookies.delete(Cookie.CSRF, Cookie.PENDING_SIGN_IN)
    _keep(cookies, session)


def forget_session(request: Request) -> None:
    Cookies(request).delete(Cookie.ACCESS, Cookie.REFRESH)


async def sign_out(request: Request, user: BrowserUser) -> None:
    """Of this browser only, and even while Auth is down."""
    forget_session(request)
    with suppress(Unavailable):
        await SignIn(user.auth).sign_out(user.access_token)


async def _verified_caller(cookies: Cookies, state: AppState, auth: AuthConnection) -> BrowserCaller:
    with suppress(SessionEnded):
        return await state.tokens.verify_browser(cookies.get(Cookie.ACCESS))
    if not cookies.get(Cookie.REFRESH):
        raise SessionEnded("Sign in to go on.")
    # Parallel requests may each get here, on any replica: Auth gives them all the same successor token.
    _keep(cookies, await SignIn(auth).refresh(cookies.get(Cookie.REFRESH)))
    return await state.tokens.verify_browser(cookies.get(Cookie.ACCESS))


async def browser_user(request: Request, state: AppState) -> BrowserUser:
    cookies, auth = Cookies(request), auth_connection(request, state)
    caller = await _verified_caller(cookies, state, auth)
    repository = state.database.repository(caller)
    return BrowserUser(caller, repository, caller.email, cookies.csrf_token(), cookies.get(Cookie.ACCESS), auth)


def _check_csrf(request: Request, sent: object) -> None:
    expected = Cookies(request).get(Cookie.CSRF)
    # Another port of this host can plant a cookie, but cannot make the browser call the request same-origin.
    from_our_page = request.headers.get("sec-fetch-site", "same-origin") in ("same-origin", "none")
    if not (from_our_page and expected and secrets.compare_digest(ascii(sent), ascii(expected))):
        raise HTTPException(403, "This page was open for too long, or is not ours. Go back, reload it and try again.")


async def _page_user(request: Request, state: CurrentState) -> BrowserUser:
    user = await browser_user(request, state)
    if delay := await state.limiter.call_delay(user.caller.user_id):
        raise TooManyAttempts(delay)
    return user


async def _api_user(request: Request, state: CurrentState) -> BrowserUser:
    request.state.wants_json = True
    user = await browser_user(request, state)
    _check_csrf(request, request.headers.get("x-csrf-token"))
    return user


@asynccontextmanager
async def checked_upload(request: Request, max_bytes: int, max_files: int = 1) -> AsyncIterator[FormData]:
    """A posted form with a good `csrf_token`. Reading stops as soon as the body passes `max_bytes`."""
    try:
        body = await read_body(request.receive, request.headers.get("content-length"), max_bytes)
    except BodyTooLarge:
        raise HTTPException(413, "That is more than this form takes.") from None

    async def replay() -> Message:
        return {"type": "http.request", "body": body}

    bounded = Request(request.scope, replay)
    async with bounded.form(max_files=max_files, max_fields=FORM_FIELDS, max_part_size=max_bytes) as form:
        _check_csrf(request, form.get("csrf_token"))
        yield form


async def _checked_form(request: Request) -> dict[str, str]:
    async with checked_upload(request, FORM_BYTES, max_files=0) as form:
        return defaultdict(str, {name: str(value) for name, value in form.items()})


SignedIn = Annotated[BrowserUser, Depends(_page_user)]
SignedInApi = Annotated[BrowserUser, Depends(_api_user)]
# A small form's text fields; one that was not sent reads as "".
CheckedForm = Annotated[dict[str, str], Depends(_checked_form)]
