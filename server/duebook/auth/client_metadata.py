"""What a client says of itself: in a registration, or in a document at the URL that is its client ID."""

from pydantic import BaseModel, Field, ValidationError

from duebook.auth.oauth_error import OAuthError
from duebook.domain.text import one_line

_NAME_CHARACTERS = 200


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
        raise invalid_metadata(f"The app's metadata is not valid ({where}: {fault['msg']}).") from None
    if metadata.grant_types and "authorization_code" not in metadata.grant_types:  # other types are dropped
        raise invalid_metadata("The app's grant_types must include authorization_code.")
    return metadata


def invalid_metadata(description: str) -> OAuthError:
    return OAuthError("invalid_client_metadata", description)
