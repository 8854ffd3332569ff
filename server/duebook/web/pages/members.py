"""Shared lists and their members, on /account."""

from typing import Any

from fastapi import APIRouter, Request, Response

from duebook.domain.workspace import Workspace
from duebook.services import share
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
    link, *_ = await share.invite(
        user.repository, form["list"], "editor" if may_edit else "viewer", state.settings.public_url
    )
    return render(request, "invited.html", link=link, list_name=form["list"], may_edit=may_edit)


@router.post("/leave")
async def leave(request: Request, user: SignedIn, form: CheckedForm) -> Response:
    await share.set_member(user.repository, form["list"], "me", "none")
    return redirect(request, "/account", "left")


@router.post("/remove")
async def remove_member(request: Request, user: SignedIn, form: CheckedForm) -> Response:
    # By id: namesakes are told apart by a number, which may have changed since the page was shown.
    await share.set_member(user.repository, form["list"], form["member_id"], "none")
    return redirect(request, "/account", "removed")
