"""Import by upload, with a preview, and export by download.

No replica keeps an upload. The page's script sends the chosen file again; without scripts, each page carries the file
back in its form.
"""

import base64
import io
import os
import zlib
from contextlib import AsyncExitStack
from typing import IO, Annotated, Any, NamedTuple

from anyio import to_thread
from fastapi import APIRouter, HTTPException, Query, Request, Response
from fastapi.responses import StreamingResponse
from starlette.datastructures import FormData, UploadFile

from duebook.domain import limits
from duebook.domain.errors import DuebookError, Refused
from duebook.domain.file_formats import COLUMN_TITLES, DATE_ORDER_TITLES, ENCODING_TITLES, FORMAT_TITLES, ExportFormat
from duebook.domain.import_types import AmbiguousDates, ImportOptions, UnknownColumns, file_too_large
from duebook.domain.messages import in_english
from duebook.domain.repeats.rule import describe_repeat
from duebook.formats.pipeline.import_context import Progress
from duebook.services.file_jobs import upload_slot
from duebook.services.undo import undo
from duebook.web.browser_session import BrowserUser, CheckedForm, SignedIn, checked_upload
from duebook.web.flash import read_flash, redirect_with_flash
from duebook.web.progress import wants_progress, with_progress
from duebook.web.rendering import redirect, render, render_refusal

router = APIRouter()

_PAGE = "/account/import"
_OTHER_FIELDS_BYTES = 64 * 1024
_CARRIED_BYTES = limits.IMPORT_BYTES * 4 // 3 + _OTHER_FIELDS_BYTES  # in base64
_DONE_BYTES = 1_800  # of notes and warnings, which travel in a cookie
_CHOICES: dict[str, Any] = {
    "formats": FORMAT_TITLES,
    "date_orders": DATE_ORDER_TITLES,
    "encodings": ENCODING_TITLES,
    "fields": COLUMN_TITLES,
    "limits": limits,
}


class _Upload(NamedTuple):
    file: IO[bytes]
    source: ImportOptions
    is_confirmed: bool


class ImportDone(NamedTuple):
    headline: str
    change: str | None
    notes: list[str]
    warnings: list[str]


@router.get(_PAGE)
async def import_form(request: Request, _: SignedIn) -> Response:
    return render(request, "import.html", **_CHOICES)


@router.post(_PAGE)
async def upload(request: Request, user: SignedIn) -> Response:
    async with AsyncExitStack() as files:
        files.enter_context(upload_slot(user.caller.user_id))
        try:
            posted = await _posted_upload(request, files)
        except Refused as refusal:
            return render_refusal(request, "import.html", refusal, **_CHOICES)
        if wants_progress(request):
            return with_progress(lambda progress: _answer(request, user, posted, progress), files.pop_all())
        return await _answer(request, user, posted, None)


async def _answer(request: Request, user: BrowserUser, posted: _Upload, progress: Progress | None) -> Response:
    """With `progress` the page's script asked, so no reload can send it again, and it still has the file."""
    from duebook.services.import_file import import_todos  # the file formats are loaded when first needed

    async def context() -> dict[str, Any]:
        carried = "" if progress else await to_thread.run_sync(_encode_carried_file, posted.file)
        return _CHOICES | {"source": posted.source, "carried": carried}

    try:
        report = await import_todos(
            user.repository, posted.file, posted.source, preview=not posted.is_confirmed, progress=progress
        )
    except AmbiguousDates as doubt:
        asking = Refused(f"{doubt} Choose the order of dates below.")
        return render_refusal(request, "import.html", asking, needs_order=True, **await context())
    except UnknownColumns as doubt:
        asking = Refused(f"{doubt} Choose below which column is which.")
        return render_refusal(request, "import.html", asking, unknown_columns=doubt.columns, **await context())
    except Refused as refusal:
        return render_refusal(request, "import.html", refusal, **await context())
    except DuebookError as error:
        if not progress:
            raise
        return render(request, "import.html", error=str(error), **await context())
    if not posted.is_confirmed:
        return render(
            request,
            "import_preview.html",
            report=report,
            notes=in_english(report.outcome.warnings),
            describe=describe_repeat,
            **await context(),
        )
    done = ImportDone(report.headline, report.outcome.change, in_english(report.outcome.warnings), report.warnings)
    return (
        render(request, "imported.html", done=done)
        if progress
        else redirect_with_flash(request, f"{_PAGE}/done", _fit_in_cookie(done))
    )


