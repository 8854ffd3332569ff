"""Which format a text is in. Where nothing speaks clearly for one, it is in none."""

import re
from itertools import islice
from pathlib import PurePosixPath

from duebook.domain.errors import Refused
from duebook.domain.file_formats import ImportFormat
from duebook.formats.apps import format_module, markdown, notion, org_mode, outlook, spreadsheet, taskpaper, todotxt
from duebook.formats.pipeline.csv_table import find_header
from duebook.formats.pipeline.import_context import lines_of, with_plain_spaces

_JSON = re.compile(r'\s*(?://.*\s*)?(?:\{\s*["}]|\[\s*(?:[{"]|\]\s*$))')
_CALENDAR = re.compile(r"\s*BEGIN:VCALENDAR", re.IGNORECASE)
_MARKUP = re.compile(r"\s*(?:<[?!a-z]|\{\\rtf|BEGIN:V|%PDF)", re.IGNORECASE)
_MARKDOWN_HEADING = re.compile(r"^#{1,6} ", re.MULTILINE)
_SAMPLE_CHARACTERS = 200_000
# A quotation mark inside a JSON string has a backslash before it, so these match only real keys. All must be there.
_JSON_SIGNATURES: dict[ImportFormat, tuple[str, ...]] = {
    "json": (r'"format"\s*:\s*"duebook"',),
    "google": (r'"kind"\s*:\s*"tasks#',),
    "trello": (r'"idBoard"\s*:', r'"(?:cards|idList)"\s*:'),
    "beads": (r'"(?:issue_type|_type)"\s*:', r'"title"\s*:', r'"id"\s*:\s*"'),
    "taskwarrior": (r'"(?:uuid|entry|urgency)"\s*:|^\s*\[\s*\]\s*$', r'"description"\s*:|^\s*\[\s*\]\s*$'),
}
# A table is an app's if it has all the fields of one of its signatures.
_APP_TABLES = {name: format_module(name) for name in ("todoist", "ticktick", "outlook", "omnifocus", "asana")}
_BY_ENDING: dict[str, ImportFormat] = {".taskpaper": "taskpaper", ".org": "org", ".org_archive": "org"}
TABLE_ENDINGS = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods")


def detect_format(text: str, file_name: str) -> ImportFormat | None:
    path = PurePosixPath(file_name.lower())
    if _CALENDAR.match(text):
        return "ics"
    if _JSON.match(text):
        found = (name for name, keys in _JSON_SIGNATURES.items() if all(re.search(key, text) for key in keys))
        return next(found, None)
    if path.suffix in _BY_ENDING:
        return _BY_ENDING[path.suffix]
    if _MARKUP.match(text):
        return "markdown" if markdown.CHECKBOX.search(text) and path.suffix not in (".html", ".xml") else None
    if path.suffix in TABLE_ENDINGS:
        return detect_table_format(text, file_name) or ("markdown" if markdown.CHECKBOX.search(text) else None)
    outline = _detect_outline_format(with_plain_spaces(text), path)
    header = find_header(text, spreadsheet.COLUMNS | outlook.COLUMNS)
    if header and outline:
        # An outline may happen to hold a word such as "name" between commas, and a table's notes may hold an outline.
        top = list(islice(lines_of(text), header.line))
        marks = (markdown.CHECKBOX, taskpaper.TASK, org_mode.KEYWORD_HEADING)
        if any(mark.match(line) for line in top for mark in marks) or todotxt.LEADING_MARK.match(top[-1]):
            return outline
        if len(header.cells) == 1 and outline != "todotxt":
            return outline
    return detect_table_format(text, file_name) or outline


def detect_table_format(text: str, file_name: str) -> ImportFormat | None:
    for name, app in _APP_TABLES.items():
        header = find_header(text, app.COLUMNS)
        if header and any(fields <= header.known for fields in app.SIGNATURES):
            return name
    path = PurePosixPath(file_name)
    has_header = find_header(text, spreadsheet.COLUMNS)
    if (path.suffix == ".csv" and notion.FILE_ID.search(path.stem)) or (has_header and notion.LINK.search(text)):
        return "notion"
    return "csv" if has_header else "outlook" if find_header(text, outlook.COLUMNS) else None


def _detect_outline_format(text: str, path: PurePosixPath) -> ImportFormat | None:
    if path.name.endswith(("todo.txt", "done.txt")) and not markdown.CHECKBOX.search(text):
        return "todotxt" if not (org_mode.OWN_LINE.search(text) or _is_taskpaper(text)) else _detect_by_syntax(text)
    if path.suffix in (".md", ".markdown"):
        return "markdown" if markdown.CHECKBOX.search(text) else None
    return _detect_by_syntax(text)


def _detect_by_syntax(text: str) -> ImportFormat | None:
    sample = text[:_SAMPLE_CHARACTERS]
    is_markdown = _MARKDOWN_HEADING.search(sample)
    if org_mode.OWN_LINE.search(sample) or (org_mode.KEYWORD_HEADING.search(sample) and not is_markdown):
        return "org"
    if markdown.CHECKBOX.search(text):
        has_more_tags = len(taskpaper.OWN_TAG.findall(sample)) > len(markdown.CHECKBOX.findall(sample))
        return "taskpaper" if has_more_tags and not is_markdown else "markdown"
    if is_markdown:
        return None
    if _is_taskpaper(sample):
        return "taskpaper"
    # Any letter may have an @name or a date somewhere. In a todo.txt, many lines have a mark.
    lines = [line for line in lines_of(sample) if not line.isspace()]
    return "todotxt" if 3 * sum(bool(todotxt.ANY_MARK.search(line)) for line in lines) >= len(lines) else None


def _is_taskpaper(text: str) -> bool:
    """Tasks, with TaskPaper's own tags or else with little but projects and indented notes around them."""
    tasks = len(taskpaper.TASK.findall(text))
    loose = sum(
        not (line[0].isspace() or line.rstrip().endswith(":")) for line in lines_of(taskpaper.TASK.sub("", text))
    )
    return tasks > 0 and (bool(taskpaper.OWN_TAG.search(text)) or 3 * loose <= tasks)


def is_json_or_markup(text: str) -> bool:
    return bool(_JSON.match(text) or _MARKUP.match(text))


def unrecognised(text: str) -> Refused:
    if _JSON.match(text):
        return Refused("This JSON is not an export of Duebook, Google Tasks, Trello, Taskwarrior or beads.")
    if _MARKUP.match(text):
        return Refused("HTML, XML, OPML, RTF and contact cards cannot be imported. Export as CSV or plain text.")
    return Refused(
        "No todos were found, as the format was not recognised. A table needs a header row with a title column, "
        "and a checklist needs `- [ ]`. To take each line as a todo, choose the format todotxt."
    )
