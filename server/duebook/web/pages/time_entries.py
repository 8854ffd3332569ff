"""The logged time, as a spreadsheet."""

from collections.abc import AsyncIterator

from fastapi import APIRouter, Response
from fastapi.responses import StreamingResponse

from duebook.services.report import time_entries_as_csv
from duebook.web.browser_session import SignedIn

router = APIRouter()

_HEADERS = {
    "Content-Disposition": 'attachment; filename="duebook-time.csv"',
    "Cache-Control": "no-store",
    "X-Content-Type-Options": "nosniff",
}


@router.get("/account/time.csv")
async def download_time_entries(user: SignedIn) -> Response:
    chunks = time_entries_as_csv(user.repository)
    first = await anext(chunks)  # so that an ended session or an outage gets its page, and not half a file

    async def whole() -> AsyncIterator[bytes]:
        yield first
        async for chunk in chunks:
            yield chunk

    return StreamingResponse(whole(), headers=_HEADERS, media_type="text/csv")
