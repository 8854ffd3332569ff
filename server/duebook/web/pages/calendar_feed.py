"""The calendar feed, and the forms that make, replace and end its link."""

from typing import NamedTuple

from fastapi import APIRouter, HTTPException, Request, Response

from duebook.auth.supabase.connection import TooManyAttempts
from duebook.domain.text import sha256_hex
from duebook.services import publish_calendar
from duebook.services.change_settings import read_profile
from duebook.state import CurrentState
from duebook.web.browser_session import CheckedForm, SignedIn
from duebook.web.flash import read_flash, redirect_with_flash
from duebook.web.rendering import redirect, render

router = APIRouter()

_FETCHES = "60/minute"
_PRIVATE = {
    "Cache-Control": "private, no-cache",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "X-Robots-Tag": "noindex",
}


class NewCalendarLink(NamedTuple):
    secret: str


@router.api_route("/calendar/{secret}.ics", methods=["GET", "HEAD"])
async def calendar(request: Request, secret: str, state: CurrentState) -> Response:
    if delay := await state.limiter.attempt_delay(f"feed {sha256_hex(secret)}", _FETCHES):
        raise TooManyAttempts(delay)
    found = await publish_calendar.find_feed(state.database, secret)
    if found is None:
        raise HTTPException(404, "This calendar link was replaced or turned off. Get a new one on your account page.")
    tag = f'"{found.version}"'
    headers = _PRIVATE | {"ETag": f"W/{tag}"}
    if tag in request.headers.get("if-none-match", ""):
        return Response(status_code=304, headers=headers)
    return Response(await found.render(), headers=headers, media_type="text/calendar")


@router.post("/account/calendar")
async def new_link(request: Request, user: SignedIn, form: CheckedForm) -> Response:
    # A page from before the link was made still offers to get one.
    if not form["replace"] and (await read_profile(user.repository)).has_feed:
        return redirect(request, "/account/calendar/replace")
    made = NewCalendarLink(await publish_calendar.replace_secret(user.repository))
    return redirect_with_flash(request, "/account/calendar/link", made)


@router.get("/account/calendar/replace")
async def ask_before_replacing(request: Request, _: SignedIn) -> Response:
    return render(request, "calendar_replace.html")


@router.get("/account/calendar/link")
async def show_link(request: Request, _: SignedIn, state: CurrentState) -> Response:
    made = read_flash(request, NewCalendarLink)
    if made is None:
        return redirect(request, "/account", "link_not_shown")
    if not await publish_calendar.feed_exists(state.database, made.secret):
        return redirect(request, "/account", "calendar_link_ended")
    link = f"{state.settings.public_url}/calendar/{made.secret}.ics"
    return render(request, "calendar_link.html", link=link, webcal_link="webcal:" + link.partition(":")[2])


@router.post("/account/calendar/off")
async def turn_off(request: Request, user: SignedIn, _: CheckedForm) -> Response:
    await publish_calendar.turn_off(user.repository)
    return redirect(request, "/account", "calendar_off")
