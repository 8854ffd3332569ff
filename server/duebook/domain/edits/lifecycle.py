"""Completing, skipping, cancelling, reopening, trashing and restoring, with what each does to subtasks."""

from datetime import date, datetime
from zoneinfo import ZoneInfo

from msgspec.structs import replace

from duebook.domain.dates import end_of_day, instant
from duebook.domain.edits.draft import Draft
from duebook.domain.edits.occurrences import make_successor, move_on, successor_of, withdraw_successor
from duebook.domain.edits.people import pass_turn
from duebook.domain.edits.placing import move
from duebook.domain.edits.scheduling import clocks_of
from duebook.domain.errors import Refused
from duebook.domain.repeats.series import (
    belongs_to_earlier,
    covers,
    missed_dates,
    next_occurrence,
    occurrence_after_skip,
    passed_over,
)
from duebook.domain.todo import Todo


def require_live(todo: Todo) -> None:
    if todo.trashed_at:
        raise Refused.of("in_trash", todo=todo)


def complete(
    draft: Draft, todo: Todo, on: date | None = None, through: datetime | None = None, *, from_reminder: bool = False
) -> Todo | None:
    """Returns the next occurrence, if there is one. With `through`, the caller saw this very occurrence."""
    require_live(todo)
    now, zone, today = draft.workspace.now, draft.workspace.zone, draft.workspace.today
    if on and on > today:
        raise Refused.of("done_in_future", day=on)
    counted = _as_it_stood_on(todo, on, zone) if on else todo
    if on and todo.repeat and not through and (day := counted.due_day(zone)) and day > on:
        if todo.is_open and belongs_to_earlier(todo, on):
            raise Refused.of("day_already_settled", todo=todo, on=on, day=day)
        draft.warn("ticked_before_due", todo=todo, day=day)
    if todo.cancelled or (on and todo.completed_at and todo.completed_at.astimezone(zone).date() != on):
        reopen(draft, todo)
    successor = successor_of(draft, todo)
    if not todo.completed_at:
        done_at = now
        made_at = now if from_reminder else _made_at(todo, on, through, now, zone)
        if on and on != today:
            done_at = instant(on, now.astimezone(zone).time(), zone)
            through = min(through or now, end_of_day(on, zone))
        _detach_moved_subtasks(draft, todo)
        # A successor that outlived a reopening is still the next occurrence.
        if todo.repeat and not successor:
            successor = _go_on(draft, todo, counted, done_at, made_at, through or now)
        if not successor:
            _warn_of_ending_repeats(draft, todo)
        close(draft, todo, done_at)
    if successor:
        warn_if_owed(draft, successor)
    return successor


def _made_at(todo: Todo, on: date | None, through: datetime | None, now: datetime, zone: ZoneInfo) -> datetime:
    """When the tick was made, however late it arrives. A repeat from completion counts its interval from there."""
    tapped = min(through or now, now)
    if on and on != tapped.astimezone(zone).date():
        # At the todo's own time, so that its day in the series' zone does not depend on the hour of the report.
        return instant(on, (todo.due_at or now).astimezone(zone).time(), zone)
    return tapped


def _go_on(
    draft: Draft, todo: Todo, counted: Todo, done_at: datetime, made_at: datetime, through: datetime
) -> Todo | None:
    zone = draft.workspace.zone
    withdraw_successor(draft, todo)
    if count := passed_over(counted, done_at, zone, through):
        draft.warn("missed_dates_passed_over", todo=todo, count=count)
    if occurrence := next_occurrence(counted, made_at if todo.repeat_from_completion else done_at, zone, through):
        return make_successor(draft, todo, occurrence, done_at, through)
    draft.warn("series_ended", todo=todo)
    return None


def warn_if_owed(draft: Draft, todo: Todo) -> None:
    """After a tick, of the occurrence that is open now."""
    workspace = draft.workspace
    day = todo.due_day(workspace.zone)
    if todo.is_open and day and day <= workspace.today and not (todo.due_at and todo.due_at > workspace.now):
        more = missed_dates(todo, workspace.today, workspace.zone)
        draft.warn("still_owed_with_more" if more else "still_owed", todo=todo, day=day, count=more)


def _as_it_stood_on(todo: Todo, day: date, zone: ZoneInfo) -> Todo:
    """Yesterday's habit, though put off to today since, is still yesterday's: ticking it leaves today's."""
    if todo.series and todo.series.scheduled <= day < (todo.due_day(zone) or day):
        return replace(todo, due_on=todo.series.scheduled, due_at=None)
    return todo


def cancel(draft: Draft, todo: Todo) -> None:
    if todo.cancelled:
        return
    closed_at = todo.completed_at or draft.workspace.now
    reopen(draft, todo)
    _detach_moved_subtasks(draft, todo)
    if todo.repeat and not successor_of(draft, todo):
        draft.warn("series_cancelled", todo=todo)
    _warn_of_ending_repeats(draft, todo)
    close(draft, todo, closed_at, cancelled=True)


