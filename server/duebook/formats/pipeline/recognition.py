"""Which format a text is in."""

import re
from itertools import islice

from duebook.domain.errors import Refused
from duebook.domain.file_formats import FORMAT_TITLES, ImportFormat
from duebook.formats.apps import markdown, outlook, spreadsheet, ticktick, todoist, todotxt
from duebook.formats.pipeline.reading import lines_of
from duebook.formats.pipeline.table import Columns, find_header

_JSON = re.compile(r'\s*(?:\{\s*["}]|\[\s*(?:[{"]|\]\s*$))')
_CALENDAR = re.compile(r"\s*BEGIN:VCALENDAR", re.IGNORECASE)
# A quotation mark inside a JSON string has a backslash before it, so these match only real keys.
_JSON_TELLTALES: dict[ImportFormat, re.Pattern[str]] = {
    "json": re.compile(r'"format"\s*:\s*"duebook"'),
    "google": re.compile(r'"kind"\s*:\s*"tasks#'),
    "taskwarrior": re.compile(r'"(?:uuid|entry|urgency)"\s*:|^\s*\[\s*\]\s*$'),
}
_APP_TABLES: dict[ImportFormat, tuple[Columns, set[str]]] = {
    "todoist": (todoist.COLUMNS, todoist.TELLTALES),
    "ticktick": (ticktick.COLUMNS, ticktick.TELLTALES),
    "outlook": (outlook.COLUMNS, outlook.TELLTALES),
}


def recognise(text: str, file_name: str | None) -> ImportFormat:
    if _CALENDAR.match(text):
        return "ics"
    if _JSON.match(text):
        for name, telltale in _JSON_TELLTALES.items():
            if telltale.search(text):
                return name
        raise Refused("This JSON is not an export of Duebook, Google Tasks or Taskwarrior.")

    header = find_header(text, spreadsheet.COLUMNS | outlook.COLUMNS)
    has_checklist = markdown.CHECKBOX.search(text)
    if header:
        # A checklist or a todo.txt may happen to hold a word such as "name" between commas.
        top = list(islice(lines_of(text), header.line))
        if any(markdown.CHECKBOX.match(line) for line in top) or todotxt.LEADING_MARK.match(top[-1]):
            header = None
    if header and (len(header.cells) > 1 or not has_checklist):
        return _kind_of_table(text)
    if has_checklist:
        return "markdown"
    if todotxt.ANY_MARK.search(text) or (file_name or "").lower().endswith("todo.txt"):
        return "todotxt"
    raise Refused(
        "No todos were found, as the format was not recognised. A table needs a header row with a title column, "
        "and a checklist needs `- [ ]`. To take each line as a todo, choose the format todotxt. "
        f"Known formats: {', '.join(FORMAT_TITLES)}."
    )


def _kind_of_table(text: str) -> ImportFormat:
    for name, (known, telltales) in _APP_TABLES.items():
        header = find_header(text, known)
        if header and len(header.known & telltales) >= 2:
            return name
    return "csv"
