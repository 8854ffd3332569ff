"""The 401 of /mcp, which tells a client where to start signing in."""

from duebook.auth.discovery import RESOURCE_METADATA_PATH
from duebook.settings import Settings


def challenge(settings: Settings, *, had_token: bool) -> tuple[str, dict[str, str]]:
    """The WWW-Authenticate header and the JSON body. RFC 6750 names no error when no token came."""
    where = f'resource_metadata="{settings.public_url}{RESOURCE_METADATA_PATH}"'
    if not had_token:
        return f"Bearer {where}", {"error": "unauthorized", "error_description": "Sign in to use Duebook."}
    body = {"error": "invalid_token", "error_description": "The token is not valid, or its session has ended."}
    return f'Bearer error="invalid_token", {where}', body
