"""Resources: the widget, and the agenda and each list as Markdown."""

import re
from typing import Any
from urllib.parse import unquote

from duebook.db.pages import PageRequest
from duebook.domain import limits
from duebook.domain.errors import Refused
from duebook.domain.requests import Filter
from duebook.domain.text import one_line
from duebook.mcp_server.context import ToolContext
from duebook.mcp_server.listing import Listing
from duebook.mcp_server.replies import today_in_words
from duebook.mcp_server.todo_lines import Presenter, day_in_words
from duebook.mcp_server.tools.get_agenda import DEFAULT_DAYS
from duebook.mcp_server.widget import MIME_TYPE, WIDGET_URI, widget_html, widget_meta
from duebook.services.agenda import read_agenda
from duebook.services.find import read_pages

_MARKDOWN = "text/markdown"
_AGENDA_URI = "duebook://agenda"
_LIST_PREFIX = "duebook://lists/"
_MARKUP = re.compile(r"[\\`*\[\]<]")

RESOURCES = [
    {
        "uri": WIDGET_URI,
        "name": "widget",
        "title": "Todos",
        "description": "The card of show_todos",
        "mimeType": MIME_TYPE,
    },
    {
        "uri": _AGENDA_URI,
        "name": "agenda",
        "title": "Agenda",
        "description": "What is overdue or due in the next seven days",
        "mimeType": _MARKDOWN,
    },
]
TEMPLATES = [
    {
        "uriTemplate": _LIST_PREFIX + "{name}",
        "name": "list",
        "title": "A list",
        "description": "The open todos of the list with this name, and those completed today",
        "mimeType": _MARKDOWN,
    }
]


def read_widget(uri: str, public_url: str) -> dict[str, Any]:
    return {"uri": uri, "mimeType": MIME_TYPE, "text": widget_html(), "_meta": widget_meta(public_url)}


async def read_markdown(uri: str, context: ToolContext) -> dict[str, Any]:
    if uri == _AGENDA_URI:
        agenda = await read_agenda(context.repository, DEFAULT_DAYS)
        workspace, page, heading = agenda.workspace, agenda.page, f"Agenda through {day_in_words(agenda.last_day)}"
    elif uri.startswith(_LIST_PREFIX) and (name := one_line(unquote(uri.removeprefix(_LIST_PREFIX)))):
        workspace, (page,) = await read_pages(context.repository, [PageRequest(Filter(list=name), limits.PAGE_ITEMS)])
        heading = workspace.require_list(name).name
    else:
        raise Refused("There is no such resource.")

    presenter = Presenter.of_pages(workspace, [page])
    listing = Listing.of(page, presenter).within()
    lines = [f"# {_escaped(heading)}", "", today_in_words(presenter), ""]
    for task, line in zip(listing.tasks, listing.lines, strict=True):
        lines.append(f"- [{'x' if task['completed'] else ' '}] {_escaped(line)}")
    if left_out := page.total - len(listing.tasks):
        lines += ["", f"And {left_out:,} more, which list_todos gives."]
    return {"uri": uri, "mimeType": _MARKDOWN, "text": "\n".join(lines if page.total else [*lines, "No todos."])}


def _escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", text)
