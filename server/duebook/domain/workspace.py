"""What one request knows of its caller: their settings, their clock and their lists."""

import re
from collections.abc import Iterable, Mapping
from datetime import date, datetime, time
from difflib import get_close_matches
from functools import cached_property
from zoneinfo import ZoneInfo

from msgspec import Struct

from duebook.domain import limits
from duebook.domain.dates import UTC_ZONE
from duebook.domain.errors import Refused
from duebook.domain.messages import Message
from duebook.domain.names import key_meant, keys_meant
from duebook.domain.personal import DAY_ORDER, TIMER, DayOrder, PersonalSettings, PersonalValue, SavedFilter, Timer
from duebook.domain.requests import ById, ListRef
from duebook.domain.text import fold, fold_name, sha256_hex
from duebook.domain.todo import TodoList

ME = "me"

_GIVEN_NAME = re.compile(r"Member \d{4}")


class Profile(Struct, gc=False):
    user_id: str
    display_name: str
    timezone: str | None
    has_feed: bool
    hinted_zone: str | None = None  # the client's guess, only while no zone is stored
    digest: time | None = None
    email_reminders: bool = True
    email_confirmed: bool = False
    push_keys: tuple[str, ...] = ()  # for each of their devices, the server's key that it was allowed with
    only_list: str | None = None  # the id of the one list that the caller's token is limited to

    @property
    def has_name(self) -> bool:
        """Whether the user has replaced the name that a new account is given."""
        return not _GIVEN_NAME.fullmatch(self.display_name)


def member_handle(user_id: str) -> str:
    """How the app names a member, so that user ids never leave the server."""
    return sha256_hex(user_id)[:12]


