"""Making a client at Auth, for a dynamic registration or for a metadata document.

Auth takes few registrations from one address, and sees only this server's. So public clients that say the same of
themselves share one: they hold no secret, and each connection has its own session.
"""

import json
import time
from typing import Any

from duebook.auth.client_metadata import ClientMetadata
from duebook.auth.discovery import AUTH_METHODS, GRANT_TYPES, SCOPES
from duebook.auth.oauth_error import OAuthError
from duebook.auth.redirects import check_redirect, without_loopback_port
from duebook.auth.supabase.oauth_server import OAuthServer
from duebook.db.oauth import AuthRecords, RegisteredClient
from duebook.domain.text import sha256_hex


async def register(records: AuthRecords, auth: OAuthServer, metadata: ClientMetadata) -> dict[str, Any]:
    """RFC 7591's answer."""
    for uri in metadata.redirect_uris:
        check_redirect(uri)
    method = metadata.token_endpoint_auth_method or "client_secret_basic"
    if method not in AUTH_METHODS:
        raise OAuthError("invalid_client_metadata", f"Use a token_endpoint_auth_method of {', '.join(AUTH_METHODS)}.")

    credentials: dict[str, Any]
    if method == "none":
        uris = sorted({without_loopback_port(uri) for uri in metadata.redirect_uris})
        key = sha256_hex(json.dumps([metadata.name, uris]))
        credentials = {"client_id": str((await shared_client(records, auth, key, metadata.name, uris)).id)}
    else:
        # However the client sends its secret, we pass it on in the form: a gateway may replace a Basic header.
        client_id, secret = await auth.register(metadata.name, metadata.redirect_uris, "client_secret_post")
        credentials = {"client_id": str(client_id), "client_secret": secret, "client_secret_expires_at": 0}
    return credentials | {
        "client_id_issued_at": int(time.time()),
        **({"client_name": metadata.name} if metadata.name else {}),
        "redirect_uris": metadata.redirect_uris,
        "token_endpoint_auth_method": method,
        "grant_types": GRANT_TYPES,
        "response_types": ["code"],
        "scope": " ".join(SCOPES),
    }


async def shared_client(
    records: AuthRecords, auth: OAuthServer, key: str, name: str, redirect_uris: list[str]
) -> RegisteredClient:
    if client := await records.shared_client(key):
        return client
    client_id, _ = await auth.register(name, redirect_uris, "none")
    return await records.save_shared_client(key, client_id)
