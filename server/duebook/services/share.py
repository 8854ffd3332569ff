"""Invitations and membership of shared lists."""

import re
import secrets
from functools import partial
from typing import Literal, NamedTuple

from duebook.db.repository import Repository
from duebook.db.saving import ChangeRecord
from duebook.db.selection import Loaded, Selection
from duebook.db.sharing import GuestRole, Invitation
from duebook.domain import limits
from duebook.domain.errors import Refused
from duebook.domain.permissions import require_owner
from duebook.domain.requests import ById, Edit, Filter, ListRef
from duebook.domain.text import sha256_hex
from duebook.domain.todo import TodoList
from duebook.services.update import update_todos
from duebook.services.write import Outcome, Write, retry_on_conflict, write

_SECRET_IN_LINK = re.compile(r"(?:^|/join/)([0-9a-f]{32})(?![0-9a-f])")


class Invited(NamedTuple):
    links: list[str]
    todo_list: TodoList
    outcome: Outcome  # of making the list, if there was none


class MemberSet(NamedTuple):
    todo_list: TodoList
    name: str
    is_self: bool
    links_ended: int
    reassigned: Outcome | None


async def invite(repository: Repository, wanted: ListRef, role: GuestRole, public_url: str, people: int = 1) -> Invited:
    """A link for each person, which works once. Only its hash is stored."""

    def edit(loaded: Loaded, _: ChangeRecord) -> None:
        require_owner(loaded.draft.list_named(wanted))

    outcome = await write(repository, Write(Selection(), edit))
    todo_list, keys = outcome.workspace.require_list(wanted), [secrets.token_hex(16) for _ in range(people)]
    await retry_on_conflict(lambda: repository.sharing.invite(todo_list.id, role, list(map(sha256_hex, keys))))
    return Invited([f"{public_url}/join/{key}" for key in keys], todo_list, outcome)


async def cancel_invitations(repository: Repository, todo_list: TodoList, link_id: str | None = None) -> int:
    """Ends the list's unused links, or one of them. Returns how many there were."""
    require_owner(todo_list)
    return await retry_on_conflict(lambda: repository.sharing.cancel_invitations(todo_list.id, link_id))


async def read_invitation(repository: Repository, link: str) -> Invitation:
    """What the link offers. That does not spend it."""
    return _usable(await repository.sharing.open_invitation(_secret_hash(link)))


async def join(repository: Repository, link: str) -> Invitation:
    secret_hash, workspace = _secret_hash(link), await repository.lists.read_workspace()
    has_room = len(workspace.live_lists()) < limits.LISTS_PER_USER
    invitation = _usable(
        await retry_on_conflict(lambda: repository.sharing.accept_invitation(secret_hash, has_room=has_room))
    )
    if not invitation.is_member:
        workspace.check_list_count(more=1)
    return invitation


async def set_member(
    repository: Repository,
    wanted: ListRef,
    member: str,
    role: GuestRole | Literal["none"],
    reassign_to: str | None = None,
) -> MemberSet:
    """`none` removes them. `member` is a name, an id, or "me" to leave."""
    workspace = await repository.lists.read_workspace()
    todo_list = workspace.require_list(wanted)
    member_id = workspace.require_member(todo_list.id, member)
    is_self = member_id == workspace.profile.user_id
    if is_self and todo_list.role == "owner":
        raise Refused.of("owner_stays", list=todo_list)
    if not (is_self and role == "none"):
        require_owner(todo_list)
    reassigned = None
    if reassign_to:  # first, as a member who can no longer edit loses their todos
        if workspace.require_member(todo_list.id, reassign_to) == member_id:
            raise Refused.of("reassigned_to_themselves")
        theirs = Filter(list=ById(todo_list.id), assignee=member_id, assignees=(member_id,))
        reassigned = await update_todos(repository, [Edit(where=theirs, assignee=reassign_to)])
    if role == "none":
        links_ended = await retry_on_conflict(lambda: repository.sharing.remove_member(todo_list.id, member_id))
    else:
        links_ended = await retry_on_conflict(partial(repository.sharing.set_role, todo_list.id, member_id, role))
    return MemberSet(todo_list, workspace.member_names(todo_list.id)[member_id], is_self, links_ended, reassigned)


def _secret_hash(link: str) -> str:
    if match := _SECRET_IN_LINK.search(link.strip()):
        return sha256_hex(match[1])
    raise Refused.of("invitation_unusable")


def _usable(invitation: Invitation | None) -> Invitation:
    if invitation is None:
        raise Refused.of("invitation_unusable")
    return invitation
