"""The two ways in to this package: a file becomes todos, and an account becomes a file."""

import re
from collections.abc import Callable

from duebook.domain.errors import Refused
from duebook.domain.file_formats import FORMAT_TITLES, ExportFormat, ImportFormat
from duebook.domain.portable import Imported, Source
from duebook.domain.text import digest, fold, storable
from duebook.domain.todo import Todo
from duebook.domain.workspace import Workspace
from duebook.formats.apps import (
    duebook_json,
    google_tasks,
    ical,
    markdown,
    outlook,
    spreadsheet,
    taskwarrior,
    ticktick,
    todoist,
    todotxt,
)
from duebook.formats.pipeline.assembly import assemble
from duebook.formats.pipeline.reading import Progress, Reading
from duebook.formats.pipeline.recognition import recognise
from duebook.formats.pipeline.writing import Exporting

_FENCED = re.compile(r"```[\w.]*\n(.*\n)```", re.DOTALL)  # as an assistant pastes a file
_READERS: dict[ImportFormat, Callable[[str, Reading], None]] = {
    "todoist": todoist.read,
    "ticktick": ticktick.read,
    "google": google_tasks.read,
    "taskwarrior": taskwarrior.read,
    "todotxt": todotxt.read,
    "ics": ical.read,
    "outlook": outlook.read,
    "markdown": markdown.read,
    "csv": spreadsheet.read,
    "json": duebook_json.read,
}
_WRITERS: dict[ExportFormat, Callable[[Exporting], str]] = {
    "json": duebook_json.write,
    "csv": spreadsheet.write,
    "markdown": markdown.write,
    "ics": ical.write,
    "todotxt": todotxt.write,
}


def read_file(source: Source, workspace: Workspace, progress: Progress | None = None) -> Imported:
    text = _text_of(source.content)
    if not text.strip():
        raise Refused("No todos were found: the file is empty.")
    name = source.format or recognise(text, source.file_name)
    reading = Reading(workspace, source.file_name, progress)
    _READERS[name](text, reading)
    lists, todos = assemble(reading, source.into_list)
    if not todos:
        raise Refused(
            " ".join([f"No todos were found in the file, read as {FORMAT_TITLES[name]}.", *reading.warnings()])
        )
    fingerprint = digest(f"import\n{fold(source.into_list or '')}\n{text.strip()}")
    return Imported(name, fingerprint, lists, todos, reading.warnings(), reading.timezone)


def write_file(workspace: Workspace, todos: list[Todo], name: ExportFormat) -> bytes:
    return _WRITERS[name](Exporting(workspace, todos)).encode()


def _text_of(content: bytes | str) -> str:
    if isinstance(content, bytes):
        import charset_normalizer

        # Its scoring is turned off, as it takes "€5" in UTF-8 for Windows-1252, and "Müll" for another alphabet.
        # So a byte-order mark decides, then valid UTF-8, then Windows-1252.
        match = charset_normalizer.from_bytes(
            content,
            cp_isolation=["utf_8", "utf_16", "cp1252"],
            steps=1,
            chunk_size=1,
            threshold=100,
            language_threshold=2,
            preemptive_behaviour=False,
        ).best()
        if match is None or "\0" in (content := str(match)):
            raise Refused(
                "The file holds bytes that are not text. Unpack a ZIP first, and save a spreadsheet as CSV (UTF-8)."
            )
    text = storable(content).removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    fenced = _FENCED.fullmatch(text.strip())
    return fenced[1] if fenced and "\n```" not in fenced[1] else text
