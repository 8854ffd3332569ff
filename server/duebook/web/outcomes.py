"""Post, redirect, get: a form's result is shown by a page of its own, so a reload never acts again.

The result may be a secret that the database keeps only as a hash. It travels in a cookie, never in an address, and so
stays in this browser, out of logs and history, and reaches any replica.
"""

import base64
import secrets
import time
import zlib
from contextlib import suppress
from typing import TypeVar

import msgspec
from fastapi import Request
from fastapi.responses import RedirectResponse
from starlette.datastructures import URL

from duebook.web.middleware.cookies import Cookie, Cookies
from duebook.web.rendering import redirect

Outcome = TypeVar("Outcome")

KEPT_SECONDS = 3600
# Browsers drop a cookie of more than 4,096 bytes.
_COOKIE_BYTES = 3000
_UNPACKED_BYTES = 64 * 1024


class _Kept(msgspec.Struct, array_like=True):
    key: str
    kind: str
    until: int
    content: msgspec.Raw


def show_outcome(request: Request, page: str, outcome: object) -> RedirectResponse:
    """Redirects to `page`, where `read_outcome` gives `outcome` back: a dataclass, Struct or NamedTuple.

    Several tabs can each show their own. The oldest make way when the cookie is full.
    """
    key, until = secrets.token_hex(4), int(time.time()) + KEPT_SECONDS
    kept = [_Kept(key, type(outcome).__name__, until, msgspec.Raw(msgspec.json.encode(outcome))), *_kept(request)]
    while len(packed := _pack(kept)) > _COOKIE_BYTES:
        kept.pop()
    Cookies(request).set(Cookie.OUTCOMES, packed, KEPT_SECONDS)
    return redirect(request, str(URL(page).include_query_params(outcome=key)))


def read_outcome(request: Request, kind: type[Outcome]) -> Outcome | None:
    """None in another browser, after an hour or signing out, and for one that was too large to carry."""
    wanted = request.query_params.get("outcome"), kind.__name__
    for kept in _kept(request):
        if (kept.key, kept.kind) == wanted:
            with suppress(msgspec.DecodeError):
                return msgspec.json.decode(kept.content, type=kind)
    return None


def _pack(kept: list[_Kept]) -> str:
    return base64.urlsafe_b64encode(zlib.compress(msgspec.json.encode(kept))).decode().rstrip("=")


def _kept(request: Request) -> list[_Kept]:
    try:
        compressed = base64.urlsafe_b64decode(Cookies(request).get(Cookie.OUTCOMES) + "==")
        kept = msgspec.json.decode(zlib.decompressobj().decompress(compressed, _UNPACKED_BYTES), type=list[_Kept])
    except (ValueError, zlib.error, msgspec.DecodeError, RecursionError):
        return []
    return [each for each in kept if each.until > time.time()]
