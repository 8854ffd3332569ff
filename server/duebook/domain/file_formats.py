"""The names of the file formats. It imports nothing heavy, as `duebook --help` and the tool list need it."""

from typing import Literal

ImportFormat = str  # a key of FORMAT_TITLES
ExportFormat = Literal["json", "csv", "markdown", "ics", "todotxt"]
DateOrder = Literal["dmy", "mdy"]

FORMAT_TITLES: dict[ImportFormat, str] = {
    "todoist": "Todoist",
    "ticktick": "TickTick",
    "google": "Google Tasks",
    "outlook": "Outlook or Microsoft To Do",
    "trello": "Trello",
    "asana": "Asana",
    "notion": "Notion",
    "omnifocus": "OmniFocus",
    "taskwarrior": "Taskwarrior",
    "beads": "beads",
    "taskpaper": "TaskPaper",
    "org": "org-mode",
    "todotxt": "todo.txt",
    "ics": "iCalendar",
    "markdown": "Markdown",
    "csv": "Spreadsheet",
    "json": "Duebook JSON",
}
DATE_ORDER_TITLES: dict[DateOrder, str] = {"dmy": "day first (31/12)", "mdy": "month first (12/31)"}
# The fields that a page offers for a table's column.
COLUMN_TITLES = {
    "title": "Title",
    "list": "List",
    "section": "Section",
    "notes": "Notes",
    "due": "Due",
    "time": "Time of day",
    "deadline": "Deadline",
    "start": "Start",
    "completed": "Done or not",
    "completed_on": "Completed on",
    "priority": "Priority",
    "tags": "Tags",
    "repeat": "Repeat",
    "minutes": "Minutes",
    "id": "Row's id",
    "parent": "Parent",
    "blocked_by": "Blocked by",
    "other": "A line in the notes",
    "ignored": "Leave out",
}
# Those that a page offers, by Python's names for them.
ENCODING_TITLES = {
    "utf-8": "Unicode (UTF-8)",
    "utf-16": "Unicode (UTF-16)",
    "cp1252": "Western European (Windows-1252)",
    "mac-roman": "Western European (Mac Roman)",
    "cp1250": "Central European (Windows-1250)",
    "cp1257": "Baltic (Windows-1257)",
    "cp1251": "Cyrillic (Windows-1251)",
    "cp1253": "Greek (Windows-1253)",
    "cp1254": "Turkish (Windows-1254)",
    "cp1255": "Hebrew (Windows-1255)",
    "cp1256": "Arabic (Windows-1256)",
    "cp874": "Thai (Windows-874)",
    "cp1258": "Vietnamese (Windows-1258)",
    "gb18030": "Simplified Chinese (GB18030, GBK)",
    "big5": "Traditional Chinese (Big5)",
    "cp932": "Japanese (Shift JIS)",
    "cp949": "Korean (EUC-KR)",
}
# Each export's file ending and media type.
EXPORT_FILE_TYPES: dict[ExportFormat, tuple[str, str]] = {
    "json": ("json", "application/json"),
    "csv": ("csv", "text/csv"),
    "markdown": ("md", "text/markdown"),
    "ics": ("ics", "text/calendar"),
    "todotxt": ("txt", "text/plain"),
}
