"""A client's request for access, from /oauth/authorize to the code that answers it.

Until somebody presses Allow, the request exists only in the consent page's address. So it cannot expire during a slow
sign-up, belongs to no account, and any replica can answer it.
"""

import re
import secrets
from dataclasses import asdict, dataclass, fields
from typing import NamedTuple, Self
from urllib.parse import urlencode
from uuid import UUID, uuid4

from starlette.datastructures import QueryParams

from duebook.auth.client_documents import is_document_url, load_document
from duebook.auth.discovery import granted_scope, is_our_resource
from duebook.auth.oauth_error import OAuthError
from duebook.auth.redirects import check_redirect, is_listed
from duebook.auth.registration import shared_client
from duebook.auth.supabase.oauth_server import OAuthServer
from duebook.db.assistants import Connections, ConsentAnswer
from duebook.db.oauth import AuthRecords, RegisteredClient
from duebook.domain.text import sha256_hex
from duebook.settings import Settings
from duebook.state import AppState

CONSENT_PATH = "/oauth/consent"
# The address waits in a cookie while its person signs in.
_ADDRESS_CHARACTERS = 2500
_S256_CHALLENGE = re.compile(r"[\w-]{43}", re.ASCII)


@dataclass(frozen=True, slots=True)
class AuthorizationRequest:
    """As the client sent it: nothing here is trusted before `resolve_client` and `validation_error`."""

    client_id: str
    redirect_uri: str
    response_type: str
    code_challenge: str
    code_challenge_method: str
    scope: str
    resource: str
    state: str

    @classmethod
    def read(cls, query: QueryParams) -> Self:
        names = [field.name for field in fields(cls)]
        if repeated := [name for name in names if len(set(query.getlist(name))) > 1]:
            raise OAuthError("invalid_request", f"The app sent more than one {repeated[0]}.")
        return cls(*(query.get(name, "") for name in names))

    def consent_url(self) -> str:
        """`request` tells this request from a later one that is the same, so that each is answered only once."""
        query = {"request": str(uuid4())} | asdict(self) | {"scope": granted_scope(self.scope)}
        address = f"{CONSENT_PATH}?{urlencode({name: value for name, value in query.items() if value})}"
        if len(address) > _ADDRESS_CHARACTERS:
            raise OAuthError("invalid_request", f"The app's request is longer than {_ADDRESS_CHARACTERS} characters.")
        return address

    def validation_error(self, settings: Settings) -> OAuthError | None:
        """What the client should be told, once its return address is known to be its own."""
        if self.response_type != "code":
            return OAuthError("unsupported_response_type", "The response_type must be code.")
        if self.code_challenge_method != "S256" or not _S256_CHALLENGE.fullmatch(self.code_challenge):
            return OAuthError("invalid_request", "The request needs a PKCE code_challenge, with the method S256.")
        if not is_our_resource(settings, self.resource):
            return OAuthError("invalid_target", f"This server grants access only to {settings.mcp_url}.")
        return None

    def redirect_url(self, settings: Settings, answer: dict[str, str]) -> str:
        query = answer | ({"state": self.state} if self.state else {}) | {"iss": settings.public_url}
        return f"{self.redirect_uri}{'&' if '?' in self.redirect_uri else '?'}{urlencode(query)}"


class RequestingClient(NamedTuple):
    name: str  # whatever it chose
    registered: RegisteredClient | None  # None for a document, which Auth hears of only when somebody allows it


async def resolve_client(state: AppState, asked: AuthorizationRequest) -> RequestingClient:
    """Raises OAuthError unless the client exists and the return address is one of its own."""
    records = AuthRecords(state.database)
    if is_document_url(asked.client_id):
        document = await load_document(records, state.guarded, asked.client_id, asked.redirect_uri)
        client, listed = RequestingClient(document.name, None), document.redirect_uris
    elif registered := await records.client(asked.client_id):
        client, listed = RequestingClient(registered.name, registered), registered.redirect_uris
    else:
        raise OAuthError("invalid_client", "The app is not registered here. Remove Duebook from it and add it again.")
    if not is_listed(asked.redirect_uri, listed):
        raise OAuthError("invalid_request", "The app's return address (redirect_uri) is not one that it registered.")
    check_redirect(asked.redirect_uri)  # a document, or a registration straight at Auth, can list anything
    return client


async def approve_request(
    state: AppState,
    auth: OAuthServer,
    access_token: str,
    connections: Connections,
    request_id: UUID,
    asked: AuthorizationRequest,
    client: RequestingClient,
) -> str | None:
    """Makes the request at Auth and approves it as the user. Gives the client's code, unless it already has one.

    Auth's own code stays in its table. The client gets one of ours, so it can only come back through /oauth/token.
    """
    # Auth needs a redirect URI, but nobody is sent there. So a document may change its own.
    registered = client.registered or await shared_client(
        AuthRecords(state.database), auth, asked.client_id, client.name, [state.settings.public_url + CONSENT_PATH]
    )
    authorization_id = await auth.authorize(registered, granted_scope(asked.scope), asked.code_challenge)
    await auth.approve(authorization_id, access_token)
    code = secrets.token_urlsafe(32)
    approval = ConsentAnswer(request_id, authorization_id, sha256_hex(code), asked.redirect_uri, client.name)
    return code if await connections.record(approval) else None