def _fit_in_cookie(done: ImportDone) -> ImportDone:
    """The preview has shown them all."""
    notes, warnings = list(done.notes), list(done.warnings)
    while len("".join(notes + warnings).encode()) > _DONE_BYTES:
        (warnings or notes).pop()
    return done._replace(notes=notes, warnings=warnings)


@router.get(f"{_PAGE}/done")
async def imported(request: Request, _: SignedIn) -> Response:
    done = read_flash(request, ImportDone)
    return render(request, "imported.html", done=done) if done else redirect(request, _PAGE)


@router.post(f"{_PAGE}/undo")
async def undo_import(request: Request, user: SignedIn, form: CheckedForm) -> Response:
    """It asks first if more would happen than that the import goes."""
    if not (change := form["change"]):
        raise Refused("The form names no import to undo.")
    if not form["sure"]:
        _, *consequences = in_english((await undo(user.repository, change, preview=True)).warnings)
        if consequences:
            return render(request, "import_undo.html", change=change, consequences=consequences)
    await undo(user.repository, change)
    return redirect(request, _PAGE, "import_undone")


@router.get("/account/export")
async def download(user: SignedIn, name: Annotated[ExportFormat, Query(alias="format")] = "json") -> Response:
    from duebook.services.export_file import export_todos

    export = await export_todos(user.repository, name)
    headers = {
        "Content-Disposition": f'attachment; filename="{export.file_name}"',
        "Content-Length": str(export.size),
        "Cache-Control": "no-store",
        "X-Content-Type-Options": "nosniff",
    }
    return StreamingResponse(export.pieces(), headers=headers, media_type=export.media_type)


async def _posted_upload(request: Request, files: AsyncExitStack) -> _Upload:
    most = limits.BACKUP_BYTES + _CARRIED_BYTES
    try:
        form = await files.enter_async_context(checked_upload(request, most, max_field_bytes=_CARRIED_BYTES))
    except HTTPException as error:
        if error.status_code == 413:
            raise file_too_large() from None
        raise
    chosen, carried = form.get("file"), _text(form, "carried")
    file: IO[bytes]
    if isinstance(chosen, UploadFile) and chosen.filename:
        file, file_name = chosen.file, chosen.filename
        was_previewed = _text(form, "previewed") == file_name
    elif carried:
        file, file_name = io.BytesIO(await to_thread.run_sync(_decode_carried_file, carried)), _text(form, "name")
        was_previewed = True
    else:
        raise Refused("Choose a file to import.")
    source = ImportOptions(
        file_name,
        _text(form, "format"),
        _text(form, "list"),
        next((name for name in DATE_ORDER_TITLES if name == form.get("date_order")), None),
        next((name for name in ENCODING_TITLES if name == form.get("encoding")), None),
        tuple(pair for pair in form.getlist("column") if pair and isinstance(pair, str)),
    )
    return _Upload(file, source, was_previewed and "preview" not in form)


def _text(form: FormData, name: str) -> str:
    value = form.get(name)
    return value if isinstance(value, str) else ""


def _encode_carried_file(file: IO[bytes]) -> str:
    """Nothing for a file that is too large to carry: the page then asks for it again."""
    if file.seek(0, os.SEEK_END) > limits.IMPORT_BYTES:
        return ""
    file.seek(0)
    return base64.b64encode(zlib.compress(file.read(), 1)).decode()


def _decode_carried_file(carried: str) -> bytes:
    unpacker = zlib.decompressobj()
    try:
        content = unpacker.decompress(base64.b64decode(carried), limits.IMPORT_BYTES + 1)
    except (ValueError, zlib.error):
        content = b""
    if not unpacker.eof:
        raise Refused("The file did not arrive whole. Choose it again.")
    return content
