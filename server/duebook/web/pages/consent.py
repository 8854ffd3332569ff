"""/oauth/authorize, and the page where a person lets an assistant in, or does not."""

from typing import NamedTuple
from uuid import UUID

from fastapi import APIRouter, Request, Response

from duebook.auth.authorization import CONSENT_PATH, AskingClient, AuthorizationRequest, allow, asking_client
from duebook.auth.client_documents import is_document_url
from duebook.auth.oauth_error import OAuthError
from duebook.auth.redirects import destination_of, is_loopback
from duebook.auth.supabase.connection import TooManyAttempts
from duebook.auth.supabase.oauth_server import OAuthServer
from duebook.db.assistants import ConsentAnswer
from duebook.state import AppState, CurrentState
from duebook.web.browser_session import BrowserUser, CheckedForm, SignedIn, sign_out
from duebook.web.outcomes import read_outcome, show_outcome
from duebook.web.rendering import redirect, render, with_next

router = APIRouter(include_in_schema=False)

# Each view of a document's consent page has this server fetch an address of the visitor's choosing.
_DOCUMENT_RATE = "30/minute"
_DENIED = OAuthError("access_denied", "The user denied the request.")


class Question(NamedTuple):
    id: UUID
    asked: AuthorizationRequest
    client: AskingClient


class Answered(NamedTuple):
    url: str


@router.get("/oauth/authorize")
async def authorize(request: Request, state: CurrentState) -> Response:
    try:
        asked = AuthorizationRequest.read(request.query_params)
        if not is_document_url(asked.client_id):  # a document is fetched only for somebody who is signed in
            await asking_client(state, asked)
            if fault := asked.fault(state.settings):
                return _tell_client(request, state, asked, fault)
        return redirect(request, asked.consent_address())
    except OAuthError as error:
        return _cannot_connect(request, str(error))


@router.get(CONSENT_PATH)
async def ask(request: Request, state: CurrentState, user: SignedIn) -> Response:
    question = await _question(request, state, user)
    if isinstance(question, Response):
        return question
    asked = question.asked
    return render(
        request,
        "consent.html",
        forms_may_leave=True,
        email=user.email,
        client=question.client,
        destination=destination_of(asked.redirect_uri),
        publisher=destination_of(asked.client_id) if is_document_url(asked.client_id) else None,
    )


@router.post(CONSENT_PATH)
async def answer(request: Request, state: CurrentState, user: SignedIn, form: CheckedForm) -> Response:
    if form["action"] == "switch":
        await sign_out(request)
        return redirect(request, with_next("/sign-in", f"{CONSENT_PATH}?{request.url.query}"))
    question = await _question(request, state, user)
    if isinstance(question, Response):
        return question
    if form["action"] != "approve":
        await user.repository.connections.record(ConsentAnswer(question.id))
        return _hand_back(request, question.asked.answer_url(state.settings, _DENIED.fields))
    if code := await allow(state, OAuthServer(user.auth), user.access_token, user.repository.connections, *question):
        return _hand_back(request, question.asked.answer_url(state.settings, {"code": code}))
    return _ended(request, user)


@router.get("/oauth/answered")
async def answered(request: Request, user: SignedIn) -> Response:
    outcome = read_outcome(request, Answered)
    return render(request, "back_to_app.html", url=outcome.url) if outcome else _ended(request, user)


async def _question(request: Request, state: AppState, user: BrowserUser) -> Question | Response:
    """The request in the page's address, checked anew each time, or else the response that ends it."""
    try:
        request_id = UUID(request.query_params.get("request", ""))
    except ValueError:
        # Auth sends people here, with an ID of its own, when a client goes straight to it.
        return _cannot_connect(request, "The app began at another address. Remove Duebook from it and add it again.")
    if await user.repository.connections.is_answered(request_id):
        return _ended(request, user)
    try:
        asked = AuthorizationRequest.read(request.query_params)
        fetches = f"document {user.caller.user_id}"
        if is_document_url(asked.client_id) and (delay := await state.limiter.attempt_delay(fetches, _DOCUMENT_RATE)):
            raise TooManyAttempts(delay)
        client = await asking_client(state, asked)
    except OAuthError as error:
        return _cannot_connect(request, str(error))
    fault = asked.fault(state.settings)
    return _tell_client(request, state, asked, fault) if fault else Question(request_id, asked, client)


def _hand_back(request: Request, url: str) -> Response:
    if url.lower().startswith(("https:", "http:")):
        return redirect(request, url)
    # An address like cursor:// opens an app and leaves this tab standing, so the tab has to say that it is done.
    return show_outcome(request, "/oauth/answered", Answered(url))


def _tell_client(request: Request, state: AppState, asked: AuthorizationRequest, fault: OAuthError) -> Response:
    url = asked.answer_url(state.settings, fault.fields)
    if is_loopback(url):
        return redirect(request, url)
    # Anybody can register any address, so going there unasked would make this site an open redirect.
    return _cannot_connect(request, str(fault), url=url, destination=destination_of(url))


def _cannot_connect(request: Request, reason: str, **way_back: object) -> Response:
    return render(request, "consent_refused.html", status_code=400, reason=reason, way_back=way_back)


def _ended(request: Request, user: BrowserUser) -> Response:
    return render(request, "consent_ended.html", status_code=400, email=user.email)
