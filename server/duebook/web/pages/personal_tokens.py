"""The forms that make and revoke personal tokens."""

from typing import NamedTuple
from uuid import UUID

from fastapi import APIRouter, Request, Response

from duebook.domain.errors import Refused
from duebook.domain.limits import NAME_CHARACTERS
from duebook.domain.requests import ById
from duebook.services.personal_tokens import create_token
from duebook.web.browser_session import BrowserUser, CheckedForm, SignedIn
from duebook.web.flash import redirect_with_flash, take_flash
from duebook.web.rendering import redirect, render, render_refusal

router = APIRouter(prefix="/account/tokens", include_in_schema=False)

_DAYS = {"never": None, "7": 7, "30": 30, "90": 90, "365": 365}


class NewSecret(NamedTuple):
    secret: str


async def _form_page(request: Request, user: BrowserUser, typed: dict[str, str], refusal: Refused | None) -> Response:
    workspace = await user.repository.lists.read_workspace()
    lists = [("all", "All lists"), *((each.id, f"Only {each.name}") for each in workspace.live_lists())]
    if refusal:
        return render_refusal(request, "token_form.html", refusal, lists=lists, typed=typed, name_limit=NAME_CHARACTERS)
    return render(request, "token_form.html", lists=lists, typed=typed, name_limit=NAME_CHARACTERS)


@router.get("")
async def show_form(request: Request, user: SignedIn) -> Response:
    return await _form_page(request, user, {}, None)


@router.post("")
async def create(request: Request, user: SignedIn, form: CheckedForm) -> Response:
    try:
        # A choice that is missing must not be taken for the widest one.
        if form["access"] not in ("read", "write") or form["days"] not in _DAYS or not form["list_id"]:
            raise Refused("Choose what the token may do, in which lists, and for how long.")
        secret = await create_token(
            user.repository,
            form["name"],
            read_only=form["access"] == "read",
            only_list=None if form["list_id"] == "all" else ById(form["list_id"]),
            days=_DAYS[form["days"]],
        )
    except Refused as refusal:
        return await _form_page(request, user, form, refusal)
    return redirect_with_flash(request, "/account/tokens/new", NewSecret(secret))


@router.get("/new")
async def show_secret(request: Request, user: SignedIn) -> Response:
    if made := take_flash(request, NewSecret):
        return render(request, "token_secret.html", secret=made.secret, email=user.email)
    return redirect(request, "/account", "token_not_shown")


@router.post("/revoke")
async def revoke(request: Request, user: SignedIn, form: CheckedForm) -> Response:
    try:
        token_id = UUID(form["id"])
    except ValueError:
        raise Refused("That is not one of your tokens. Reload the page and try again.") from None
    await user.repository.personal_tokens.revoke(token_id)
    return redirect(request, "/account", "token_revoked")
