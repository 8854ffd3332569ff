"""Signing in and up: by password, by a link in an email, or through a social provider."""

import re
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any, NamedTuple, Self
from urllib.parse import parse_qs, urlencode

from fastapi import APIRouter, Request, Response
from supabase_auth import EmailOtpType, Session

from duebook.auth.supabase.accounts import SignIn
from duebook.domain.dates import known_zone
from duebook.domain.errors import Refused, Unavailable
from duebook.services.change_settings import adopt_zone
from duebook.state import AppState, CurrentState
from duebook.web.browser_session import BrowserForm, CheckedForm, SignedIn, auth_connection, begin_session, browser_user
from duebook.web.middleware.cookies import Cookie, Cookies
from duebook.web.rendering import own_path, redirect, render, render_refusal, take_notice, with_next
from duebook.web.sign_in_attempts import EMAILS, LINKS, PASSWORDS, Allowance, count_attempt

PASSWORD_MINIMUM = 8
PASSWORD_MAXIMUM_BYTES = 72  # all that bcrypt reads, and all that Auth takes
PENDING_SECONDS = 24 * 3600
# Asking for a second email must not spoil the link in the first.
PENDING_VERIFIERS = 3
_EMAIL = re.compile(r"[!-?A-~]{1,64}@[\w.-]{1,189}", re.ASCII)

router = APIRouter(include_in_schema=False)


class Pending(NamedTuple):
    """What this browser must remember while its user is away at their inbox or a provider.

    It stays in a cookie, so neither Auth nor an email ever holds `next_path`, which may be an invitation.
    """

    verifiers: list[str]
    next_path: str
    timezone: str

    @classmethod
    def read(cls, request: Request) -> Self:
        stored = parse_qs(Cookies(request).get(Cookie.PENDING_SIGN_IN))
        verifiers = stored.get("verifiers", [])[:PENDING_VERIFIERS]
        return cls(verifiers, own_path(stored.get("next_path", [""])[0]), stored.get("timezone", [""])[0])

    def write(self, request: Request) -> None:
        Cookies(request).set(Cookie.PENDING_SIGN_IN, urlencode(self._asdict(), doseq=True), PENDING_SECONDS)


class SignInStep:
    """One request to a sign-in page. `fields` are its form's, or its query's."""

    def __init__(self, request: Request, state: AppState, fields: dict[str, str]) -> None:
        self._request, self._state = request, state
        self._connection = auth_connection(request, state)
        self.auth = SignIn(self._connection)
        self.email = fields.get("email", "").strip()
        self.next_path = own_path(fields.get("next", ""))
        self.timezone = known_zone(fields.get("timezone")) or ""

    async def count(self, allowance: Allowance) -> None:
        if allowance.per_address and not _EMAIL.fullmatch(self.email):
            raise Refused("Enter a valid email address.")
        email = self.email if allowance.per_address else ""
        await count_attempt(self._state.limiter, allowance, self._connection.client_ip, email)

    async def page(self, template: str, refusal: Refused | None = None, **context: Any) -> Response:
        context |= {
            "forms_may_leave": True,
            "methods": await self.auth.methods(),
            "next": self.next_path,
            "email": self.email,
            "password_minimum": PASSWORD_MINIMUM,
        }
        if refusal:
            return render_refusal(self._request, template, refusal, **context)
        return render(self._request, template, notice=take_notice(self._request), **context)

    async def remember(self, next_path: str) -> None:
        earlier = Pending.read(self._request).verifiers[: PENDING_VERIFIERS - 1]
        Pending([await self.auth.code_verifier(), *earlier], next_path, self.timezone).write(self._request)

    async def await_email(self, purpose: str) -> Response:
        await self.remember(with_next("/new-password", self.next_path) if purpose == "reset" else self.next_path)
        return render(self._request, "check_email.html", purpose=purpose, email=self.email, next=self.next_path)

    async def send_email(self, send: Callable[[str], Awaitable[None]], purpose: str, form_template: str) -> Response:
        try:
            await self.count(EMAILS)
            await send(self.email)
        except Refused as refusal:
            return await self.page(form_template, refusal)
        return await self.await_email(purpose)

    async def finish(self, session: Session) -> Response:
        await begin_session(self._request, session)
        # The link or password has been spent by now, so a hiccup here must not cost the sign-in.
        with suppress(Unavailable):
            user = await browser_user(self._request, self._state)
            if self.timezone:
                await adopt_zone(user.repository, self.timezone)
        return redirect(self._request, self.next_path)


