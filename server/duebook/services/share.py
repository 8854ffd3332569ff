"""Invitations and membership of shared lists."""

import re
import secrets
from typing import Literal

from msgspec import Struct

from duebook.db.calls import Function
from duebook.db.repository import Repository
from duebook.db.selection import Selection
from duebook.domain import limits
from duebook.domain.errors import Refused
from duebook.domain.history.difference import check_list_count, require_owner
from duebook.domain.text import digest, quoted
from duebook.domain.todo import Role
from duebook.domain.workspace import Workspace
from duebook.services.write import begin_change

_SECRET_IN_LINK = re.compile(r"(?:^|/join/)([0-9a-f]{32})(?![0-9a-f])")
_UNUSABLE = "This invitation is not valid: a link works once, for seven days. Ask the list's owner for a new one."


class Invitation(Struct):
    list_name: str
    owner_name: str
    role: Role
    is_member: bool


_INVITE = Function[None]("invite")
_OPEN_INVITATION = Function[Invitation | None]("open_invitation", Invitation | None)
_REMOVE_MEMBER = Function[None]("remove_member")


async def invite(
    repository: Repository, list_name: str, role: Literal["editor", "viewer"], public_url: str
) -> tuple[Workspace, str]:
    """A link that works once. Only its hash is stored."""
    secret = secrets.token_hex(16)
    async with begin_change(repository, Selection()) as change:
        todo_list = change.draft.workspace.require_list(list_name)
        require_owner(todo_list)
        await change.commit_instead(_INVITE, {"list_id": todo_list.id, "role": role, "secret_hash": digest(secret)})
    return change.draft.workspace, f"{public_url}/join/{secret}"


async def read_invitation(repository: Repository, link: str) -> Invitation:
    """What the link offers. It changes nothing."""
    _, invitation = await repository.call(_OPEN_INVITATION, {"secret_hash": _secret_hash(link)})
    return _usable(invitation)


async def join(repository: Repository, link: str) -> Invitation:
    request = {"secret_hash": _secret_hash(link), "accept": True}
    async with begin_change(repository, Selection()) as change:
        count = len(change.draft.workspace.live_lists()) + 1
        has_room = count <= limits.LISTS_PER_USER
        invitation = _usable(await change.commit_instead(_OPEN_INVITATION, request | {"has_room": has_room}))
    if not invitation.is_member:
        check_list_count(count)
    return invitation


async def remove_member(repository: Repository, list_name: str, member: str) -> None:
    async with begin_change(repository, Selection()) as change:
        workspace = change.draft.workspace
        todo_list = workspace.require_list(list_name)
        require_owner(todo_list)
        member_id = workspace.require_member(todo_list.id, member)
        if member_id == workspace.profile.user_id:
            raise _owner_stays(todo_list.name)
        await change.commit_instead(_REMOVE_MEMBER, {"list_id": todo_list.id, "member_id": member_id})


async def leave(repository: Repository, list_name: str) -> None:
    async with begin_change(repository, Selection()) as change:
        todo_list = change.draft.workspace.require_list(list_name)
        if todo_list.role == "owner":
            raise _owner_stays(todo_list.name)
        await change.commit_instead(_REMOVE_MEMBER, {"list_id": todo_list.id})


def _owner_stays(list_name: str) -> Refused:
    return Refused(f"The owner cannot leave {quoted(list_name)}. Remove its other members, or delete it.")


def _secret_hash(link: str) -> str:
    if match := _SECRET_IN_LINK.search(link.strip()):
        return digest(match[1])
    raise Refused(_UNUSABLE)


def _usable(invitation: Invitation | None) -> Invitation:
    if invitation is None:
        raise Refused(_UNUSABLE)
    return invitation
