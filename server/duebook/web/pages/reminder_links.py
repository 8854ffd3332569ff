"""Where the links of a reminder lead: Done, Snooze and unsubscribing.

The secret in the address is the only credential, so no cookie is read and none signs anybody in. Only a POST acts,
because mail scanners fetch every link.
"""

from datetime import datetime
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import JSONResponse

from duebook.auth.supabase.connection import TooManyAttempts
from duebook.domain.errors import Refused
from duebook.domain.reminders import LinkedTodo
from duebook.domain.text import sha256_hex
from duebook.reminders.message_text import details, link_path, when
from duebook.services import answer_reminder
from duebook.state import AppState, CurrentState
from duebook.web.rendering import redirect, render

router = APIRouter(include_in_schema=False)


class _Snooze(NamedTuple):
    label: str
    until: str


_SNOOZES = {
    "soon": _Snooze("10 min", "+10min"),
    "snooze": _Snooze("1 hour", "+1h"),
    "tomorrow": _Snooze("Tomorrow", "tomorrowT09:00"),
}
_CLOSED = {"done": "Done.", "cancelled": "This was cancelled.", "moved_on": "This repeat has moved on to another time."}
_MOST_SECRETS = 20  # as many as a message has items
_VISITS = "60/minute"
_LINK_ENDED = "This link has expired, or its todo is no longer there. Open Duebook to see your todos."


async def _count_visit(state: AppState, secret: str) -> None:
    if delay := await state.limiter.attempt_delay(f"reminder {sha256_hex(secret)}", _VISITS):
        raise TooManyAttempts(delay)


def _status(todo: LinkedTodo, now: datetime) -> str:
    if todo.state != "open":
        return _CLOSED[todo.state]
    if not todo.can_edit:
        return "You can see this list, but not change it."
    if todo.rings_next:
        return f"Rings {when(todo.rings_next, now, ZoneInfo(todo.timezone))}."
    return ""


def _shown(secret: str, todo: LinkedTodo, now: datetime) -> dict[str, Any]:
    return {
        "secret": secret,
        "id": todo.todo_id,
        "title": todo.title,
        "state": todo.state,
        "details": details(todo, now, ZoneInfo(todo.timezone)),
        "status": _status(todo, now),
        "can_finish": todo.state == "open" and todo.can_edit,
    }


@router.get("/reminder/{secrets}")
async def show_reminder(request: Request, secrets: str, state: CurrentState, to: str = "") -> Response:
    await _count_visit(state, secrets)
    found = await answer_reminder.find_linked(state.database, secrets.split(".")[:_MOST_SECRETS])
    if not found:
        raise HTTPException(404, _LINK_ENDED)
    todos = [_shown(secret, todo, state.database.clock()) for secret, todo in found.items()]
    return render(request, "reminder.html", todos=todos, snoozes=_SNOOZES, wants_snooze=to == "snooze")


@router.post("/reminder/{secrets}")
async def press_button(request: Request, secrets: str, state: CurrentState, press: str, on: str = "") -> Response:
    secret = on or secrets
    await _count_visit(state, secret)
    todo = (await answer_reminder.find_linked(state.database, [secret])).get(secret)
    if todo is None:
        raise HTTPException(404, _LINK_ENDED)
    if press != "done" and press not in _SNOOZES:
        raise Refused("There is no such button.")
    from_notification = "application/json" in request.headers.get("accept", "")
    if todo.state == "open" and todo.can_edit:
        if press == "done":
            await answer_reminder.finish(state.database, secret, todo)
        else:
            await answer_reminder.snooze(state.database, secret, todo, _SNOOZES[press].until)
    elif from_notification and todo.state != "done":  # no page follows to say so
        raise Refused(f"Nothing was changed. {_status(todo, state.database.clock())}")
    if from_notification:
        return JSONResponse({})
    return redirect(request, link_path(secrets) + (f"#todo-{todo.todo_id}" if "." in secrets else ""))


@router.api_route("/unsubscribe/{secret}", methods=["GET", "POST"])
async def unsubscribe(request: Request, secret: str, state: CurrentState) -> Response:
    await _count_visit(state, secret)
    stop = request.method == "POST"
    is_on = await answer_reminder.gets_email(state.database, secret, stop=stop)
    if is_on is None:
        raise HTTPException(404, "This link has expired. You can turn reminder emails off on your account page.")
    if not stop:
        return render(request, "unsubscribe.html", is_on=is_on)
    # RFC 8058 forbids a redirect for a mail provider's one click, whose form has a field. Ours has none.
    if request.headers.get("content-length") == "0" and "text/html" in request.headers.get("accept", ""):
        return redirect(request, f"/unsubscribe/{secret}")
    return Response("Reminder emails are off.", media_type="text/plain")
