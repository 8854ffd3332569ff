"""Where a person's reminders ring: their devices, email and the digest."""

from datetime import datetime, time
from typing import Any, Literal

import msgspec
from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import JSONResponse

from duebook.auth.supabase.connection import TooManyAttempts
from duebook.domain.errors import Refused
from duebook.domain.reminders import Subscription
from duebook.domain.workspace import Workspace
from duebook.network.bodies import BodyTooLarge, read_body
from duebook.reminders.message_text import when
from duebook.services import manage_devices
from duebook.services.change_settings import update_settings
from duebook.state import CurrentState
from duebook.web.browser_session import FORM_BYTES, BrowserUser, CheckedForm, SignedIn, SignedInApi
from duebook.web.rendering import redirect

router = APIRouter(include_in_schema=False)

_TESTS = "6/hour"
_DIGEST_TIMES = {f"{hour:02}:{minute}" for hour in range(5, 12) for minute in ("00", "30")}
_NO_STORE = {"Cache-Control": "no-store"}
# The first that a User-Agent holds: most of them also claim to be the later ones.
_BROWSERS = {"Edg": "Edge", "OPR/": "Opera", "Samsung": "Samsung Internet", "Firefox": "Firefox", "Chrome": "Chrome"}
_SYSTEMS = {"iPhone": "iPhone", "iPad": "iPad", "Android": "Android", "CrOS": "ChromeOS", "Windows": "Windows"}


def device_name(user_agent: str) -> str:
    def first(names: dict[str, str]) -> str | None:
        return next((name for mark, name in names.items() if mark in user_agent), None)

    browser = first(_BROWSERS | {"AppleWebKit": "Safari"}) or "A browser"
    system = first(_SYSTEMS | {"Macintosh": "Mac", "Linux": "Linux"})
    return f"{browser} on {system}" if system else browser


async def reminders_section(user: BrowserUser, workspace: Workspace) -> dict[str, Any]:
    channels, digest = user.repository.channels, workspace.profile.digest
    chosen = digest.strftime("%H:%M") if digest is not None else None
    devices = [
        {
            "id": device.id,
            "name": device.name,
            "added": when(device.added_at.astimezone(workspace.zone).date(), workspace.now, workspace.zone),
            "is_this_one": device.session_id == user.caller.session_id,
            "works": device.push_key == channels.push_key,
        }
        for device in await manage_devices.read_devices(user.repository)
    ]
    times = sorted(_DIGEST_TIMES | {chosen} if chosen else _DIGEST_TIMES)
    return {"channels": channels, "devices": devices, "digest_times": times, "chosen_digest": chosen}


@router.get("/reminders/key")
async def show_key(state: CurrentState) -> Response:
    """For `duebook doctor`. It is the public half, which every push carries."""
    return JSONResponse({"push_key": state.channels.available.push_key}, headers=_NO_STORE)


@router.get("/reminders/device")
async def show_this_device(user: SignedInApi, state: CurrentState) -> Response:
    """What static/reminders/allow.js needs, to offer its button or to renew a subscription."""
    if delay := await state.limiter.call_delay(user.caller.user_id):
        raise TooManyAttempts(delay)
    known = [
        {"push_key": device.push_key, "endpoint_hash": device.endpoint_hash}
        for device in await manage_devices.read_devices(user.repository)
        if device.session_id == user.caller.session_id
    ]
    return JSONResponse(
        {"push_key": state.channels.available.push_key, "device": known[0] if known else None}, headers=_NO_STORE
    )


@router.post("/reminders/device")
async def allow_this_device(request: Request, user: SignedInApi, state: CurrentState) -> Response:
    if delay := await state.limiter.call_delay(user.caller.user_id):
        raise TooManyAttempts(delay)
    if (push := state.channels.push) is None:
        raise Refused("This server is not set up to ring devices.")
    try:
        body = await read_body(request.receive, request.headers.get("content-length"), FORM_BYTES)
        subscription = msgspec.json.decode(body, type=Subscription)
    except BodyTooLarge as refusal:
        raise HTTPException(413, str(refusal)) from None
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        raise Refused("That is not a Web Push subscription.") from None
    name, service = device_name(request.headers.get("user-agent", "")), push.route_for(subscription)
    await manage_devices.add_device(user.repository, subscription, name, service, push.push_key)
    return JSONResponse({}, headers=_NO_STORE)


@router.post("/account/reminders")
async def save_settings(request: Request, user: SignedIn, form: CheckedForm) -> Response:
    digest: time | Literal["off"]
    try:
        digest = "off" if form["digest"] == "off" else datetime.strptime(form["digest"], "%H:%M").time()
    except ValueError:
        raise Refused("Choose a time for the digest, or Off.") from None
    wants_email = {"on": True, "off": False}.get(form["email_reminders"])  # absent where the server sends none
    await update_settings(user.repository, digest=digest, email_reminders=wants_email)
    return redirect(request, "/account", "saved")


@router.post("/account/reminders/remove-device")
async def remove_device(request: Request, user: SignedIn, form: CheckedForm) -> Response:
    await manage_devices.remove_device(user.repository, form["id"])
    return redirect(request, "/account", "device_removed")


@router.post("/account/reminders/test")
async def send_test(request: Request, user: SignedIn, _: CheckedForm, state: CurrentState) -> Response:
    if delay := await state.limiter.attempt_delay(f"test reminder {user.caller.user_id}", _TESTS):
        raise TooManyAttempts(delay)
    is_on_its_way = await manage_devices.send_test(user.repository)
    return redirect(request, "/account", "test_sent" if is_on_its_way else "test_has_nowhere_to_go")
