from contextlib import nullcontext
from io import BytesIO
from typing import Annotated

from msgspec import Struct

from duebook.domain import limits
from duebook.domain.errors import Refused
from duebook.domain.file_formats import COLUMN_TITLES, DATE_ORDER_TITLES, FORMAT_TITLES, DateOrder, ImportFormat
from duebook.domain.import_types import AmbiguousDates, ImportOptions, UnknownColumns
from duebook.mcp_server.arguments import Choice, Field, Many, Record, Text
from duebook.mcp_server.budget import ROOM, tokens_in
from duebook.mcp_server.context import ToolContext
from duebook.mcp_server.definition import Reply, Tool
from duebook.mcp_server.outputs import INTEGER, STRING, array, write_output
from duebook.mcp_server.replies import reply, write_parts
from duebook.mcp_server.shared_arguments import NAME, PREVIEW

_DOWNLOAD_SECONDS = 60
_WORD = Text(1_000, keeps_blank=True)


class Attachment(Struct):
    """As ChatGPT hands over a file for `openai/fileParams`."""

    download_url: Annotated[str, Field(Text(8_000), "URL")]
    file_id: Annotated[str, Field(_WORD, "Id")]
    mime_type: Annotated[str | None, Field(_WORD, "Type")] = None
    file_name: Annotated[str | None, Field(_WORD, "Name")] = None


class Arguments(Struct):
    text: Annotated[str | None, Field(Text(limits.IMPORT_BYTES, single_line=False), "The content, unchanged")] = None
    file: Annotated[Attachment | None, Field(Record.of(Attachment), "An attached file, instead of text")] = None
    format: Annotated[
        ImportFormat | None, Field(Choice(tuple(FORMAT_TITLES)), "Recognised if omitted. todotxt takes plain lines")
    ] = None
    date_order: Annotated[DateOrder | None, Field(Choice(tuple(DATE_ORDER_TITLES)), "Of dates like 3/4/2031")] = None
    columns: Annotated[tuple[str, ...], Field(Many(_WORD, 100), "Name a table's columns: Header=field")] = ()
    list: Annotated[str | None, Field(NAME, "Put all in this list")] = None
    preview: Annotated[bool, PREVIEW] = False


async def _run(context: ToolContext, arguments: Arguments) -> Reply:
    # The formats are not worth loading at start-up.
    from duebook.services.file_jobs import upload_slot
    from duebook.services.import_file import import_todos

    file, text = arguments.file, arguments.text or ""
    if bool(file) == bool(text):
        raise Refused("Send either `text` or `file`.")
    name, encoding = (file.file_name, None) if file else (None, "utf-8")
    source = ImportOptions(name, arguments.format, arguments.list, arguments.date_order, encoding, arguments.columns)
    with upload_slot((await context.repository.read_settings()).profile.user_id) if file else nullcontext():
        content = BytesIO(await _download(context, file) if file else text.encode())
        try:
            report = await import_todos(context.repository, content, source, preview=arguments.preview)
        except AmbiguousDates as doubt:
            raise Refused(f"{doubt} Ask the user, then send date_order: dmy or mdy.") from None
        except UnknownColumns as doubt:
            fields = ", ".join(COLUMN_TITLES)
            raise Refused(f'{doubt} Send `columns`, like ["Header=title"]. The fields are {fields}.') from None
    room = ROOM - sum(map(tokens_in, report.warnings))
    lines, data, for_app = write_parts(context, report.outcome, f"imported from {report.format_title}", room)
    data["warnings"] = report.warnings
    if report.already_there:
        data["already_there"] = len(report.already_there)
    return reply([*lines, *(f"Warning: {text}" for text in report.warnings)], data, for_app)


async def _download(context: ToolContext, file: Attachment) -> bytes:
    from duebook.network.guarded_client import FetchError

    way_on = f"Attach it again, or upload it at {context.public_url}/account/import."
    if context.guarded is None:
        raise Refused("This server fetches no attached files. Send the content as `text`, or run `duebook import`.")
    try:
        answer = await context.guarded.request(
            "GET", file.download_url, most_bytes=limits.IMPORT_BYTES, seconds=_DOWNLOAD_SECONDS
        )
    except FetchError as error:
        raise Refused(f"The file could not be fetched. {error} {way_on}") from None
    if answer.status != 200:
        raise Refused(f"The file could not be fetched: its address answered {answer.status}. {way_on}")
    return answer.body


TOOL = Tool(
    name="import_todos",
    title="Import todos",
    description="Import another app's export, ZIP, spreadsheet or checklist as one change, leaving out what is "
    "already there. For a large file, use /account.",
    arguments=Record.of(Arguments),
    output=write_output(warnings=array(STRING), already_there=INTEGER),
    effect="adds",
    idempotent=True,
    running="Importing todos",
    finished="Imported todos",
    run=_run,
    meta={"openai/fileParams": ["file"]},
)
