"""What machines ask: health and metrics."""

import secrets
from typing import Annotated

from fastapi import APIRouter, Header, HTTPException, Response
from fastapi.responses import JSONResponse
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4

from duebook.db.failures import SchemaMismatch
from duebook.domain.errors import Unavailable
from duebook.network.metrics import metrics_text
from duebook.state import CurrentState

router = APIRouter()


@router.api_route("/healthz", methods=["GET", "HEAD"])
async def alive() -> Response:
    return JSONResponse({"status": "ok"})


@router.api_route("/readyz", methods=["GET", "HEAD"])
async def ready(state: CurrentState) -> Response:
    try:
        await state.database.ping()
    except Unavailable as error:
        status = "schema of another version" if isinstance(error, SchemaMismatch) else "database unavailable"
        return JSONResponse({"status": status}, 503)
    return JSONResponse({"status": "ok"})


@router.get("/metrics")
async def metrics(state: CurrentState, authorization: Annotated[str, Header()] = "") -> Response:
    token = state.settings.duebook_metrics_token
    if not token or not secrets.compare_digest(authorization.encode(), f"Bearer {token.get_secret_value()}".encode()):
        raise HTTPException(404)
    return Response(metrics_text(), media_type=CONTENT_TYPE_PLAIN_0_0_4)
