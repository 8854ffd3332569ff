"""One module a format. Each has `read`, and `write` if Duebook exports it."""

from importlib import import_module
from types import ModuleType

_MODULES = {"csv": "spreadsheet", "google": "google_tasks", "ics": "ical", "json": "duebook_json", "org": "org_mode"}


def format_module(name: str) -> ModuleType:
    return import_module(f"{__name__}.{_MODULES.get(name, name)}")
