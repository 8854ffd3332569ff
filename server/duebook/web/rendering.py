"""Rendering pages with their strict headers, moving between them, and the pages that errors become."""

import re
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

import jinja2
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, JSONResponse, RedirectResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.routing import Match

from duebook.auth.supabase.accounts import EmailNotSent
from duebook.auth.supabase.connection import TooManyAttempts
from duebook.domain.errors import Refused, SessionEnded, Unavailable
from duebook.web.browser_session import clear_session_cookies
from duebook.web.middleware.cookies import Cookie, Cookies, SendQueuedCookies

HOME_PAGE = "/app"
_FOLDER = Path(__file__).parent
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; frame-ancestors 'none'"
)
# Addresses can hold an invitation's secret, so none is ever sent as a Referer.
_PRIVATE = {"Cache-Control": "no-store", "Referrer-Policy": "no-referrer"}
_STRICT = _PRIVATE | {"X-Frame-Options": "DENY", "X-Content-Type-Options": "nosniff"}
# Browsers read `//host`, `/\host` and `/<tab>/host` as other sites.
_OWN_PATH = re.compile(r"/(?!/)[\w\-.~/?=&%+]{0,2500}", re.ASCII)
_HEADINGS = {
    403: "That did not go through",
    404: "There is no such page",
    413: "That is too large",
    429: "One moment",
    500: "Something went wrong",
    503: "Back in a moment",
}

_templates = jinja2.Environment(
    loader=jinja2.FileSystemLoader(_FOLDER / "templates"), autoescape=True, trim_blocks=True, lstrip_blocks=True
)


def safe_next_path(wanted: str) -> str:
    """Where to go next, if that is on this site."""
    return wanted if _OWN_PATH.fullmatch(wanted) else HOME_PAGE


def with_next(path: str, next_path: str) -> str:
    return path if next_path == HOME_PAGE else f"{path}?{urlencode({'next': next_path})}"


_templates.globals["with_next"] = with_next


def render(
    request: Request, template: str, *, status_code: int = 200, forms_may_leave: bool = False, **context: Any
) -> HTMLResponse:
    """`forms_may_leave` is for pages whose forms end at an assistant or a sign-in provider.

    Browsers apply `form-action` to every redirect that follows a form, and those hops cannot be known here.
    """
    cookies, settings = Cookies(request), request.app.state.duebook.settings
    shared = {
        "settings": settings,
        "path": request.url.path,
        "signed_in": bool(cookies.get(Cookie.REFRESH)),
        "csrf_token": cookies.csrf_token(),
        "notice": cookies.take(Cookie.NOTICE),
        "just_signed_out": bool(cookies.take(Cookie.SIGNED_OUT)),
        "shows_account": getattr(request.state, "shows_account", False),
        # A form that was refused comes back in place, with what was typed. Its reload must not send it again.
        "reloads_as": _page_of_form(request) if request.method == "POST" and status_code >= 400 else "",
    }
    headers = _STRICT | {"Content-Security-Policy": _POLICY if forms_may_leave else f"{_POLICY}; form-action 'self'"}
    if settings.public_url.startswith("https:"):
        headers["Strict-Transport-Security"] = "max-age=31536000"
    return HTMLResponse(_templates.get_template(template).render(shared | context), status_code, headers)


def redirect(request: Request, url: str, notice: str | None = None) -> RedirectResponse:
    """`notice` names one of the messages in notices.html. It travels in a cookie, so no link can fake it."""
    if notice:
        Cookies(request).set(Cookie.NOTICE, notice, seconds=60)
    return RedirectResponse(url, 303, _PRIVATE)


def _refusal_status(refusal: Refused) -> tuple[int, dict[str, str]]:
    if isinstance(refusal, TooManyAttempts):
        return 429, {"Retry-After": str(refusal.seconds)}
    return 503 if isinstance(refusal, EmailNotSent) else 400, {}


def render_refusal(request: Request, template: str, refusal: Refused, **context: Any) -> HTMLResponse:
    """A form again, with what was wrong as `error`."""
    status, headers = _refusal_status(refusal)
    response = render(request, template, status_code=status, error=str(refusal), **context)
    response.headers.update(headers)
    return response


def _wants_json(request: Request) -> bool:
    return getattr(request.state, "wants_json", False) or "application/json" in request.headers.get("accept", "")


def _error(request: Request, status: int, message: str, headers: dict[str, str] | None = None) -> Response:
    response: Response
    if _wants_json(request):
        response = JSONResponse({"error": message}, status, _PRIVATE)
    else:
        heading = _HEADINGS.get(status, "That did not work")
        retry = status == 503 and request.method == "GET"
        context: dict[str, Any] = {"heading": heading, "message": message, "retry": retry}
        # These can stand in the account page's place, and with it hide the way to sign out.
        response = render(request, "error.html", status_code=status, offers_sign_out=status in (429, 503), **context)
    response.headers.update(headers or {})
    return response


def _here(request: Request) -> str:
    return safe_next_path(f"{request.url.path}?{request.url.query}".removesuffix("?"))


def _page_of_form(request: Request) -> str:
    """Where a form was filled in. Many post to an address that has no page of its own."""
    as_get = {**request.scope, "method": "GET"}
    if any(route.matches(as_get)[0] is Match.FULL for route in request.app.routes):
        return _here(request)
    return "/account" if request.url.path.startswith("/account/") else "/"


def _to_sign_in(request: Request) -> Response:
    next_path = _page_of_form(request) if request.method == "POST" else _here(request)
    return redirect(request, with_next("/sign-in", next_path))


async def _error_response(request: Request, error: Exception) -> Response:
    match error:
        case SessionEnded():
            clear_session_cookies(request)
            return _error(request, 401, str(error)) if _wants_json(request) else _to_sign_in(request)
        case Refused():
            status, headers = _refusal_status(error)
            return _error(request, status, str(error), headers)
        case Unavailable():
            return _error(request, 503, str(error), {"Retry-After": "5"})
        case HTTPException(status_code=404, detail="Not Found"):
            return _error(request, 404, "The address may be mistyped, or the link may be out of date.")
        case HTTPException():
            return _error(request, error.status_code, error.detail, dict(error.headers or {}))
        case RequestValidationError() | ClientDisconnect():
            return _error(request, 400, "Part of this address or form is missing or mistyped.")
        case _:
            return _error(request, 500, "The fault is ours, and it has been logged. Try again in a moment.")


def install(app: FastAPI) -> None:
    app.mount("/static", StaticFiles(directory=_FOLDER / "static"))
    app.add_middleware(SendQueuedCookies)
    expected = (SessionEnded, Refused, Unavailable, HTTPException, RequestValidationError, ClientDisconnect)
    for kind in (*expected, Exception):  # Starlette still logs what only `Exception` matches
        app.add_exception_handler(kind, _error_response)
