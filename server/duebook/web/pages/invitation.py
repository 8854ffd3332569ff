"""An invitation link, opened in a browser."""

from fastapi import APIRouter, Request, Response

from duebook.domain.limits import NAME_CHARACTERS
from duebook.services import share
from duebook.services.change_settings import read_profile, update_settings
from duebook.web.browser_session import CheckedForm, SignedIn, sign_out
from duebook.web.rendering import redirect, render, with_next

router = APIRouter(include_in_schema=False)


@router.get("/join/{secret}")
async def show_invitation(request: Request, user: SignedIn, secret: str) -> Response:
    invitation = await share.read_invitation(user.repository, secret)
    profile = await read_profile(user.repository)
    return render(
        request, "invitation.html", invitation=invitation, profile=profile, email=user.email, name_limit=NAME_CHARACTERS
    )


@router.post("/join/{secret}")
async def accept_invitation(request: Request, user: SignedIn, form: CheckedForm, secret: str) -> Response:
    if form["action"] == "switch":
        await sign_out(request, user)
        return redirect(request, with_next("/sign-in", request.url.path))
    # The name first: if it is refused, the link has not been spent.
    await update_settings(user.repository, display_name=form["display_name"])
    invitation = await share.join(user.repository, secret)
    return render(request, "invitation.html", invitation=invitation, accepted=True)
