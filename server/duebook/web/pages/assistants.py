"""The assistants that a person has connected, on /account."""

from typing import Any
from uuid import UUID

from fastapi import APIRouter, Request, Response

from duebook.domain.errors import Refused
from duebook.web.browser_session import BrowserUser, CheckedForm, SignedIn
from duebook.web.rendering import redirect

router = APIRouter(prefix="/account", include_in_schema=False)


async def assistants_section(user: BrowserUser) -> dict[str, Any]:
    return {"grants": await user.grants.given()}


@router.post("/disconnect")
async def disconnect(request: Request, user: SignedIn, form: CheckedForm) -> Response:
    try:
        client_id = UUID(form["client_id"])
    except ValueError:
        raise Refused("That is not one of your assistants.") from None
    await user.grants.revoke(client_id)
    return redirect(request, "/account", "disconnected")
