"""/account: a person's settings, assistants, shared lists and data."""

from typing import Any
from uuid import UUID

from fastapi import APIRouter, Request, Response

from duebook.auth.redirects import destination_of
from duebook.domain.dates import zone_names
from duebook.domain.errors import Refused
from duebook.domain.limits import NAME_CHARACTERS
from duebook.services.change_settings import update_settings
from duebook.services.delete_account import delete_account
from duebook.web.browser_session import BrowserForm, BrowserUser, CheckedForm, SignedIn, sign_out
from duebook.web.pages.members import members_section
from duebook.web.pages.reminder_devices import reminders_section
from duebook.web.pages.subscriptions import subscriptions_section
from duebook.web.rendering import redirect, render, render_refusal

DELETE_CONFIRMATION = "delete"

router = APIRouter(prefix="/account", include_in_schema=False)


async def _overview(user: BrowserUser) -> dict[str, Any]:
    overview = await user.repository.lists.read_overview()
    workspace = overview.workspace
    # IANA also keeps old aliases, like EST5EDT, which would only clutter the choice.
    zones = {name for name in zone_names().values() if "/" in name and not name.startswith("Etc/")}
    return {
        "workspace": workspace,
        "email": user.email,
        "assistants": [(each, destination_of(each.redirect_uri)) for each in await user.repository.connections.read()],
        "tokens": await user.repository.personal_tokens.read(),
        **members_section(overview),
        **await subscriptions_section(user),
        **await reminders_section(user, workspace),
        "zones": sorted(zones | {"UTC", workspace.zone.key}),
        "name_limit": NAME_CHARACTERS,
    }


@router.get("")
async def show_account(request: Request, user: SignedIn) -> Response:
    return render(request, "account.html", **await _overview(user))


@router.post("/profile")
async def save_profile(request: Request, user: SignedIn, form: CheckedForm) -> Response:
    try:
        await update_settings(user.repository, timezone=form["timezone"], display_name=form["display_name"])
    except Refused as refusal:
        return render_refusal(request, "account.html", refusal, **await _overview(user), typed=form)
    return redirect(request, "/account", "saved")


@router.post("/disconnect")
async def disconnect_assistant(request: Request, user: SignedIn, form: CheckedForm) -> Response:
    try:
        connection_id = UUID(form["id"])
    except ValueError:
        raise Refused("That is not one of your assistants. Reload the page and try again.") from None
    await user.repository.connections.disconnect(connection_id)
    return redirect(request, "/account", "disconnected")


@router.post("/sign-out")
async def sign_out_here(request: Request, _: BrowserForm) -> Response:
    await sign_out(request)
    return redirect(request, "/", "signed_out")


@router.get("/delete")
async def ask_before_deleting(request: Request, user: SignedIn) -> Response:
    return render(request, "delete_account.html", email=user.email, word=DELETE_CONFIRMATION)


@router.post("/delete")
async def delete(request: Request, user: SignedIn, form: CheckedForm) -> Response:
    if form["confirmation"].strip().lower() != DELETE_CONFIRMATION:
        refusal = Refused(f"Nothing was deleted. Type “{DELETE_CONFIRMATION}” to confirm.")
        return render_refusal(request, "delete_account.html", refusal, email=user.email, word=DELETE_CONFIRMATION)
    await delete_account(user.repository)
    await sign_out(request)
    return redirect(request, "/", "deleted")