def _warn_of_ending_repeats(draft: Draft, parent: Todo) -> None:
    for subtask in draft.descendants(parent):
        if subtask.repeat and subtask.is_open:
            draft.warn("subtask_repeat_ends", todo=subtask)


def close(draft: Draft, todo: Todo, at: datetime, *, cancelled: bool = False) -> None:
    """With its open subtasks. Their sharing its very moment is how reopening knows them."""
    for closing in (todo, *draft.descendants(todo)):
        if closing.is_open:
            closing.completed_at, closing.cancelled = at, cancelled
            closing.completed_by = draft.workspace.profile.user_id


def skip(draft: Draft, todo: Todo, *, passes_turn: bool = True, if_possible: bool = False) -> None:
    occurrence = occurrence_after_skip(todo, draft.workspace.now, draft.workspace.zone) if todo.is_open else None
    if not occurrence and if_possible:
        draft.warn("some_not_skipped")
        return
    if not occurrence:
        raise Refused.of("no_later_date" if todo.repeat and todo.is_open else "not_skippable", todo=todo)
    _detach_moved_subtasks(draft, todo)
    move_on(draft, todo, todo, occurrence)
    if passes_turn:
        pass_turn(draft.workspace, todo)


def leave_skipped_date(draft: Draft, todo: Todo) -> None:
    """An open occurrence does not stay on a day that its series now leaves out. It was nobody's turn."""
    if todo.skip_dates and todo.series and todo.is_open:
        days = (todo.series.scheduled, todo.due_day(clocks_of(todo, draft.workspace.zone)) or todo.series.scheduled)
        if all(covers(todo.skip_dates, day) for day in days):
            skip(draft, todo, passes_turn=False)
            draft.warn("moved_past_skipped", todo=todo, day=todo.due_day(draft.workspace.zone))


def reopen(draft: Draft, todo: Todo) -> None:
    """Subtasks that were closed along with it come back."""
    if todo.trashed_at:
        _leave_trash(draft, todo)
    for descendant in draft.descendants(todo):
        if descendant.completed_at == todo.completed_at and not descendant.next_id:
            descendant.completed_at, descendant.cancelled = None, False
    _uncomplete(draft, todo)


def reopen_parents(draft: Draft, todo: Todo) -> None:
    """No parent stays closed above an open subtask, unless that is about to stand on its own."""
    for above in draft.ancestors(todo):
        if above.trashed_at or above.list_id != todo.list_id:
            return
        if above.completed_at:
            draft.warn("parent_reopened", todo=above)
            _uncomplete(draft, above)


def trash(draft: Draft, todo: Todo) -> None:
    _detach_moved_subtasks(draft, todo)
    for leaving in (todo, *draft.descendants(todo)):
        leaving.trashed_at = leaving.trashed_at or draft.workspace.now


def restore(draft: Draft, todo: Todo) -> None:
    """Exactly as it was: ticked or not, and under its parent, which comes back too if need be."""
    for returning in (*reversed(draft.ancestors(todo)), todo):
        if returning.trashed_at:
            if returning is not todo:
                draft.warn("parent_restored", todo=returning)
            _leave_trash(draft, returning)


def _detach_moved_subtasks(draft: Draft, todo: Todo) -> None:
    """What the same call has sent to another list does not close or repeat with its old parent."""
    for subtask in draft.subtasks(todo):
        if subtask.list_id == todo.list_id:
            _detach_moved_subtasks(draft, subtask)
        else:
            draft.set_parent(subtask, None)


def _uncomplete(draft: Draft, todo: Todo) -> None:
    if todo.completed_at:
        todo.completed_at, todo.cancelled = None, False
        withdraw_successor(draft, todo)


def _leave_trash(draft: Draft, todo: Todo) -> None:
    """With the subtasks that went along with it. A deleted list comes back too, but private."""
    trashed_at, workspace = todo.trashed_at, draft.workspace
    for returning in (todo, *draft.descendants(todo)):
        if returning.trashed_at == trashed_at:
            returning.trashed_at = None
    home = workspace.lists[todo.list_id]
    if not home.deleted_at:
        return
    if namesake := workspace.list_called(home.name):
        move(draft, todo, workspace.inbox.id if len(namesake.members) > 1 else namesake.id)
        return
    draft.warn("list_is_back_private" if len(home.members) > 1 else "list_is_back", list=home)
    home.deleted_at = None
    # The database drops the others as it saves, so this is no part of the change.
    home.members = draft.stored_lists[home.id].members = tuple(each for each in home.members if each.role == "owner")
    workspace.lists_changed()
