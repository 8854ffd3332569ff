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
from duebook.web.outcomes import read_outcome, show_outcome
from duebook.web.rendering import own_path, redirect, render, render_refusal, with_next
from duebook.web.sign_in_attempts import CODES, EMAILS, LINKS
from duebook.web.sign_in_step import SIGNED_IN_PAGE, Pending, SignInStep, is_address

router = APIRouter(include_in_schema=False)

_FORMS = {"/sign-up": "sign_up.html", "/sign-in/link": "sign_in_link.html", "/forgot-password": "forgot_password.html"}
# No password is taken before the address is confirmed, so nobody can leave one on an address that is not theirs.
_PAGE_AFTER = {"signup": "/first-password", "invite": "/first-password", "recovery": "/new-password"}
_LinkKind = EmailKind | Literal["invite", "email"]


class EmailSent(NamedTuple):
    email: str
    form: str
    error: str = ""  # why no new email went out


async def ask_address(request: Request, state: CurrentState, next: str = "") -> Response:
    return await SignInStep(request, state, {"next": next}).page(_FORMS[request.url.path])


async def send_email(request: Request, state: CurrentState, form: BrowserForm) -> Response:
    step, path = SignInStep(request, state, form), request.url.path
    try:
        email = step.checked_email()
        async with (await step.count(EMAILS, email)).only_if_done():
            await (step.auth.send_reset_email if path == "/forgot-password" else step.auth.send_sign_in_email)(email)
    except Refused as refusal:
        if not (form["resend"] or isinstance(refusal, EmailAlreadySent)):
            return await step.page(_FORMS[path], refusal)
        sent = EmailSent(step.email, path, str(refusal))  # the last email's code still needs its field
    else:
        await step.remember()
        sent = EmailSent(email, path)
    return show_outcome(request, with_next("/check-email", step.next_path), sent)


for _path in _FORMS:
    router.add_api_route(_path, ask_address)
    router.add_api_route(_path, send_email, methods=["POST"])


@router.get("/check-email")
async def wait_for_code(request: Request, next: str = "") -> Response:
    if sent := read_outcome(request, EmailSent):
        return render(request, "check_email.html", forms_may_leave=True, next=own_path(next), **sent._asdict())
    return redirect(request, with_next("/sign-in", own_path(next)))


@router.post("/check-email")
async def use_code(request: Request, state: CurrentState, form: BrowserForm) -> Response:
    step = SignInStep(request, state, form)
    asked_at = form["form"] if form["form"] in _FORMS else "/sign-in/link"
    # Which email went out depends on whether the address had an account, and only its owner may learn that.
    kinds: dict[str, list[EmailKind]] = {"/forgot-password": ["recovery"], "/sign-up": ["signup", "magiclink"]}
    try:
        email, code = step.checked_email(), _digits(form["code"])
        async with (await step.count(CODES, email)).only_if_refused():
            session, kind = await step.auth.with_emailed_code(email, code, kinds.get(asked_at, ["magiclink", "signup"]))
    except Refused as refusal:
        return await step.page("check_email.html", refusal, form=asked_at)
    return await step.finish(session, _PAGE_AFTER.get(kind))


def _digits(typed: str) -> str:
    """As pasted or typed, perhaps in groups, or on a keyboard with full-width digits."""
    code = re.sub(r"[\s-]", "", unicodedata.normalize("NFKC", typed))
    if not re.fullmatch(r"[0-9]{6,10}", code):
        raise Refused("Enter the code from the email. It has only digits.")
    return code


@router.get("/auth/confirm")
async def offer_link(request: Request, token_hash: str, type: _LinkKind, email: str = "", next: str = "") -> Response:
    """Mail scanners and link previews open links too, so only the button on this page spends one."""
    pending = Pending.read(request)
    next_path = next or (pending.next_path if pending else f"{SIGNED_IN_PAGE}?elsewhere=1")
    return render(
        request,
        "one_time_link.html",
        forms_may_leave=True,
        kind=type,
        email=email if is_address(email) else "",
        elsewhere=not (next or pending),
        next=own_path(next_path),
    )


@router.post("/auth/confirm")
async def spend_link(
    request: Request, state: CurrentState, form: BrowserForm, token_hash: str, type: _LinkKind
) -> Response:
    step = SignInStep(request, state, {**request.query_params, **form})
    try:
        email = step.checked_email()
    except Refused as refusal:
        return render_refusal(request, "one_time_link.html", refusal, kind=type, next=step.next_path)
    try:
        async with (await step.count(LINKS)).only_if_refused():
            session = await step.auth.with_token_hash(token_hash, type)
    except AuthRefused:
        return _to_sign_in(request, step, "link_expired")
    # Anybody can put another's address in a link of their own.
    if (session.user.email or "").lower() != email:
        await step.auth.sign_out(session.access_token)
        return _to_sign_in(request, step, "link_of_another")
    return await step.finish(session, _PAGE_AFTER.get(type))


def _to_sign_in(request: Request, step: SignInStep, notice: str) -> Response:
    next_path = "" if step.next_path.startswith(SIGNED_IN_PAGE) else step.next_path
    return redirect(request, with_next("/sign-in", own_path(next_path)), notice)
