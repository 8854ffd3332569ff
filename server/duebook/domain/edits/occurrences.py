"""A repeat's next occurrence: making it with its subtasks, moving on to it, and taking it back."""

from datetime import datetime
from decimal import Decimal
from zoneinfo import ZoneInfo

from msgspec.structs import replace

from duebook.domain import limits
from duebook.domain.dates import add_days
from duebook.domain.edits.draft import Draft
from duebook.domain.edits.people import pass_turn
from duebook.domain.edits.scheduling import clocks_of, keep_pause, move_with_series, pause_end
from duebook.domain.errors import Refused
from duebook.domain.fields import CLAIM_COLUMNS, COUNTED_COLUMNS, REPEAT_COLUMNS, blank
from duebook.domain.repeats.hashing import tree_hash
from duebook.domain.repeats.schedule import Occurrence
from duebook.domain.repeats.series import is_on_time
from duebook.domain.todo import Todo, new_id

# What belongs to one occurrence alone.
NOT_HANDED_ON = ("remind_at", "remind_at_floating_for", "remind_at_exact", "snoozes", *CLAIM_COLUMNS)


def successor_of(draft: Draft, todo: Todo) -> Todo | None:
    """A successor in the trash still counts if the series went on from it."""
    successor = draft.todos.get(todo.next_id) if todo.next_id else None
    return successor if successor and (successor.next_id or not successor.trashed_at) else None


def make_successor(draft: Draft, todo: Todo, occurrence: Occurrence, done_at: datetime, through: datetime) -> Todo:
    successor = fresh_copy(draft, todo, todo.parent_id)
    successor.rank = todo.order
    zone = draft.workspace.zone
    done_day = done_at.astimezone(zone).date()
    counts_on = min(done_day, through.astimezone(zone).date())  # Done after midnight answers the evening's reminder
    successor.streak = todo.streak + 1 if is_on_time(todo, counts_on, zone) else 0
    successor.excused = tuple(days for days in todo.excused if days[1] >= min(done_day, occurrence.series.scheduled))
    occurrence = occurrence._replace(series=replace(occurrence.series, last_done=done_day))
    relink(draft, {todo.id: successor, **move_on(draft, todo, successor, occurrence)})
    pass_turn(draft.workspace, successor)
    todo.next_id, todo.next_digest = successor.id, None
    draft.new_occurrences.add(successor.id)
    return successor


def move_on(draft: Draft, old: Todo, new: Todo, occurrence: Occurrence) -> dict[str, Todo]:
    """Put `new` on the next date, with the subtasks of `old`, which it returns. When skipping, the two are one todo."""
    assert new.series
    series, clocks = occurrence.series, clocks_of(new, draft.workspace.zone)
    if any(above.repeat for above in draft.ancestors(new)):
        series = replace(series, ahead=max(0, new.series.ahead + occurrence.days_moved))
    pause = pause_end(new)
    move_with_series(new, occurrence.days_moved, clocks)
    new.due_on, new.due_at, new.series = occurrence.due_on, occurrence.due_at, series
    keep_pause(new, pause, draft.workspace.today)
    blank(new, NOT_HANDED_ON)
    return renew_subtasks(draft, old, new, occurrence.days_moved, clocks)


def fresh_copy(draft: Draft, todo: Todo, parent_id: str | None) -> Todo:
    draft.need_notes(todo)
    # Copies of copies multiply, so a small request could otherwise make millions before any is counted.
    if len(draft.todos) - len(draft.stored_todos) >= (most := limits.TODOS_MADE_IN_A_CALL):
        raise Refused.of("too_many_copies", most=most)
    twin = replace(todo, id=new_id(), parent_id=parent_id, added_by=None, added_at=draft.workspace.now)
    twin.began_by = todo.owner_id
    blank(twin, ("position", "rank", "next_id", "next_digest", "source_id", *COUNTED_COLUMNS))
    return draft.add(twin)


def renew_subtasks(draft: Draft, old: Todo, new: Todo, days: int, clocks: ZoneInfo) -> dict[str, Todo]:
    """Give `new` the subtasks of `old`, open and moved by `days`. Returns them by the ids that they came from."""
    renewed = {}
    for latest in _checklist(draft, old):
        subtask = renewed[latest.id] = latest if new is old else fresh_copy(draft, latest, new.id)
        blank(subtask, ("completed_at", "cancelled", *NOT_HANDED_ON))
        moved, pause = days, pause_end(subtask)
        if series := subtask.series:
            # Its own repeat may have taken it part of the way, or all of it.
            covered = min(series.ahead, max(0, days))
            moved -= covered
            subtask.series = replace(series, scheduled=add_days(series.scheduled, moved), ahead=series.ahead - covered)
        move_with_series(subtask, moved, own_clocks := clocks_of(subtask, clocks))
        keep_pause(subtask, pause, draft.workspace.today)
        renewed |= renew_subtasks(draft, latest, subtask, moved, own_clocks)
    return renewed


def _checklist(draft: Draft, parent: Todo) -> list[Todo]:
    """Each subtask once, as its latest occurrence under this parent, in the place of its first."""
    in_order = sorted(
        draft.subtasks(parent), key=lambda todo: Decimal("Infinity") if todo.order is None else todo.order
    )
    subtasks = {subtask.id: subtask for subtask in in_order}
    successors = {subtask.next_id for subtask in subtasks.values()}
    checklist = []
    for first in subtasks.values():
        if first.id not in successors:
            chain = [first]
            while chain[-1].next_id in subtasks:
                chain.append(subtasks[chain[-1].next_id])
            # One whose series went on elsewhere, or was ended by itself, is no longer part of this checklist.
            last = chain[-1]
            has_ended = last.repeat and last.cancelled and last.completed_at != parent.completed_at
            live = [] if has_ended or successor_of(draft, last) else [each for each in chain if not each.trashed_at]
            checklist += live[-1:]
    return checklist


def relink(draft: Draft, copies: dict[str, Todo]) -> None:
    """Copies wait for each other's copies, and for other todos only while those or their successors are open."""
    for copy in copies.values():
        blockers = (copies.get(todo_id) or _still_open(draft, todo_id) for todo_id in copy.blocked_by)
        copy.blocked_by = tuple(blocker.id for blocker in blockers if blocker)


def _still_open(draft: Draft, todo_id: str) -> Todo | None:
    todo = draft.todos.get(todo_id)
    latest = todo and (successor_of(draft, todo) or todo)
    return latest if latest and latest.is_open else None


def withdraw_successor(draft: Draft, todo: Todo) -> None:
    """A series has one open occurrence, unless that would cost what somebody did to the next."""
    following = draft.todos.get(todo.next_id or "")
    if following and not successor_of(draft, todo):
        # It leaves the series, or restoring it later would double that.
        blank(following, REPEAT_COLUMNS)
    elif following and following.id not in draft.new_occurrences and _is_in_use(draft, following, todo.next_digest):
        draft.warn("next_occurrence_stays", todo=following)
        return
    elif following:
        for leaving in [following, *draft.descendants(following)]:
            draft.remove(leaving)
        draft.warn("next_occurrence_removed", todo=following)
    todo.next_id = todo.next_digest = None


def _is_in_use(draft: Draft, occurrence: Todo, digest: str | None) -> bool:
    return hash_in(draft, occurrence) != digest or draft.has_timer([occurrence, *draft.descendants(occurrence)])


def hash_in(draft: Draft, root: Todo) -> str:
    tree = [root, *draft.descendants(root)]
    for todo in tree:
        draft.need_notes(todo)
    return tree_hash(tree)
