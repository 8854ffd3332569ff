"""OAuth clients: dynamic registration, and finding them again."""

import hmac
from typing import Literal
from uuid import UUID

from pydantic import BaseModel, Field
from starlette.responses import JSONResponse

from duebook.auth.oauth_error import OAuthError
from duebook.auth.redirects import check_redirect
from duebook.local.auth.errors import invalid
from duebook.local.auth.request import AuthRequest, StandIn
from duebook.local.auth.rows import Connection, Row, find_row, one_row


class Registration(BaseModel):
    redirect_uris: list[str] = Field(min_length=1, max_length=10)
    token_endpoint_auth_method: Literal["client_secret_basic", "client_secret_post", "none"] | None = None
    client_name: str | None = Field(None, max_length=1024)


def register(call: AuthRequest) -> JSONResponse:
    form = call.body(Registration)
    form.token_endpoint_auth_method = form.token_endpoint_auth_method or "client_secret_basic"
    try:
        for uri in form.redirect_uris:
            check_redirect(uri)
    except OAuthError as error:
        raise invalid(str(error)) from None
    client = one_row(
        call.db,
        """
        insert into auth.oauth_clients (redirect_uris, token_endpoint_auth_method, client_name, grant_types)
        values (%s, %s, %s, 'authorization_code,refresh_token') returning *
        """,
        ",".join(form.redirect_uris),
        form.token_endpoint_auth_method,
        form.client_name,
    )
    answer = form.model_dump() | {"client_id": str(client["id"]), "client_secret": client_secret(call.auth, client)}
    return JSONResponse({name: value for name, value in answer.items() if value}, 201)


def find_client(db: Connection, client_id: str) -> Row | None:
    query = "select * from auth.oauth_clients where id::text = %s and deleted_at is null and redirect_uris <> ''"
    return find_row(db, query, client_id)


def client_json(db: Connection, client_id: UUID) -> Row:
    client = one_row(db, "select id, client_name as name from auth.oauth_clients where id = %s", client_id)
    return {name: value for name, value in client.items() if value}


def client_secret(auth: StandIn, client: Row) -> str:
    """Empty for a public client. It is derived from the signing key, so that none is stored."""
    if client["token_endpoint_auth_method"] == "none":
        return ""
    return hmac.digest(auth.issuer.key.private_jwk["d"].encode(), client["id"].bytes, "sha256").hex()
