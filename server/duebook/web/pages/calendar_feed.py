"""The calendar feed, and the forms that make, replace and end its link."""

from fastapi import APIRouter, HTTPException, Request, Response

from duebook.auth.supabase.connection import TooManyAttempts
from duebook.domain.text import digest
from duebook.services import publish_calendar
from duebook.state import CurrentState
from duebook.web.browser_session import CheckedForm, SignedIn
from duebook.web.rendering import redirect, render

router = APIRouter()

_FETCHES = "60/minute"
_PRIVATE = {
    "Cache-Control": "private, no-cache",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "X-Robots-Tag": "noindex",
}


@router.api_route("/calendar/{secret}.ics", methods=["GET", "HEAD"])
async def calendar(request: Request, secret: str, state: CurrentState) -> Response:
    if delay := await state.limiter.attempt_delay(f"feed {digest(secret)}", _FETCHES):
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
async def new_link(request: Request, user: SignedIn, _: CheckedForm, state: CurrentState) -> Response:
    link = f"{state.settings.public_url}/calendar/{await publish_calendar.replace_secret(user.repository)}.ics"
    return render(request, "calendar_link.html", link=link, webcal_link="webcal:" + link.partition(":")[2])


@router.post("/account/calendar/off")
async def turn_off(request: Request, user: SignedIn, _: CheckedForm) -> Response:
    await publish_calendar.turn_off(user.repository)
    return redirect(request, "/account", notice="saved")
