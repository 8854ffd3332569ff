"""The form that makes a personal token for a CalDAV client, and the steps to set that client up."""

from typing import NamedTuple

from fastapi import APIRouter, Request, Response

from duebook.services.personal_tokens import create_token
from duebook.web.browser_session import CheckedForm, SignedIn
from duebook.web.flash import redirect_with_flash, take_flash
from duebook.web.rendering import redirect, render

router = APIRouter(prefix="/account/caldav", include_in_schema=False)


class DevicePassword(NamedTuple):
    secret: str


@router.post("")
async def create(request: Request, user: SignedIn, form: CheckedForm) -> Response:
    made = DevicePassword(await create_token(user.repository, form["name"]))
    return redirect_with_flash(request, "/account/caldav/new", made)


@router.get("/new")
async def show_steps(request: Request, user: SignedIn) -> Response:
    if made := take_flash(request, DevicePassword):
        return render(request, "caldav_steps.html", secret=made.secret, email=user.email)
    return redirect(request, "/account", "token_not_shown")
