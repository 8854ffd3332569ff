"""The caller's lists as calendars: their addresses and sync tokens, and making, changing and deleting them."""

import re
from dataclasses import dataclass
from itertools import count
from urllib.parse import quote, unquote

from duebook.caldav import ROOT
from duebook.caldav.dav_xml import APPLE, CALDAV, DAV, DavError
from duebook.caldav.parsing import NAME_CHARACTERS
from duebook.db.caldav import CalendarSettings
from duebook.db.repository import Repository
from duebook.domain import limits
from duebook.domain.caller import TokenCaller
from duebook.domain.requests import ById, ListEdit
from duebook.domain.text import one_line, sha256_hex
from duebook.domain.todo import TodoList
from duebook.domain.workspace import Workspace
from duebook.services.manage_lists import delete_list, save_list

PRINCIPAL, HOME = f"{ROOT}me/", f"{ROOT}lists/"
NAME = DAV + "displayname"
# What each member sets for themselves.
OWN_PROPERTIES = (APPLE + "calendar-color", APPLE + "calendar-order", CALDAV + "calendar-description")
PROPERTY_CHARACTERS = 1_000


@dataclass(slots=True)
class Calendar:
    todo_list: TodoList
    settings: CalendarSettings
    workspace: Workspace
    is_writable: bool

    @property
    def name(self) -> str:
        return self.settings.name or self.todo_list.id

    def path(self, resource_name: str = "") -> str:
        return f"{HOME}{quote(self.name, safe='@')}/{quote(resource_name, safe='@')}"

    @property
    def sync_token(self) -> str:
        return f"{self._token_prefix}{self.todo_list.revision}"

    @property
    def _token_prefix(self) -> str:
        # The zone, the members and the list's hold decide how every todo is shown, without changing its revision.
        home = self.todo_list
        members = [(each.user_id, each.role) for each in home.members]
        shown_by = f"{home.id} {self.workspace.zone_name} {members} {home.start} {home.someday}"
        return f"data:,{sha256_hex(shown_by)[:12]}-"

    def revision_of(self, token: str) -> int | None:
        """None for a token that is not this calendar's, or is from before a backup was restored."""
        match = re.fullmatch(f"{self._token_prefix}([0-9]{{1,18}})", token)
        return int(match[1]) if match and int(match[1]) <= self.todo_list.revision else None

    def require_writable(self) -> None:
        if not self.is_writable:
            raise DavError(403, "You can only read this list.", DAV + "need-privileges")


@dataclass(slots=True)
class Account:
    repository: Repository
    caller: TokenCaller
    workspace: Workspace
    calendars: dict[str, Calendar]  # by name

    @property
    def may_make_lists(self) -> bool:
        return not (self.caller.read_only or self.caller.list_id)

    def calendar(self, name: str, status: int = 404) -> Calendar:
        if name not in self.calendars:
            raise DavError(status, "There is no such list.")
        return self.calendars[name]


async def open_account(repository: Repository, caller: TokenCaller) -> Account:
    workspace, settings = await repository.caldav.read_calendars()
    calendars = (
        Calendar(
            each, settings.get(each.id) or CalendarSettings(), workspace, each.role != "viewer" and not caller.read_only
        )
        for each in workspace.live_lists()
        if not each.archived
    )
    return Account(repository, caller, workspace, {each.name: each for each in calendars})


def steps_of(path: str) -> list[str]:
    """Of a path under the root, as it was sent: a name may hold an encoded slash."""
    steps = [unquote(step) for step in path.split("/") if step]
    if any(len(step) > NAME_CHARACTERS or one_line(step) != step.strip() for step in steps):
        raise DavError(400, f"A step of an address is one line of at most {NAME_CHARACTERS} characters.")
    return steps[1:] if steps[:1] == [ROOT.strip("/")] else ["", ""]


def _list_name(typed: str) -> str:
    if not 0 < len(name := one_line(typed)) <= limits.NAME_CHARACTERS:
        raise DavError(403, f"A list's name has from 1 to {limits.NAME_CHARACTERS} characters.")
    return name


def _own_properties(given: dict[str, str]) -> dict[str, str]:
    if any(len(given.get(name, "")) > PROPERTY_CHARACTERS for name in OWN_PROPERTIES):
        raise DavError(403, f"A calendar's property has at most {PROPERTY_CHARACTERS:,} characters.")
    return {name: given[name] for name in OWN_PROPERTIES if given.get(name)}


async def make_calendar(account: Account, name: str, properties: dict[str, str]) -> None:
    if not account.may_make_lists:
        raise DavError(403, "This token cannot make lists.", DAV + "need-privileges")
    if name in account.calendars or name in account.workspace.lists:
        raise DavError(405, "There is a list at this address already.", DAV + "resource-must-be-null")
    settings = CalendarSettings(name, _own_properties(properties))
    wanted = _list_name(properties.get(NAME) or name[: limits.NAME_CHARACTERS])
    # Clients let lists share a name, and Duebook does not.
    numbered = (f"{wanted[: limits.NAME_CHARACTERS - 7]} ({number})" if number > 1 else wanted for number in count(1))
    free = next(each for each in numbered if not account.workspace.find_list(each))
    outcome = await save_list(account.repository, ListEdit(name=free))
    await account.repository.caldav.save_settings(outcome.workspace.require_list(free).id, settings)


async def change_calendar(account: Account, calendar: Calendar, properties: dict[str, str]) -> None:
    todo_list, own = calendar.todo_list, _own_properties(calendar.settings.properties | properties)
    if NAME in properties and (name := _list_name(properties[NAME])) != todo_list.name:
        await save_list(account.repository, ListEdit(list=ById(todo_list.id), name=name))
    if own != calendar.settings.properties:
        await account.repository.caldav.save_settings(todo_list.id, CalendarSettings(calendar.settings.name, own))


async def delete_calendar(account: Account, calendar: Calendar) -> None:
    # A client that only means to stop showing a list must not take it from its other members.
    if calendar.todo_list.inbox or len(calendar.todo_list.members) > 1 or not account.may_make_lists:
        raise DavError(403, "The Inbox stays, and a shared list is deleted in Duebook.", DAV + "need-privileges")
    await delete_list(account.repository, ById(calendar.todo_list.id))
