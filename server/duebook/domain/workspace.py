"""The caller's surroundings for one request: their settings, their clock and their lists."""

from collections.abc import Iterable
from datetime import date, datetime
from difflib import get_close_matches
from functools import cached_property
from zoneinfo import ZoneInfo

from msgspec import Struct

from duebook.domain.dates import UTC_ZONE
from duebook.domain.errors import Refused
from duebook.domain.text import fold, quoted
from duebook.domain.todo import Todo, TodoList

ME = "me"


class Profile(Struct, gc=False):
    user_id: str
    display_name: str
    timezone: str | None
    has_feed: bool


class Workspace:
    def __init__(self, profile: Profile, now: datetime, lists: Iterable[TodoList]) -> None:
        self.profile = profile
        self.now = now
        self.lists = {todo_list.id: todo_list for todo_list in lists}
        self._member_names: dict[str, dict[str, str]] = {}

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.profile.timezone) if self.profile.timezone else UTC_ZONE

    @property
    def today(self) -> date:
        return self.now.astimezone(self.zone).date()

    @property
    def inbox(self) -> TodoList:
        return next(todo_list for todo_list in self.lists.values() if todo_list.inbox)

    def live_lists(self) -> list[TodoList]:
        """The Inbox, then the rest by name."""
        live = (todo_list for todo_list in self.lists.values() if not todo_list.deleted_at)
        return sorted(live, key=lambda todo_list: (not todo_list.inbox, fold(todo_list.name)))

    @cached_property
    def _lists_by_key(self) -> dict[str, TodoList]:
        return {fold(todo_list.name): todo_list for todo_list in self.lists.values() if not todo_list.deleted_at}

    def find_list(self, name: str) -> TodoList | None:
        return self._lists_by_key.get(fold(name))

    def require_list(self, name: str, *, or_deleted: bool = False) -> TodoList:
        key = fold(name)
        if found := self._lists_by_key.get(key):
            return found
        for todo_list in self.lists.values():
            if or_deleted and fold(todo_list.name) == key:
                return todo_list
        nearest = get_close_matches(key, self._lists_by_key, n=5, cutoff=0)
        names = ", ".join(quoted(self._lists_by_key[near].name) for near in nearest)
        raise Refused(f"There is no list {quoted(name)}. The nearest are {names}.")

    def add_list(self, todo_list: TodoList) -> None:
        self.lists[todo_list.id] = self._lists_by_key[fold(todo_list.name)] = todo_list

    def lists_changed(self) -> None:
        """To be called after a list was renamed, deleted or brought back."""
        self.__dict__.pop("_lists_by_key", None)

    def member_names(self, list_id: str) -> dict[str, str]:
        """Display names by user id. Namesakes are numbered in the order they joined, so each can be named."""
        if list_id not in self._member_names:
            names: dict[str, str] = {}
            taken: set[str] = set()
            for member in self.lists[list_id].members:
                name, number = member.name, 1
                while fold(name) in taken:
                    number += 1
                    name = f"{member.name} ({number})"
                taken.add(fold(name))
                names[member.user_id] = name
            self._member_names[list_id] = names or {self.profile.user_id: self.profile.display_name}
        return self._member_names[list_id]

    def find_member(self, list_id: str, name: str) -> str | None:
        key = fold(name)
        if key == ME:
            return self.profile.user_id
        return next((user_id for user_id, known in self.member_names(list_id).items() if fold(known) == key), None)

    def require_member(self, list_id: str, name: str) -> str:
        if user_id := self.find_member(list_id, name):
            return user_id
        members = ", ".join(
            quoted(known) + (" (the user)" if user_id == self.profile.user_id else "")
            for user_id, known in self.member_names(list_id).items()
        )
        list_name = quoted(self.lists[list_id].name)
        raise Refused(f"{quoted(name)} is not a member of {list_name}. Its members are {members}.")

    def is_overdue(self, todo: Todo, today: date) -> bool:
        passed = (
            (todo.due_on or today) < today or (todo.deadline or today) < today or (todo.due_at or self.now) < self.now
        )
        return passed and todo.is_open and (todo.start is None or todo.start <= today)
