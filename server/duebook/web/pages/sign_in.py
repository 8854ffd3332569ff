"""Signing in by password or through a social provider, and choosing a password."""

import time

import jwt
from fastapi import APIRouter, Request, Response

from duebook.auth.supabase.accounts import NEEDS_RESET_LINK
from duebook.db.oauth import AuthRecords
from duebook.domain.errors import Refused
from duebook.state import CurrentState
from duebook.web.browser_session import BrowserForm, BrowserUser, CheckedForm, SignedIn
from duebook.web.rendering import HOME_PAGE, redirect, render, safe_next_path, with_next
from duebook.web.sign_in_flow import SIGNED_IN_PAGE, PendingSignIn, SignInFlow
from duebook.web.sign_in_limits import LINKS, PASSWORDS

PASSWORD_MINIMUM = 8
PASSWORD_MAXIMUM_BYTES = 72  # all that bcrypt reads, and all that Auth takes
# For how long an emailed link or code allows a new password. Auth would allow it for as long as the session lasts.
PASSWORD_CHOICE_SECONDS = 3600
_BY_EMAIL = ("otp", "magiclink", "recovery")

router = APIRouter(include_in_schema=False)


@router.get("/sign-in")
async def show_sign_in(request: Request, state: CurrentState, next: str = "") -> Response:
    return await SignInFlow(request, state, {"next": next}).page("sign_in.html")


@router.post("/sign-in")
async def sign_in(request: Request, state: CurrentState, form: BrowserForm) -> Response:
    flow = SignInFlow(request, state, form)
    try:
        email = flow.checked_email()
        if not form["password"]:
            raise Refused("Enter your password.")
        # Guesses count against one password, so a new one ends the lock-out on every replica at once.
        attempt = await flow.count(PASSWORDS, f"{email} {await AuthRecords(state.database).password_version(email)}")
        async with attempt.refund_unless_refused():
            session = await flow.auth.with_password(email, form["password"])
    except Refused as refusal:
        return await flow.page("sign_in.html", refusal)
    return await flow.finish(session)


@router.post("/sign-in/provider")
async def go_to_provider(request: Request, state: CurrentState, form: BrowserForm) -> Response:
    flow = SignInFlow(request, state, form)
    if form["provider"] not in (await flow.auth.methods()).providers:
        return await flow.page("sign_in.html", Refused("That way of signing in is not offered here."))
    url = await flow.auth.provider_url(form["provider"])
    await flow.save_pending()
    return redirect(request, url)


@router.get("/auth/callback")
async def auth_callback(request: Request, state: CurrentState, code: str = "", error_code: str = "") -> Response:
    """Where Auth sends the browser after a provider, or after a link in an email that it wrote without our template."""
    pending = PendingSignIn.read(request) or PendingSignIn(HOME_PAGE, "", [])
    flow = SignInFlow(request, state, {"next": pending.next_path, "timezone": pending.timezone})
    if code:
        await flow.count(LINKS)
        if session := await flow.auth.with_auth_code(code, pending.verifiers):
            resets = "recovery" in _recent_auth_methods(session.access_token)
            return await flow.finish(session, "/new-password" if resets else None)
    notice = "confirmed_elsewhere" if code else "link_expired" if error_code == "otp_expired" else "provider_failed"
    return redirect(request, with_next("/sign-in", flow.next_path), notice)


@router.get(SIGNED_IN_PAGE)
async def show_signed_in(request: Request, user: SignedIn, next: str = "", elsewhere: bool = False) -> Response:
    return render(request, "signed_in.html", email=user.email, next=safe_next_path(next), elsewhere=elsewhere)


@router.get("/first-password")
@router.get("/new-password")
async def show_new_password_form(request: Request, state: CurrentState, user: SignedIn, next: str = "") -> Response:
    if await _lacks_warning(request, user):
        return redirect(request, with_next("/new-password", safe_next_path(next)))
    return await _password_page(request, user, SignInFlow(request, state, {"next": next, "email": user.email}))


@router.post("/first-password")
@router.post("/new-password")
async def set_new_password(request: Request, state: CurrentState, user: SignedIn, form: CheckedForm) -> Response:
    flow = SignInFlow(request, state, form | {"email": user.email})
    if await _lacks_warning(request, user):
        return redirect(request, with_next("/new-password", flow.next_path), "password_would_disconnect")
    try:
        if _recent_auth_methods(user.access_token).isdisjoint(_BY_EMAIL):
            raise Refused(NEEDS_RESET_LINK)
        await flow.auth.set_password(user.access_token, _new_password(form["password"]))
    except Refused as refusal:
        return await _password_page(request, user, flow, refusal)
    if _is_first(request):
        return redirect(request, flow.next_path, "password_set")
    return redirect(request, flow.next_path_with_notice(), "password_changed")


def _is_first(request: Request) -> bool:
    return request.url.path == "/first-password"


async def _lacks_warning(request: Request, user: BrowserUser) -> bool:
    """Back can lead to the first password's page after an assistant or a token was set up, which saving would end."""
    return _is_first(request) and bool(
        await user.repository.connections.read() or await user.repository.personal_tokens.read()
    )


async def _password_page(
    request: Request, user: BrowserUser, flow: SignInFlow, refusal: Refused | None = None
) -> Response:
    tokens = [each for each in await user.repository.personal_tokens.read() if each.state != "expired"]
    return await flow.page(
        "new_password.html", refusal, first=_is_first(request), tokens=tokens, password_minimum=PASSWORD_MINIMUM
    )


def _recent_auth_methods(verified_token: str) -> set[str]:
    """The ways in which this session's user has lately proved who they are."""
    proofs = jwt.decode(verified_token, options={"verify_signature": False}).get("amr", [])
    return {proof["method"] for proof in proofs if time.time() - proof["timestamp"] < PASSWORD_CHOICE_SECONDS}


def _new_password(password: str) -> str:
    if len(password) < PASSWORD_MINIMUM:
        raise Refused(f"Choose a password of at least {PASSWORD_MINIMUM} characters.")
    if len(password.encode()) > PASSWORD_MAXIMUM_BYTES:
        raise Refused(f"Choose a shorter password: the limit is {PASSWORD_MAXIMUM_BYTES} bytes.")
    return password
