"""Import by upload, with a preview, and export by download.

The preview page carries the file back in its form, so whichever replica gets the confirmation can import it.
"""

import base64
import zlib
from typing import Annotated, Any

from anyio import to_thread
from fastapi import APIRouter, HTTPException, Query, Request, Response
from starlette.datastructures import FormData, UploadFile

from duebook.domain import limits
from duebook.domain.errors import Refused
from duebook.domain.file_formats import FORMAT_TITLES, ExportFormat
from duebook.domain.portable import Source, too_large
from duebook.domain.repeats.rule import describe_repeat
from duebook.services.export_file import export_todos
from duebook.services.import_file import import_todos
from duebook.services.revert import undo
from duebook.web.browser_session import CheckedForm, SignedIn, checked_upload
from duebook.web.rendering import render, render_refusal

router = APIRouter()

_FORM_BYTES = limits.IMPORT_BYTES * 4 // 3 + 64 * 1024  # the largest file in base64, and the other fields
_FORM_CONTEXT: dict[str, Any] = {"formats": FORMAT_TITLES, "limits": limits}


@router.get("/account/import")
async def import_form(request: Request, _: SignedIn) -> Response:
    return render(request, "import.html", **_FORM_CONTEXT)


@router.post("/account/import")
async def upload(request: Request, user: SignedIn) -> Response:
    """An uploaded file is previewed; one that a preview carried back is imported."""
    source = None
    try:
        source, confirmed = await _posted_source(request)
        report = await import_todos(user.repository, source, preview=not confirmed)
    except Refused as refusal:
        return render_refusal(request, "import.html", refusal, source=source, **_FORM_CONTEXT)
    if confirmed or report.earlier_change:
        return render(request, "imported.html", report=report)
    carried = await to_thread.run_sync(_pack, source.content)
    return render(
        request, "import_preview.html", report=report, source=source, carried=carried, describe=describe_repeat
    )


@router.post("/account/import/undo")
async def undo_import(request: Request, user: SignedIn, form: CheckedForm) -> Response:
    if not form["change"]:
        raise Refused("The form names no import to undo.")
    await undo(user.repository, form["change"])
    return render(request, "import.html", undone=True, **_FORM_CONTEXT)


@router.get("/account/export")
async def download(user: SignedIn, name: Annotated[ExportFormat, Query(alias="format")] = "json") -> Response:
    export = await export_todos(user.repository, name)
    headers = {
        "Content-Disposition": f'attachment; filename="{export.file_name}"',
        "Cache-Control": "no-store",
        "X-Content-Type-Options": "nosniff",
    }
    return Response(export.content, headers=headers, media_type=export.media_type)


async def _posted_source(request: Request) -> tuple[Source, bool]:
    try:
        async with checked_upload(request, _FORM_BYTES) as form:
            file, carried = form.get("file"), _text(form, "carried")
            if isinstance(file, UploadFile) and file.filename:
                content, file_name, confirmed = await file.read(), file.filename, False
            elif carried:
                content, file_name, confirmed = await to_thread.run_sync(_unpack, carried), _text(form, "name"), True
            else:
                raise Refused("Choose a file to import.")
            chosen = next((name for name in FORMAT_TITLES if name == form.get("format")), None)
            return Source(content, file_name, chosen, _text(form, "list")), confirmed
    except HTTPException as error:
        if error.status_code == 413:
            raise too_large() from None
        raise


def _text(form: FormData, name: str) -> str:
    value = form.get(name)
    return value if isinstance(value, str) else ""


def _pack(content: bytes | str) -> str:
    assert isinstance(content, bytes)
    return base64.b64encode(zlib.compress(content, 1)).decode()


def _unpack(carried: str) -> bytes:
    unpacker = zlib.decompressobj()
    try:
        content = unpacker.decompress(base64.b64decode(carried), limits.IMPORT_BYTES + 1)
    except (ValueError, zlib.error):
        content = b""
    if not unpacker.eof:
        raise Refused("The file did not arrive whole. Choose it again.")
    return content
