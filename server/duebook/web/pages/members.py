"""Shared lists and their members, on /account."""

from typing import Any

from fastapi import APIRouter, Request, Response

from duebook.domain.errors import Refused
from duebook.domain.workspace import Workspace
from duebook.services import share
from duebook.services.lists import read_workspace
from duebook.state import CurrentState
from duebook.web.browser_session import CheckedForm, SignedIn
from duebook.web.rendering import redirect, render

router = APIRouter(prefix="/account", include_in_schema=False)


def members_section(workspace: Workspace) -> dict[str, Any]:
    lists = [todo_list for todo_list in workspace.live_lists() if not todo_list.inbox]
    return {
        "shared_lists": [todo_list for todo_list in lists if len(todo_list.members) > 1],
        "own_lists": [todo_list for todo_list in lists if todo_list.role == "owner" and not todo_list.archived],
    }


@router.post("/invite")
async def invite(request: Request, state: CurrentState, user: SignedIn, form: CheckedForm) -> Response:
    may_edit = form["role"] == "editor"
    _, link = await share.invite(
        user.repository, form["list"], "editor" if may_edit else "viewer", state.settings.public_url
    )
    return render(request, "invited.html", link=link, list_name=form["list"], may_edit=may_edit)


@router.post("/leave")
async def leave(request: Request, user: SignedIn, form: CheckedForm) -> Response:
    await share.leave(user.repository, form["list"])
    return redirect(request, "/account", "left")


@router.post("/remove")
async def remove_member(request: Request, user: SignedIn, form: CheckedForm) -> Response:
    # By id: namesakes are told apart by a number, which may have changed since the page was shown.
    workspace = await read_workspace(user.repository)
    name = workspace.member_names(workspace.require_list(form["list"]).id).get(form["member_id"])
    if name is None:
        raise Refused("That person is no longer in the list.")
    await share.remove_member(user.repository, form["list"], name)
    return redirect(request, "/account", "removed")
