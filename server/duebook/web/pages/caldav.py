"""CalDAV's addresses."""

from fastapi import APIRouter, Request, Response
from fastapi.responses import RedirectResponse

from duebook.caldav import ALLOWED_METHODS, ROOT
from duebook.state import CurrentState

router = APIRouter(include_in_schema=False)


@router.api_route("/", methods=["PROPFIND"])
@router.api_route("/.well-known/caldav", methods=["GET", "HEAD", "OPTIONS", "PROPFIND"])
@router.api_route("/.well-known/caldav/", methods=["GET", "HEAD", "OPTIONS", "PROPFIND"])
async def discover() -> Response:
    return RedirectResponse(ROOT, 301)


@router.api_route(ROOT.rstrip("/"), methods=ALLOWED_METHODS)
@router.api_route(ROOT + "{path:path}", methods=ALLOWED_METHODS)
async def caldav(request: Request, state: CurrentState) -> Response:
    from duebook.web.caldav_endpoint import respond  # a worker that serves no CalDAV is spared its memory

    return await respond(request, state)
