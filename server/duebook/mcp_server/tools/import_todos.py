from typing import Annotated

from msgspec import Struct

from duebook.domain import limits
from duebook.domain.file_formats import FORMAT_TITLES, ImportFormat
from duebook.domain.portable import Source
from duebook.mcp_server.arguments import Choice, Field, Record, Text
from duebook.mcp_server.budget import ROOM, tokens_in
from duebook.mcp_server.context import ToolContext
from duebook.mcp_server.definition import Reply, Tool
from duebook.mcp_server.outputs import STRING, array, write_output
from duebook.mcp_server.replies import reply, write_parts
from duebook.mcp_server.shared_arguments import NAME, PREVIEW


class Arguments(Struct):
    text: Annotated[str, Field(Text(limits.IMPORT_BYTES, single_line=False), "The file's content, unchanged")]
    format: Annotated[
        ImportFormat | None, Field(Choice(tuple(FORMAT_TITLES)), "Recognised if omitted. todotxt takes plain lines")
    ] = None
    list: Annotated[str | None, Field(NAME, "Put all in this list")] = None
    preview: Annotated[bool, PREVIEW] = False


async def _run(context: ToolContext, arguments: Arguments) -> Reply:
    from duebook.services.import_file import import_todos  # the formats are not worth loading at start-up

    source = Source(arguments.text, None, arguments.format, arguments.list)
    report = await import_todos(context.repository, source, preview=arguments.preview)
    room = ROOM - sum(map(tokens_in, report.warnings))
    lines, data, for_app = write_parts(context, report.outcome, f"imported from {report.format_title}", room)
    return reply(
        [*lines, *(f"Warning: {text}" for text in report.warnings)], data | {"warnings": report.warnings}, for_app
    )


TOOL = Tool(
    name="import_todos",
    title="Import todos",
    description="Import another app's export, a checklist or CSV as one change. For a large file, use /account.",
    arguments=Record.of(Arguments),
    output=write_output(warnings=array(STRING)),
    effect="adds",
    idempotent=True,
    running="Importing todos",
    finished="Imported todos",
    run=_run,
)
