"""/oauth/authorize, and the page where a person lets an assistant in, or does not."""

from typing import NamedTuple
from uuid import UUID

from fastapi import APIRouter, Request, Response

from duebook.auth.authorization_request import (
    CONSENT_PATH,
    AuthorizationRequest,
    RequestingClient,
    approve_request,
    resolve_client,
)
from duebook.auth.client_documents import is_document_url
from duebook.auth.oauth_error import OAuthError
from duebook.auth.redirects import destination_of, is_loopback
from duebook.auth.supabase.connection import TooManyAttempts
from duebook.auth.supabase.oauth_server import OAuthServer
from duebook.db.assistants import ConsentAnswer
from duebook.state import AppState, CurrentState
from duebook.web.browser_session import BrowserUser, CheckedForm, SignedIn, sign_out
from duebook.web.flash import read_flash, redirect_with_flash
from duebook.web.rendering import redirect, render, with_next

router = APIRouter(include_in_schema=False)

# Each view of a document's consent page has this server fetch an address of the visitor's choosing.
_DOCUMENT_RATE = "30/minute"
_DENIED = OAuthError("access_denied", "The user denied the request.")


class ConsentRequest(NamedTuple):
    id: UUID
    asked: AuthorizationRequest
    client: RequestingClient


class Answered(NamedTuple):
    url: str


@router.get("/oauth/authorize")
async def authorize(request: Request, state: CurrentState) -> Response:
    try:
        asked = AuthorizationRequest.read(request.query_params)
        if not is_document_url(asked.client_id):  # a document is fetched only for somebody who is signed in
            await resolve_client(state, asked)
            if fault := asked.validation_error(state.settings):
                return _send_error_to_client(request, state, asked, fault)
        return redirect(request, asked.consent_url())
    except OAuthError as error:
        return _cannot_connect(request, str(error))


@router.get(CONSENT_PATH)
async def show_consent(request: Request, state: CurrentState, user: SignedIn) -> Response:
    consent = await _load_request(request, state, user)
    if isinstance(consent, Response):
        return consent
    asked = consent.asked
    return render(
        request,
        "consent.html",
        forms_may_leave=True,
        email=user.email,
        client=consent.client,
        destination=destination_of(asked.redirect_uri),
        publisher=destination_of(asked.client_id) if is_document_url(asked.client_id) else None,
    )


@router.post(CONSENT_PATH)
async def submit_consent(request: Request, state: CurrentState, user: SignedIn, form: CheckedForm) -> Response:
    if form["action"] == "switch":
        await sign_out(request)
        return redirect(request, with_next("/sign-in", f"{CONSENT_PATH}?{request.url.query}"))
    consent = await _load_request(request, state, user)
    if isinstance(consent, Response):
        return consent
    if form["action"] != "approve":
        await user.repository.connections.record(ConsentAnswer(consent.id))
        return _redirect_to_client(request, consent.asked.redirect_url(state.settings, _DENIED.fields))
    if code := await approve_request(
        state, OAuthServer(user.auth), user.access_token, user.repository.connections, *consent
    ):
        return _redirect_to_client(request, consent.asked.redirect_url(state.settings, {"code": code}))
    return _already_answered(request, user)


@router.get("/oauth/answered")
async def show_return_to_app(request: Request, user: SignedIn) -> Response:
    flash = read_flash(request, Answered)
    return render(request, "back_to_app.html", url=flash.url) if flash else _already_answered(request, user)


async def _load_request(request: Request, state: AppState, user: BrowserUser) -> ConsentRequest | Response:
    """The request in the page's address, checked anew each time, or else the response that ends it."""
    try:
        request_id = UUID(request.query_params.get("request", ""))
    except ValueError:
        # Auth sends people here, with an ID of its own, when a client goes straight to it.
        return _cannot_connect(request, "The app began at another address. Remove Duebook from it and add it again.")
    if await user.repository.connections.is_answered(request_id):
        return _already_answered(request, user)
    try:
        asked = AuthorizationRequest.read(request.query_params)
        fetches = f"document {user.caller.user_id}"
        if is_document_url(asked.client_id) and (delay := await state.limiter.attempt_delay(fetches, _DOCUMENT_RATE)):
            raise TooManyAttempts(delay)
        client = await resolve_client(state, asked)
    except OAuthError as error:
        return _cannot_connect(request, str(error))
    fault = asked.validation_error(state.settings)
    return _send_error_to_client(request, state, asked, fault) if fault else ConsentRequest(request_id, asked, client)


def _redirect_to_client(request: Request, url: str) -> Response:
    if url.lower().startswith(("https:", "http:")):
        return redirect(request, url)
    # An address like cursor:// opens an app and leaves this tab standing, so the tab has to say that it is done.
    return redirect_with_flash(request, "/oauth/answered", Answered(url))


def _send_error_to_client(
    request: Request, state: AppState, asked: AuthorizationRequest, fault: OAuthError
) -> Response:
    url = asked.redirect_url(state.settings, fault.fields)
    if is_loopback(url):
        return redirect(request, url)
    # Anybody can register any address, so going there unasked would make this site an open redirect.
    return _cannot_connect(request, str(fault), url=url, destination=destination_of(url))


def _cannot_connect(request: Request, reason: str, **way_back: object) -> Response:
    return render(request, "consent_refused.html", status_code=400, reason=reason, way_back=way_back)


def _already_answered(request: Request, user: BrowserUser) -> Response:
    return render(request, "consent_ended.html", status_code=400, email=user.email)
