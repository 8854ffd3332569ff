"""A slow form's answer as lines of JSON, for static/import.js: how far the work is, and at last the page."""

import asyncio
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import AsyncExitStack

from fastapi import Request, Response
from fastapi.responses import StreamingResponse
from msgspec import json

from duebook.formats.pipeline.import_context import Progress

_MEDIA_TYPE = "application/x-ndjson"
_SECONDS_BETWEEN = 0.25  # a line goes out even if nothing has changed, so that no proxy takes the answer for dead


def wants_progress(request: Request) -> bool:
    return _MEDIA_TYPE in request.headers.get("accept", "")


def with_progress(work: Callable[[Progress], Coroutine[None, None, Response]], afterwards: AsyncExitStack) -> Response:
    """If the browser goes away, the work is cancelled."""
    latest: dict[str, object] = {"doing": "Reading the file"}

    async def lines() -> AsyncIterator[bytes]:
        task = asyncio.create_task(work(lambda doing, done, total: latest.update(doing=doing, done=done, total=total)))
        async with afterwards:
            try:
                while not task.done():
                    yield json.encode(latest) + b"\n"
                    await asyncio.wait([task], timeout=_SECONDS_BETWEEN)
            finally:
                task.cancel()
        yield json.encode({"page": bytes(task.result().body).decode()}) + b"\n"

    return StreamingResponse(
        lines(), media_type=_MEDIA_TYPE, headers={"Cache-Control": "no-store", "X-Accel-Buffering": "no"}
    )
