"""A page's todos as data and as text, cut to what a reply has room for."""

from msgspec import Struct

from duebook.db.pages import Page
from duebook.domain.requests import Filter
from duebook.mcp_server.budget import ROOM, how_many_fit
from duebook.mcp_server.cursors import cursor_for
from duebook.mcp_server.todo_lines import Presenter, Task


class Listing(Struct):
    page: Page
    tasks: list[Task]
    lines: list[str]

    @classmethod
    def of(cls, page: Page, presenter: Presenter) -> "Listing":
        shown = [presenter.show(todo, page.progress.get(todo.id)) for todo in page.todos]
        return cls(page, [task for task, _ in shown], [line for _, line in shown])

    def within(self, room: int = ROOM, at_least: int = 1) -> "Listing":
        fitting = how_many_fit(self.lines, room, at_least)
        return self if fitting == len(self.lines) else Listing(self.page, self.tasks[:fitting], self.lines[:fitting])

    def next_cursor(self, listed: Filter) -> str | None:
        shown = len(self.tasks)
        if shown and (self.page.has_more or shown < len(self.page.todos)):
            return cursor_for(listed, self.page.sort, self.page.bookmark(shown - 1))
        return None
