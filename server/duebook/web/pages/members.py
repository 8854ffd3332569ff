"""Shared lists on /account: their members and unused links. Forms name each by id, as names change and repeat."""

from typing import Any, NamedTuple
from urllib.parse import urlencode

from fastapi import APIRouter, Request, Response

from duebook.db.lists import Overview, UnusedLink
from duebook.db.sharing import GuestRole
from duebook.domain.errors import Refused
from duebook.domain.limits import NAME_CHARACTERS
from duebook.domain.permissions import require_owner
from duebook.domain.requests import ById
from duebook.domain.text import sha256_hex
from duebook.domain.todo import TodoList
from duebook.domain.workspace import ME, member_handle
from duebook.services import share
from duebook.services.change_settings import read_profile, update_settings
from duebook.state import CurrentState
from duebook.web.browser_session import BrowserUser, CheckedForm, SignedIn
from duebook.web.flash import read_flash, redirect_with_flash
from duebook.web.rendering import redirect, render, render_refusal

router = APIRouter(prefix="/account", include_in_schema=False)


class NewInvitation(NamedTuple):
    link: str


def members_section(overview: Overview) -> dict[str, Any]:
    lists = [todo_list for todo_list in overview.workspace.live_lists() if not todo_list.inbox]
    links: dict[str, list[UnusedLink]] = {todo_list.id: [] for todo_list in lists}
    for link in sorted(overview.invitations, key=lambda link: link.expires_at):
        links.setdefault(link.list_id, []).append(link)
    return {
        "shared_lists": [todo_list for todo_list in lists if len(todo_list.members) > 1 or links[todo_list.id]],
        "own_lists": [todo_list for todo_list in lists if todo_list.role == "owner" and not todo_list.archived],
        "unused_links": links,
        "member_handle": member_handle,
    }


def _role(chosen: str) -> GuestRole:
    if chosen not in ("editor", "viewer"):
        raise Refused("Choose what they can do.")
    return "editor" if chosen == "editor" else "viewer"


async def _own_list(user: BrowserUser, list_id: str, member_id: str | None = None) -> TodoList:
    workspace = await user.repository.lists.read_workspace()
    todo_list = workspace.require_list(ById(list_id))
    require_owner(todo_list)
    if member_id is not None and member_id not in map(member_handle, workspace.member_names(list_id)):
        raise Refused("That person is no longer in the list.")
    return todo_list


@router.get("/invite")
async def ask_name(request: Request, _: SignedIn, list_id: str = "", role: str = "") -> Response:
    return render(request, "invite_name.html", form={"list_id": list_id, "role": role}, name_limit=NAME_CHARACTERS)


@router.post("/invite")
async def invite(request: Request, state: CurrentState, user: SignedIn, form: CheckedForm) -> Response:
    todo_list, role = await _own_list(user, form["list_id"]), _role(form["role"])
    try:
        if form["display_name"].strip():
            await update_settings(user.repository, display_name=form["display_name"])
    except Refused as refusal:
        return render_refusal(request, "invite_name.html", refusal, form=form, name_limit=NAME_CHARACTERS)
    if not (await read_profile(user.repository)).has_name:
        return redirect(request, f"/account/invite?{urlencode({'list_id': todo_list.id, 'role': role})}")
    invited = await share.invite(user.repository, ById(todo_list.id), role, state.settings.public_url)
    return redirect_with_flash(request, "/account/invited", NewInvitation(invited.links[0]))


@router.get("/invited")
async def show_link(request: Request, user: SignedIn) -> Response:
    made = read_flash(request, NewInvitation)
    if made is None:
        return redirect(request, "/account", "link_not_shown")
    overview, secret_hash = await user.repository.lists.read_overview(), sha256_hex(made.link.rpartition("/")[2])
    for link in overview.invitations:
        if secret_hash.startswith(link.id):
            name = overview.workspace.require_list(ById(link.list_id)).name
            return render(request, "invited.html", link=made.link, list_name=name, may_edit=link.role == "editor")
    return redirect(request, "/account", "invitation_ended")


@router.post("/cancel-invitation")
async def cancel_invitation(request: Request, user: SignedIn, form: CheckedForm) -> Response:
    cancelled = await share.cancel_invitations(user.repository, await _own_list(user, form["list_id"]), form["link_id"])
    # If it was used meanwhile, the owner has a new member to know of.
    return redirect(request, "/account", "invitation_cancelled" if cancelled else "invitation_ended")


@router.post("/role")
async def change_role(request: Request, user: SignedIn, form: CheckedForm) -> Response:
    todo_list = await _own_list(user, form["list_id"], form["member_id"])
    await share.set_member(user.repository, ById(todo_list.id), form["member_id"], _role(form["role"]))
    return redirect(request, "/account", "saved")


@router.post("/leave")
async def leave(request: Request, user: SignedIn, form: CheckedForm) -> Response:
    await share.set_member(user.repository, ById(form["list_id"]), ME, "none")
    return redirect(request, "/account", "left")


@router.post("/remove")
async def remove_member(request: Request, user: SignedIn, form: CheckedForm) -> Response:
    todo_list = await _own_list(user, form["list_id"], form["member_id"])
    await share.set_member(user.repository, ById(todo_list.id), form["member_id"], "none")
    return redirect(request, "/account", "removed")
