"""What a client says of itself: in a registration, or in a document at the URL that is its client ID."""

from pydantic import BaseModel, Field, ValidationError

from duebook.auth.oauth_error import OAuthError
from duebook.domain.errors import Unavailable
from duebook.domain.text import one_line
from duebook.network.guarded_client import FetchError, GuardedClient, Unreachable, https_url

_NAME_CHARACTERS = 200
_URL_CHARACTERS = 500
_DOCUMENT_BYTES = 16 * 1024
_DOCUMENT_SECONDS = 5


class ClientMetadata(BaseModel):
    """The part of RFC 7591 that is used. A logo, for one, would let a client dress up as another."""

    redirect_uris: list[str] = Field(min_length=1, max_length=10)
    client_name: str | None = None
    grant_types: list[str] | None = None
    token_endpoint_auth_method: str | None = None
    # Only in documents.
    client_id: str | None = None
    token_endpoint_auth_methods_supported: list[str] | None = None

    @property
    def name(self) -> str:
        return one_line(self.client_name or "")[:_NAME_CHARACTERS]


def read_metadata(body: bytes) -> ClientMetadata:
    try:
        metadata = ClientMetadata.model_validate_json(body)
    except ValidationError as error:
        fault = error.errors()[0]
        where = fault["loc"][0] if fault["loc"] else "not a JSON object"
        raise _unusable(f"The app's metadata is not valid ({where}: {fault['msg']}).") from None
    if metadata.grant_types and "authorization_code" not in metadata.grant_types:  # other types are dropped
        raise _unusable("The app's grant_types must include authorization_code.")
    return metadata


def is_document_url(client_id: str) -> bool:
    return client_id.startswith("https://")


async def fetch_document(guarded: GuardedClient, url: str) -> ClientMetadata:
    try:
        _check_document_url(url)
        answer = await guarded.request(
            "GET", url, headers={"Accept": "application/json"}, most_bytes=_DOCUMENT_BYTES, seconds=_DOCUMENT_SECONDS
        )
    except Unreachable as error:
        raise Unavailable(f"The app's metadata could not be read: {error} Try again in a moment.") from None
    except FetchError as error:
        raise _unusable(f"The app's metadata could not be read. {error}") from None
    if answer.status == 429 or answer.status >= 500:
        raise Unavailable(f"The app's site answered {answer.status} for its metadata. Try again in a moment.")
    if answer.status != 200:
        raise _unusable(f"The app's site answered {answer.status} for its metadata.")

    document = read_metadata(answer.body)
    if document.client_id != url:
        raise _unusable("The client_id in the app's metadata is not the address that it was read from.")
    # A public document can hold no secret, and Auth cannot check a signed assertion.
    methods = [document.token_endpoint_auth_method or "none", *(document.token_endpoint_auth_methods_supported or [])]
    if "none" not in methods:
        raise _unusable("The app's metadata must allow the token_endpoint_auth_method none.")
    return document


def _check_document_url(url: str) -> None:
    https_url(url)
    if len(url) > _URL_CHARACTERS or not url.isascii() or "#" in url or "\\" in url:
        raise _unusable(f"A client ID may hold {_URL_CHARACTERS} ASCII characters, and no fragment.")
    segments = url.partition("?")[0].split("/")[3:]
    if not any(segments) or {".", ".."} & set(segments):
        raise _unusable("A client ID that is a URL needs a path, without . or .. in it.")


def _unusable(description: str) -> OAuthError:
    return OAuthError("invalid_client_metadata", description)
