"""Signing up, signing in and resetting a password by email.

Each email holds a code and a link, which are one secret: the code for the page that waits, the link for any browser.
Either signs in only the browser that it is used in. No page asks whether the link was opened elsewhere, as whoever
asked for the email would then get in when its owner clicked.
"""

import re
import unicodedata
from typing import Literal, NamedTuple

from fastapi import APIRouter, Request, Response

from duebook.auth.supabase.accounts import AuthRefused, EmailAlreadySent, EmailKind
from duebook.domain.errors import Refused
from duebook.state import CurrentState
from duebook.web.browser_session import BrowserForm
from duebook.web.flash import read_flash, redirect_with_flash
from duebook.web.rendering import redirect, render, render_refusal, safe_next_path, with_next
from duebook.web.sign_in_flow import SIGNED_IN_PAGE, PendingSignIn, SignInFlow, is_address
from duebook.web.sign_in_limits import CODES, EMAILS, LINKS

router = APIRouter(include_in_schema=False)

_FORMS = {"/sign-up": "sign_up.html", "/sign-in/link": "sign_in_link.html", "/forgot-password": "forgot_password.html"}
# No password is taken before the address is confirmed, so nobody can leave one on an address that is not theirs.
_PAGE_AFTER = {"signup": "/first-password", "invite": "/first-password", "recovery": "/new-password"}
_LinkKind = EmailKind | Literal["invite", "email"]


class EmailSent(NamedTuple):
    email: str
    form: str
    error: str = ""  # why no new email went out


async def show_email_form(request: Request, state: CurrentState, next: str = "") -> Response:
    return await SignInFlow(request, state, {"next": next}).page(_FORMS[request.url.path])


async def send_email(request: Request, state: CurrentState, form: BrowserForm) -> Response:
    flow, path = SignInFlow(request, state, form), request.url.path
    try:
        email = flow.checked_email()
        async with (await flow.count(EMAILS, email)).refund_on_failure():
            await (flow.auth.send_reset_email if path == "/forgot-password" else flow.auth.send_sign_in_email)(email)
    except Refused as refusal:
        if not (form["resend"] or isinstance(refusal, EmailAlreadySent)):
            return await flow.page(_FORMS[path], refusal)
        sent = EmailSent(flow.email, path, str(refusal))  # the last email's code still needs its field
    else:
        await flow.save_pending()
        sent = EmailSent(email, path)
    return redirect_with_flash(request, with_next("/check-email", flow.next_path), sent)


for _path in _FORMS:
    router.add_api_route(_path, show_email_form)
    router.add_api_route(_path, send_email, methods=["POST"])


@router.get("/check-email")
async def show_code_form(request: Request, next: str = "") -> Response:
    if sent := read_flash(request, EmailSent):
        return render(request, "check_email.html", forms_may_leave=True, next=safe_next_path(next), **sent._asdict())
    return redirect(request, with_next("/sign-in", safe_next_path(next)))


@router.post("/check-email")
async def redeem_code(request: Request, state: CurrentState, form: BrowserForm) -> Response:
    flow = SignInFlow(request, state, form)
    asked_at = form["form"] if form["form"] in _FORMS else "/sign-in/link"
    # Which email went out depends on whether the address had an account, and only its owner may learn that.
    kinds: dict[str, list[EmailKind]] = {"/forgot-password": ["recovery"], "/sign-up": ["signup", "magiclink"]}
    try:
        email, code = flow.checked_email(), _digits(form["code"])
        async with (await flow.count(CODES, email)).refund_unless_refused():
            session, kind = await flow.auth.with_emailed_code(email, code, kinds.get(asked_at, ["magiclink", "signup"]))
    except Refused as refusal:
        return await flow.page("check_email.html", refusal, form=asked_at)
    return await flow.finish(session, _PAGE_AFTER.get(kind))


def _digits(typed: str) -> str:
    """As pasted or typed, perhaps in groups, or on a keyboard with full-width digits."""
    code = re.sub(r"[\s-]", "", unicodedata.normalize("NFKC", typed))
    if not re.fullmatch(r"[0-9]{6,10}", code):
        raise Refused("Enter the code from the email. It has only digits.")
    return code


@router.get("/auth/confirm")
async def show_link_confirmation(
    request: Request, token_hash: str, type: _LinkKind, email: str = "", next: str = ""
) -> Response:
    """Mail scanners and link previews open links too, so only the button on this page spends one."""
    pending = PendingSignIn.read(request)
    next_path = next or (pending.next_path if pending else f"{SIGNED_IN_PAGE}?elsewhere=1")
    return render(
        request,
        "one_time_link.html",
        forms_may_leave=True,
        kind=type,
        email=email if is_address(email) else "",
        elsewhere=not (next or pending),
        next=safe_next_path(next_path),
    )


@router.post("/auth/confirm")
async def redeem_link(
    request: Request, state: CurrentState, form: BrowserForm, token_hash: str, type: _LinkKind
) -> Response:
    flow = SignInFlow(request, state, {**request.query_params, **form})
    try:
        email = flow.checked_email()
    except Refused as refusal:
        return render_refusal(request, "one_time_link.html", refusal, kind=type, next=flow.next_path)
    try:
        async with (await flow.count(LINKS)).refund_unless_refused():
            session = await flow.auth.with_token_hash(token_hash, type)
    except AuthRefused:
        return _to_sign_in(request, flow, "link_expired")
    # Anybody can put another's address in a link of their own.
    if (session.user.email or "").lower() != email:
        await flow.auth.sign_out(session.access_token)
        return _to_sign_in(request, flow, "link_of_another")
    return await flow.finish(session, _PAGE_AFTER.get(type))


def _to_sign_in(request: Request, flow: SignInFlow, notice: str) -> Response:
    next_path = "" if flow.next_path.startswith(SIGNED_IN_PAGE) else flow.next_path
    return redirect(request, with_next("/sign-in", safe_next_path(next_path)), notice)
