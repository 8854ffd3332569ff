"""The later dates of repeats, as many as a reply has room for."""

import asyncio
from collections.abc import Callable, Sequence
from datetime import date, datetime
from typing import Any

from duebook.domain.todo import Todo
from duebook.mcp_server.outputs import BOOLEAN, STRING, array, record
from duebook.mcp_server.todo_lines import Presenter

REPEATS = array(record({"id": STRING, "dates": array(STRING)}, title=STRING, more=BOOLEAN))
TOKENS_A_SERIES = 40

_TOKENS_A_DAY, _TOKENS_A_TIME = 8, 12
_DATES_IN_TEXT = 7


async def later_dates(
    todos: Sequence[Todo], dates_of: Callable[[Todo], list[date | datetime]], presenter: Presenter, room: int
) -> dict[str, tuple[dict[str, Any], str]]:
    """As data and as text, by id, for those that have any."""
    repeats = {}
    for done, todo in enumerate(todos):
        await asyncio.sleep(0)  # a long series takes milliseconds, and other users are waiting
        dates, each = dates_of(todo), _TOKENS_A_TIME if todo.due_at else _TOKENS_A_DAY
        fitting = max(0, (room // (len(todos) - done) - TOKENS_A_SERIES) // each)
        shown = [presenter.moment(when) for when in dates[: max(fitting - _DATES_IN_TEXT, fitting // 2)]]
        in_text = shown[:_DATES_IN_TEXT]
        room -= TOKENS_A_SERIES + each * (len(shown) + len(in_text))
        if more := len(dates) - len(in_text):
            in_text.append(f"{more} more through {presenter.moment(dates[-1])}")
        if dates:
            data = {"id": todo.id, "dates": shown, **({"more": True} if len(shown) < len(dates) else {})}
            repeats[todo.id] = data, ", ".join(in_text)
    return repeats
