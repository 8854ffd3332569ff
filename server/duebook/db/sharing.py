"""Invitations and membership, and deleting the account. These lie outside history, and SQL checks the caller's role."""

from typing import Literal

from msgspec import Struct

from duebook.db.calls import Function
from duebook.db.runner import BaseRepository
from duebook.domain.todo import Role

GuestRole = Literal["editor", "viewer"]


class Invitation(Struct):
    list_name: str
    owner_name: str
    role: Role
    is_member: bool


_INVITE = Function[None]("invite")
_CANCEL_INVITATIONS = Function[int]("cancel_invitations", int)
_OPEN_INVITATION = Function[Invitation | None]("open_invitation", Invitation | None)
_REMOVE_MEMBER = Function[int]("end_membership", int)
_SET_ROLE = Function[int]("set_role", int)
_DELETE_ACCOUNT = Function[None]("delete_account")


class Sharing(BaseRepository):
    async def invite(self, list_id: str, role: GuestRole, secret_hashes: list[str]) -> None:
        calls = (_INVITE({"list_id": list_id, "role": role, "secret_hash": each}) for each in secret_hashes)
        await self._runner.run(*calls, writes=True, unbatched=True)

    async def cancel_invitations(self, list_id: str, link_id: str | None = None) -> int:
        return await self._runner.call(_CANCEL_INVITATIONS, {"list_id": list_id, "id": link_id}, writes=True)

    async def open_invitation(self, secret_hash: str) -> Invitation | None:
        return await self._runner.call(_OPEN_INVITATION, {"secret_hash": secret_hash})

    async def accept_invitation(self, secret_hash: str, *, has_room: bool) -> Invitation | None:
        request = {"secret_hash": secret_hash, "accept": True, "has_room": has_room}
        return await self._runner.call(_OPEN_INVITATION, request, writes=True)

    async def remove_member(self, list_id: str, member_id: str) -> int:
        """Returns how many unused links that ended."""
        return await self._runner.call(_REMOVE_MEMBER, {"list_id": list_id, "member_id": member_id}, writes=True)

    async def set_role(self, list_id: str, member_id: str, role: GuestRole) -> int:
        return await self._runner.call(
            _SET_ROLE, {"list_id": list_id, "member_id": member_id, "role": role}, writes=True
        )

    async def delete_account(self) -> None:
        async with self._runner.transaction() as runner:  # for its longer timeout
            await runner.call(_DELETE_ACCOUNT, {})
