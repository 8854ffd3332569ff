"""An invitation link, opened in a browser."""

from typing import Any

from fastapi import APIRouter, Request, Response
from msgspec import structs

from duebook.domain.errors import Refused
from duebook.domain.limits import NAME_CHARACTERS
from duebook.services import share
from duebook.services.change_settings import update_settings
from duebook.web.browser_session import BrowserUser, CheckedForm, SignedIn, sign_out
from duebook.web.rendering import redirect, render, render_refusal, safe_next_path, with_next

router = APIRouter(include_in_schema=False)


async def _offer(user: BrowserUser, secret: str) -> dict[str, Any]:
    invitation = await share.read_invitation(user.repository, secret)
    workspace = await user.repository.lists.read_workspace()
    joined = workspace.list_called(invitation.list_name) if invitation.is_member else None
    return {
        "invitation": invitation,
        "gives_more": joined is None or joined.role != invitation.role,
        # An assistant can make a link for someone who has yet to choose a name.
        "owner_has_name": structs.replace(workspace.profile, display_name=invitation.owner_name).has_name,
        "name": workspace.profile.display_name if workspace.profile.has_name else "",
        "name_limit": NAME_CHARACTERS,
        "email": user.email,
    }


@router.get("/join/{secret}")
async def show_invitation(request: Request, user: SignedIn, secret: str) -> Response:
    return render(request, "invitation.html", **await _offer(user, secret))


@router.post("/join/{secret}")
async def accept_invitation(request: Request, user: SignedIn, form: CheckedForm, secret: str) -> Response:
    here = safe_next_path(request.url.path)
    if form["action"] == "switch":
        await sign_out(request)
        return redirect(request, with_next("/sign-in", here))
    offer = await _offer(user, secret)
    try:
        # The name first: if it is refused, the link has not been spent.
        await update_settings(user.repository, display_name=form["display_name"])
        await share.join(user.repository, secret)
    except Refused as refusal:
        return render_refusal(request, "invitation.html", refusal, **offer | {"name": form["display_name"]})
    return redirect(request, here)
