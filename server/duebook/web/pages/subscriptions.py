"""The events that a person's assistants and tokens have subscribed to."""

from typing import Any

from fastapi import APIRouter, Request, Response

from duebook.domain.text import storable
from duebook.network.guarded_client import https_url
from duebook.web.browser_session import BrowserUser, CheckedForm, SignedIn
from duebook.web.rendering import redirect

router = APIRouter(include_in_schema=False)


async def subscriptions_section(user: BrowserUser) -> dict[str, Any]:
    """Only an address's host is shown, as its path may hold a secret."""
    subscriptions = await user.repository.subscriptions.read()
    return {"subscriptions": [(each, https_url(each.url).netloc.decode()) for each in subscriptions]}


@router.post("/account/end-subscription")
async def end_subscription(request: Request, user: SignedIn, form: CheckedForm) -> Response:
    await user.repository.subscriptions.stop(storable(form["id"]))
    return redirect(request, "/account", "subscription_ended")
