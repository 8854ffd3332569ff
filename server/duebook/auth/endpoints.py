"""The OAuth endpoints that clients talk to."""

from fastapi import APIRouter, Response
from fastapi.responses import JSONResponse

from duebook.state import CurrentState

router = APIRouter()

_ANY_ORIGIN = {"Access-Control-Allow-Origin": "*", "Access-Control-Allow-Headers": "*"}


@router.api_route("/.well-known/oauth-protected-resource", methods=["GET", "OPTIONS"])
@router.api_route("/.well-known/oauth-protected-resource/mcp", methods=["GET", "OPTIONS"])
async def protected_resource(state: CurrentState) -> Response:
    settings = state.settings
    metadata = {
        "resource": settings.mcp_url,
        "resource_name": "Duebook",
        "authorization_servers": [settings.issuer],
        # Duebook needs no scope, but a client that is told none asks for all that Auth has.
        "scopes_supported": ["email"],
        "bearer_methods_supported": ["header"],
        "resource_documentation": settings.public_url,
        "resource_policy_uri": f"{settings.public_url}/privacy",
        "resource_tos_uri": f"{settings.public_url}/terms",
    }
    return JSONResponse(metadata, headers=_ANY_ORIGIN)
