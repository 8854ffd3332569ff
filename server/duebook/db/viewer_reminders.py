"""A viewer's snooze, and their leaving a todo's `notify`. Row-level security lets them write no todo themselves."""

from collections.abc import Sequence

from duebook.db.calls import Function
from duebook.db.runner import BaseRepository
from duebook.domain.todo import Todo

_SET_VIEWER_REMINDERS = Function[None]("set_viewer_reminders")


class ViewerReminders(BaseRepository):
    async def save(self, edits: Sequence[tuple[Todo, Todo]]) -> None:
        """Each todo as it was stored, and as it is to be."""
        me = self._runner.caller.user_id
        rows = [
            {
                "id": todo.id,
                "snooze": (todo.snoozes or {}).get(me),
                "leaves": (stored.notify, stored.notify_everyone) != (todo.notify, todo.notify_everyone),
            }
            for stored, todo in edits
        ]
        list_ids = sorted({todo.list_id for _, todo in edits})
        await self._runner.call(_SET_VIEWER_REMINDERS, {"list_ids": list_ids, "todos": rows}, writes=True)
