"""The assistants that a person has connected, on /account."""

from typing import Any
from uuid import UUID

from fastapi import APIRouter, Request, Response

from duebook.auth.redirects import destination_of
from duebook.domain.errors import Refused
from duebook.web.browser_session import BrowserUser, CheckedForm, SignedIn
from duebook.web.rendering import redirect

router = APIRouter(prefix="/account", include_in_schema=False)


async def assistants_section(user: BrowserUser) -> dict[str, Any]:
    connections = await user.repository.connections.read()
    return {"assistants": [(each, destination_of(each.redirect_uri)) for each in connections]}


@router.post("/disconnect")
async def disconnect(request: Request, user: SignedIn, form: CheckedForm) -> Response:
    try:
        connection_id = UUID(form["id"])
    except ValueError:
        raise Refused("That is not one of your assistants. Reload the page and try again.") from None
    await user.repository.connections.disconnect(connection_id)
    return redirect(request, "/account", "disconnected")