class Workspace:
    def __init__(
        self,
        profile: Profile,
        now: datetime,
        lists: Iterable[TodoList],
        notes: Mapping[str, str] | None = None,
        personal: PersonalSettings | None = None,
    ) -> None:
        self.profile = profile
        self.now = now
        self.lists = {todo_list.id: todo_list for todo_list in lists}
        for list_id, text in notes.items() if notes else ():
            self.lists[list_id].notes = text
        # Most requests do not read these.
        self.knows_personal = personal is not None
        self.personal: dict[str, PersonalValue] = personal.settings if personal else {}
        self.timed_todo = personal.timed_todo if personal else None

    @property
    def timer(self) -> Timer | None:
        return value if isinstance(value := self.personal.get(TIMER), Timer) else None

    @property
    def day_order(self) -> DayOrder | None:
        return value if isinstance(value := self.personal.get(DAY_ORDER), DayOrder) else None

    @property
    def filters(self) -> list[SavedFilter]:
        return [value for _, value in sorted(self.personal.items()) if isinstance(value, SavedFilter)]

    @property
    def zone_name(self) -> str | None:
        return self.profile.timezone or self.profile.hinted_zone

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(name) if (name := self.zone_name) else UTC_ZONE

    @property
    def today(self) -> date:
        return self.now.astimezone(self.zone).date()

    @property
    def inbox(self) -> TodoList:
        """It keeps the history that no other member may see. A token for one list is refused whatever needs that."""
        self.require_all_lists()
        return self.default_list

    @property
    def default_list(self) -> TodoList:
        """Where a todo goes if no list is named."""
        if self.profile.only_list:
            return self.lists[self.profile.only_list]
        return next(todo_list for todo_list in self.lists.values() if todo_list.inbox)

    def require_all_lists(self) -> None:
        if self.profile.only_list:
            raise Refused.of("token_one_list")

    def live_lists(self) -> list[TodoList]:
        """The Inbox, then the rest by name."""
        live = (todo_list for todo_list in self.lists.values() if not todo_list.deleted_at)
        return sorted(live, key=lambda todo_list: (not todo_list.inbox, fold_name(todo_list.name)))

    @cached_property
    def _lists_by_key(self) -> dict[str, TodoList]:
        return {fold_name(todo_list.name): todo_list for todo_list in self.lists.values() if not todo_list.deleted_at}

    def list_called(self, name: str) -> TodoList | None:
        """The list that holds this very name, so that no other can take it."""
        return self._lists_by_key.get(fold_name(name))

    def find_list(self, name: str) -> TodoList | None:
        """The list that a person means by this name, whatever decorates it."""
        return self._lists_by_key[key] if (key := key_meant(name, self._lists_by_key)) else None

    def refuse_if_ambiguous(self, name: str) -> None:
        if len(keys := keys_meant(name, self._lists_by_key)) > 1:
            raise Refused.of("ambiguous_list", name=name, lists=[self._lists_by_key[key] for key in keys])

    def require_list(self, wanted: ListRef, *, or_deleted: bool = False) -> TodoList:
        if isinstance(wanted, ById):
            if (found := self.lists.get(wanted.id)) and (or_deleted or not found.deleted_at):
                return found
            raise Refused.of("list_gone")
        deleted = (each for each in self.lists.values() if or_deleted and fold_name(each.name) == fold_name(wanted))
        if found := self.list_called(wanted) or next(deleted, None) or self.find_list(wanted):
            return found
        self.refuse_if_ambiguous(wanted)
        nearest = get_close_matches(fold_name(wanted), self._lists_by_key, n=5, cutoff=0)
        raise Refused.of("no_such_list", name=wanted, nearest=[self._lists_by_key[key] for key in nearest])

    def find_folder(self, name: str) -> str | None:
        """As the user's lists spell it."""
        folders = {fold_name(each.folder): each.folder for each in self.live_lists() if each.folder}
        return folders.get(key_meant(name, folders) or "")

    def require_folder(self, name: str) -> None:
        self.require_all_lists()
        if not self.find_folder(name):
            folders = sorted({each.folder for each in self.live_lists() if each.folder})
            raise Refused.of("no_such_folder" if folders else "no_folders", name=name, folders=folders)

    def add_list(self, todo_list: TodoList) -> None:
        self.require_all_lists()
        self.lists[todo_list.id] = self._lists_by_key[fold_name(todo_list.name)] = todo_list

    def lists_changed(self) -> None:
        """To be called after a list was renamed, deleted or brought back."""
        self.__dict__.pop("_lists_by_key", None)

    def check_list_count(self, more: int = 0) -> None:
        if len(self.live_lists()) + more > (most := limits.LISTS_PER_USER):
            raise Refused.of("too_many_lists", most=most)

    def member_names(self, list_id: str) -> dict[str, str]:
        """Display names by user id. The database numbers namesakes, so each can be named."""
        names = {member.user_id: member.name for member in self.lists[list_id].members}
        return names or {self.profile.user_id: self.profile.display_name}

    def name_in(self, list_id: str, user_id: str | None) -> str | None:
        """Of a member or a former one, until they delete their account."""
        return self.member_names(list_id).get(user_id or "") or self.lists[list_id].former_members.get(user_id or "")

    def writers(self, list_id: str) -> set[str]:
        """The members who are no viewers."""
        return {each.user_id for each in self.lists[list_id].members if each.role != "viewer"} or {self.profile.user_id}

    def author_name(self, list_id: str, user_id: str | None) -> str:
        return self.name_in(list_id, user_id) or "A former member"

    def find_member(self, list_id: str, name: str) -> str | None:
        """By name, or as a page or the app names them. Those go first, as anybody can choose any name."""
        key, names = fold(name), self.member_names(list_id)
        if key == ME:
            return self.profile.user_id
        by_id = (user_id for user_id in names if key in (user_id, member_handle(user_id)))
        alike = (
            user_id for user_id, known in sorted(names.items(), key=lambda each: each[1] != name) if fold(known) == key
        )
        return next(by_id, None) or next(alike, None)

    def users_named(self, name: str, *, or_former: bool = False) -> tuple[str, ...]:
        """In any list, as different people may have one name in different lists."""
        users = {user_id for list_id in self.lists if (user_id := self.find_member(list_id, name))}
        former = (pair for each in self.lists.values() if or_former for pair in each.former_members.items())
        users.update(user_id for user_id, known in former if fold(known) == fold(name))
        if not users:
            names = {known for list_id in self.lists for known in self.member_names(list_id).values()}
            raise Refused.of("no_such_person", name=name, names=sorted(names))
        return tuple(sorted(users))

    def require_member(self, list_id: str, name: str) -> str:
        if user_id := self.find_member(list_id, name):
            return user_id
        members = [
            Message("the_user", name=known) if user_id == self.profile.user_id else known
            for user_id, known in self.member_names(list_id).items()
        ]
        theirs = [each.name for each in self.live_lists() if self.find_member(each.id, name)]
        way_on = Message("member_elsewhere", lists=theirs) if theirs else Message("invite_them")
        raise Refused.of("not_member", name=name, list=self.lists[list_id], members=members, way_on=way_on)