def _new_password(password: str) -> str:
    if len(password) < PASSWORD_MINIMUM:
        raise Refused(f"Choose a password of at least {PASSWORD_MINIMUM} characters.")
    if len(password.encode()) > PASSWORD_MAXIMUM_BYTES:
        raise Refused(f"Choose a shorter password: the limit is {PASSWORD_MAXIMUM_BYTES} bytes.")
    return password


def _form_page(template: str) -> Callable[..., Awaitable[Response]]:
    async def show(request: Request, state: CurrentState, next: str = "") -> Response:
        return await SignInStep(request, state, {"next": next}).page(template)

    return show


router.add_api_route("/sign-in", _form_page("sign_in.html"))
router.add_api_route("/sign-in/link", _form_page("sign_in_link.html"))
router.add_api_route("/sign-up", _form_page("sign_up.html"))
router.add_api_route("/forgot-password", _form_page("forgot_password.html"))


@router.post("/sign-in")
async def sign_in(request: Request, state: CurrentState, form: BrowserForm) -> Response:
    step = SignInStep(request, state, form)
    try:
        await step.count(PASSWORDS)
        if not form["password"]:
            raise Refused("Enter your password.")
        return await step.finish(await step.auth.with_password(step.email, form["password"]))
    except Refused as refusal:
        return await step.page("sign_in.html", refusal)


@router.post("/sign-up")
async def sign_up(request: Request, state: CurrentState, form: BrowserForm) -> Response:
    step = SignInStep(request, state, form)
    try:
        password = _new_password(form["password"])
        await step.count(EMAILS)
        session = await step.auth.sign_up(step.email, password)
    except Refused as refusal:
        return await step.page("sign_up.html", refusal)
    return await step.finish(session) if session else await step.await_email("confirm")


@router.post("/sign-in/link")
async def send_link(request: Request, state: CurrentState, form: BrowserForm) -> Response:
    step = SignInStep(request, state, form)
    return await step.send_email(step.auth.send_link, "sign_in", "sign_in_link.html")


@router.post("/forgot-password")
async def send_reset_link(request: Request, state: CurrentState, form: BrowserForm) -> Response:
    step = SignInStep(request, state, form)
    return await step.send_email(step.auth.send_reset_link, "reset", "forgot_password.html")


@router.post("/sign-in/provider")
async def go_to_provider(request: Request, state: CurrentState, form: BrowserForm) -> Response:
    step = SignInStep(request, state, form)
    if form["provider"] not in (await step.auth.methods()).providers:
        return await step.page("sign_in.html", Refused("That way of signing in is not offered here."))
    url = await step.auth.provider_url(form["provider"])
    await step.remember(step.next_path)
    return redirect(request, url)


@router.get("/auth/callback")
async def come_back(request: Request, state: CurrentState, code: str = "", error_code: str = "") -> Response:
    """Where Auth sends the browser after an email link or a provider."""
    pending = Pending.read(request)
    step = SignInStep(request, state, {"next": pending.next_path, "timezone": pending.timezone})
    if code:
        await step.count(LINKS)
        if session := await step.auth.with_code(code, pending.verifiers):
            return await step.finish(session)
    notice = "confirmed_elsewhere" if code else "link_expired" if error_code == "otp_expired" else "provider_failed"
    return redirect(request, with_next("/sign-in", step.next_path), notice)


@router.get("/auth/confirm")
async def offer_one_time_link(request: Request, token_hash: str, type: EmailOtpType, next: str = "") -> Response:
    """Mail scanners and link previews open links too, so only the button on this page spends one."""
    next_path = own_path(next) if next else Pending.read(request).next_path
    return render(request, "one_time_link.html", forms_may_leave=True, next=next_path)


@router.post("/auth/confirm")
async def spend_one_time_link(
    request: Request, state: CurrentState, form: BrowserForm, token_hash: str, type: EmailOtpType
) -> Response:
    step = SignInStep(request, state, form)
    await step.count(LINKS)
    try:
        session = await step.auth.with_token_hash(token_hash, type)
    except Refused:
        return redirect(request, with_next("/sign-in", step.next_path), "link_expired")
    if type == "recovery" and not step.next_path.startswith("/new-password"):
        step.next_path = with_next("/new-password", step.next_path)
    return await step.finish(session)


@router.get("/new-password")
async def ask_new_password(request: Request, state: CurrentState, user: SignedIn, next: str = "") -> Response:
    return await SignInStep(request, state, {"next": next, "email": user.email}).page("new_password.html")


@router.post("/new-password")
async def set_new_password(request: Request, state: CurrentState, user: SignedIn, form: CheckedForm) -> Response:
    step = SignInStep(request, state, form | {"email": user.email})
    try:
        await step.auth.set_password(user.access_token, _new_password(form["password"]))
    except Refused as refusal:
        return await step.page("new_password.html", refusal)
    return redirect(request, step.next_path)
