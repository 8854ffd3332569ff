"""Answering a CalDAV request, which signs in with the account's address and a personal token."""

from base64 import b64decode

from fastapi import Request, Response

from duebook.auth.supabase.connection import TooManyAttempts
from duebook.caldav import ALLOWED_METHODS
from duebook.caldav.calendars import open_account, steps_of
from duebook.caldav.dav_xml import DavError
from duebook.caldav.methods import METHODS, DavRequest
from duebook.caldav.parsing import RESOURCE_BYTES
from duebook.domain import limits
from duebook.domain.caller import TokenCaller
from duebook.domain.errors import Refused, SessionEnded, Unavailable
from duebook.domain.text import sha256_hex
from duebook.network.bodies import BodyTooLarge, read_body
from duebook.state import AppState
from duebook.web.sign_in_limits import Attempt, RateLimit, network_of

_PASSWORDS = RateLimit("caldav", per_network="300 per 5 minutes", per_email="30 per 5 minutes")
_HEADERS = {
    "DAV": "1, 3, calendar-access, extended-mkcol",
    "Allow": ", ".join(ALLOWED_METHODS),
    "Cache-Control": "private, no-cache",
    "X-Content-Type-Options": "nosniff",
}


async def respond(request: Request, state: AppState) -> Response:
    try:
        response = Response() if request.method == "OPTIONS" else await _answer(request, state)
    except DavError as error:
        response = error.response()
    except SessionEnded:
        response = DavError(401, "Sign in with your email address, and a personal token as the password.").response()
        response.headers["WWW-Authenticate"] = 'Basic realm="Duebook", charset="UTF-8"'
    except (Refused, Unavailable) as error:
        response = DavError(_status_of(error), str(error)).response()
        if isinstance(error, TooManyAttempts | Unavailable):
            response.headers["Retry-After"] = str(getattr(error, "seconds", 5))
    response.headers.update(_HEADERS)
    return response


def _status_of(error: Refused | Unavailable) -> int:
    if error.code in ("todo_quota", "storage_quota"):
        return 507
    return {TooManyAttempts: 429, BodyTooLarge: 413}.get(type(error), 403) if isinstance(error, Refused) else 503


async def _answer(request: Request, state: AppState) -> Response:
    caller = await _sign_in(request, state)
    if delay := await state.limiter.call_delay(caller.user_id):
        raise TooManyAttempts(delay)
    most = RESOURCE_BYTES if request.method == "PUT" else limits.REQUEST_BYTES
    body = await read_body(request.receive, request.headers.get("content-length"), most)
    account = await open_account(state.database.repository(caller), caller)
    steps = steps_of(request.scope["raw_path"].decode(errors="replace"))
    return await METHODS[request.method](DavRequest(account, steps, request.headers, body))


async def _sign_in(request: Request, state: AppState) -> TokenCaller:
    scheme, _, encoded = request.headers.get("authorization", "").partition(" ")
    try:
        address, _, password = b64decode(encoded).decode().partition(":")
    except ValueError:
        raise SessionEnded from None
    if scheme.lower() != "basic":
        raise SessionEnded
    address, client_ip = address.strip().lower(), request.client.host if request.client else ""
    # By network too, so that no stranger can lock an address out.
    attempt = Attempt(state.limiter, _PASSWORDS, client_ip, sha256_hex(f"{network_of(client_ip)} {address}"))
    await attempt.count()
    async with attempt.refund_unless_refused():
        caller = await state.personal_tokens.verify(password.strip())
        if not address or address != caller.email.lower():
            raise SessionEnded
    return caller
