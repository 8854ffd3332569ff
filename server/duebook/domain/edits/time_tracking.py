"""Logging time on a todo, and each person's one timer. A time entry is a comment with minutes."""

from datetime import date, datetime

from duebook.domain import limits
from duebook.domain.dates import resolve_day
from duebook.domain.edits.draft import Draft
from duebook.domain.errors import Refused
from duebook.domain.personal import TIMER, Timer
from duebook.domain.requests import Edit
from duebook.domain.todo import Comment, Todo, new_id


def track_time(draft: Draft, todo: Todo, edit: Edit, *, is_retry: bool = False) -> bool:
    """Applies `spent` and `timer`. Says whether the edit's comment went into a time entry."""
    workspace, minutes, day = draft.workspace, edit.spent, draft.workspace.today
    if edit.timer:
        draft.need_personal()
    timer = workspace.timer
    if edit.timer == "start":
        _start(draft, todo)
    elif edit.timer and not timer:
        draft.warn("no_timer")
    elif timer and timer.todo_id != todo.id:
        if edit.timer and (timed := draft.todos.get(timer.todo_id)):
            raise Refused.of("timer_is_elsewhere", todo=timed)
    elif timer and edit.timer == "discard":
        del workspace.personal[TIMER]
        draft.warn("timer_discarded", todo=todo)
    elif timer and (edit.timer or (edit.spent and not todo.is_open)):
        del workspace.personal[TIMER]
        minutes, day = minutes or timer.minutes(todo, workspace.now), _day_of(draft, timer)
        if not edit.spent and minutes > limits.TIMER_HOURS * 60:
            raise Refused.of("timer_too_long", todo=todo, minutes=minutes, most=limits.TIMER_HOURS)
        if not minutes:
            draft.warn("timer_too_short", todo=todo)
    if not minutes:
        return False
    if edit.on is not None and (day := resolve_day(edit.on, workspace.today)) > workspace.today:
        raise Refused.of("done_in_future", day=day)
    logged = ((each.author_id, each.minutes) for each in draft.comments_on(todo))
    if not (is_retry and (workspace.profile.user_id, minutes) in logged):
        _log(draft, todo, minutes, day, edit.comment or "")
    return True


def timed_todo(draft: Draft) -> Todo | None:
    """The todo meant by an edit that ends the timer and names none. A timer whose todo is out of reach just ends."""
    draft.need_personal()
    timer = draft.workspace.timer
    if timer and (todo := draft.todos.get(timer.todo_id)):
        return todo
    if timer:
        _stop_unasked(draft, timer)
    else:
        draft.warn("no_timer")
    return None


def stop_timer_if_closed(draft: Draft, made_at: datetime | None) -> None:
    """A device that was offline says when the change was made, and the timer counts no further."""
    if (timer := draft.workspace.timer) and (todo := draft.todos.get(timer.todo_id)):
        stored = draft.stored_todos.get(todo.id)
        if not todo.is_open and (not stored or stored.is_open or timer != draft.stored_personal.get(TIMER)):
            now = draft.workspace.now
            _stop_unasked(draft, timer, made_at if made_at and timer.started_at < made_at < now else now)


def warn_of_trashed_time(draft: Draft, changed: list[Todo]) -> None:
    trashed = (todo for todo in changed if todo.trashed_at and not draft.stored_todos.get(todo.id, todo).trashed_at)
    if minutes := sum(todo.spent or 0 for todo in trashed):
        draft.warn("time_trashed", minutes=minutes)


def _start(draft: Draft, todo: Todo) -> None:
    workspace = draft.workspace
    if not todo.is_open:
        raise Refused.of("timer_on_closed", todo=todo)
    if (timer := workspace.timer) and timer.todo_id == todo.id:
        return
    if timer:
        _stop_unasked(draft, timer)
    workspace.personal[TIMER] = Timer(todo.id, workspace.now)
    draft.warn("timer_started", todo=todo)


def _stop_unasked(draft: Draft, timer: Timer, until: datetime | None = None) -> None:
    """This must not stand in the way of what was asked, so time that cannot be logged is only reported."""
    workspace, todo = draft.workspace, draft.todos.get(timer.todo_id)
    del workspace.personal[TIMER]
    if not todo or workspace.lists[todo.list_id].role == "viewer":
        draft.warn("timer_out_of_reach", since=timer.started_at.astimezone(workspace.zone))
        return
    minutes = timer.minutes(None, until) if until else timer.minutes(todo, workspace.now)
    if minutes > limits.TIMER_HOURS * 60:
        draft.warn("timer_not_logged", todo=todo, minutes=minutes, most=limits.TIMER_HOURS)
    elif minutes:
        _log(draft, todo, minutes, _day_of(draft, timer), "")
    else:
        draft.warn("timer_too_short", todo=todo)


def _day_of(draft: Draft, timer: Timer) -> date:
    return timer.started_at.astimezone(draft.workspace.zone).date()


def _log(draft: Draft, todo: Todo, minutes: int, day: date, description: str) -> None:
    workspace, total = draft.workspace, (todo.spent or 0) + minutes
    if not (total >= 0 if minutes < 0 else total <= limits.MINUTES):
        raise Refused.of("spent_out_of_range", todo=todo, spent=todo.spent or 0, most=limits.MINUTES)
    author = workspace.profile.user_id
    draft.add_comment(Comment(new_id(), todo.id, description, author, workspace.now, minutes=minutes, day=day))
    draft.warn("time_logged", todo=todo, minutes=minutes, day=day)
