"""Flash data, for post/redirect/get: a form's result is shown by a page of its own, so a reload never acts again.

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

Flash = TypeVar("Flash")

FLASH_SECONDS = 3600
# Browsers drop a cookie of more than 4,096 bytes.
_COOKIE_BYTES = 3000
_UNPACKED_BYTES = 64 * 1024


class _Entry(msgspec.Struct, array_like=True):
    key: str
    kind: str
    until: int
    content: msgspec.Raw


def redirect_with_flash(request: Request, page: str, flash: object) -> RedirectResponse:
    """Redirects to `page`, where `read_flash` gives `flash` back: a dataclass, Struct or NamedTuple.

    Several tabs can each show their own. The oldest make way when the cookie is full.
    """
    key, until = secrets.token_hex(4), int(time.time()) + FLASH_SECONDS
    entries = [_Entry(key, type(flash).__name__, until, msgspec.Raw(msgspec.json.encode(flash))), *_entries(request)]
    while len(packed := _pack(entries)) > _COOKIE_BYTES:
        entries.pop()
    Cookies(request).set(Cookie.FLASH, packed, FLASH_SECONDS)
    return redirect(request, str(URL(page).include_query_params(flash=key)))


def read_flash(request: Request, kind: type[Flash]) -> Flash | None:
    """None in another browser, after an hour or signing out, and for one that was too large to carry."""
    wanted = request.query_params.get("flash"), kind.__name__
    for entry in _entries(request):
        if (entry.key, entry.kind) == wanted:
            with suppress(msgspec.DecodeError):
                return msgspec.json.decode(entry.content, type=kind)
    return None


def take_flash(request: Request, kind: type[Flash]) -> Flash | None:
    """As `read_flash`, but only once: for a secret that should not stay in the browser."""
    if flash := read_flash(request, kind):
        others = [each for each in _entries(request) if each.key != request.query_params["flash"]]
        Cookies(request).set(Cookie.FLASH, _pack(others), FLASH_SECONDS)
    return flash


def _pack(entries: list[_Entry]) -> str:
    return base64.urlsafe_b64encode(zlib.compress(msgspec.json.encode(entries))).decode().rstrip("=")


def _entries(request: Request) -> list[_Entry]:
    try:
        compressed = base64.urlsafe_b64decode(Cookies(request).get(Cookie.FLASH) + "==")
        entries = msgspec.json.decode(zlib.decompressobj().decompress(compressed, _UNPACKED_BYTES), type=list[_Entry])
    except (ValueError, zlib.error, msgspec.DecodeError, RecursionError):
        return []
    return [each for each in entries if each.until > time.time()]
