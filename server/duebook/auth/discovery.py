"""What clients are told about this server, and the scopes and resources that it therefore takes."""

from typing import Any

from duebook.settings import Settings

# Duebook needs no scope, but Auth wants one. Never `openid`: some clients ask for whatever is listed, and the access
# token hook refuses it.
SCOPES = ("email", "offline_access")
GRANT_TYPES = ("authorization_code", "refresh_token")
AUTH_METHODS = ("none", "client_secret_basic", "client_secret_post")
RESOURCE_METADATA_PATH = "/.well-known/oauth-protected-resource/mcp"


def resource_metadata(settings: Settings) -> dict[str, Any]:
    """RFC 9728."""
    return {
        "resource": settings.mcp_url,
        "resource_name": "Duebook",
        "authorization_servers": [settings.public_url],
        "scopes_supported": ["email"],
        "bearer_methods_supported": ["header"],
        "resource_documentation": settings.public_url,
        "resource_policy_uri": f"{settings.public_url}/privacy",
        "resource_tos_uri": f"{settings.public_url}/terms",
    }


def server_metadata(settings: Settings) -> dict[str, Any]:
    """RFC 8414. Tokens still name Auth as their issuer, but only this server reads them."""
    return {
        "issuer": settings.public_url,
        "authorization_endpoint": f"{settings.public_url}/oauth/authorize",
        "token_endpoint": f"{settings.public_url}/oauth/token",
        "registration_endpoint": f"{settings.public_url}/oauth/register",
        "scopes_supported": SCOPES,
        "response_types_supported": ["code"],
        "response_modes_supported": ["query"],
        "grant_types_supported": GRANT_TYPES,
        "token_endpoint_auth_methods_supported": AUTH_METHODS,
        "code_challenge_methods_supported": ["S256"],
        "client_id_metadata_document_supported": True,
        "authorization_response_iss_parameter_supported": True,
    }


def granted_scope(asked: str) -> str:
    """Unknown scopes are dropped, not refused."""
    return " ".join(scope for scope in SCOPES if scope == "email" or scope in asked.split())


def is_our_resource(settings: Settings, resource: str) -> bool:
    """Clients name the /mcp URL, the origin or nothing. The access token hook has the same rule."""
    return not resource or resource.lower().rstrip("/") in (settings.mcp_url, settings.public_url)
