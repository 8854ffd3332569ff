"""What only one person sees: their order of Today, their timer and their saved filters."""

from datetime import date, datetime
from typing import Final

from msgspec import Struct

from duebook.domain.requests import Filter
from duebook.domain.text import fold_name
from duebook.domain.todo import Todo

DAY_ORDER: Final = "day order"
TIMER: Final = "timer"


class DayOrder(Struct, frozen=True, tag=True):
    day: date  # when it was last set. A todo that has been put off past this day has lost its place
    todo_ids: tuple[str, ...]


class Timer(Struct, frozen=True, tag=True):
    todo_id: str
    started_at: datetime

    def minutes(self, todo: Todo | None, now: datetime) -> int:
        """It counts no further once somebody has closed or deleted its todo."""
        end = min(now, todo.completed_at or now, todo.trashed_at or now) if todo else now
        return max(0, round((end - self.started_at).total_seconds() / 60))


class SavedFilter(Struct, frozen=True, tag=True):
    name: str
    where: Filter  # with its list's id and its members' handles, so that renaming them changes nothing


PersonalValue = DayOrder | Timer | SavedFilter


class PersonalSettings(Struct):
    settings: dict[str, PersonalValue]  # by key
    timed_todo: Todo | None = None


def filter_key(name: str) -> str:
    return f"filter {fold_name(name)}"
