"""An entry's loose dates and repeat, as the exact ones of a todo."""

from collections import Counter
from collections.abc import Iterable
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from duebook.domain import limits
from duebook.domain.dates import FIRST_DAY, LAST_DAY, instant, known_zone
from duebook.domain.errors import Refused
from duebook.domain.repeats.rule import MAX_COUNT, parse_rule
from duebook.domain.repeats.schedule import Schedule
from duebook.domain.repeats.series import covers, start_series
from duebook.domain.text import quoted
from duebook.domain.todo import DayRange, Series, Todo
from duebook.formats.pipeline.date_parser import day_of, day_range_text, parse_iso
from duebook.formats.pipeline.import_context import Entry, ImportContext

_SPAN = (LAST_DAY - FIRST_DAY).days
_MOST_OCCURRENCES = 24 * _SPAN + MAX_COUNT
_STEP_EFFORT = 20
_NOON = time(12)  # for a moment of which a file gives only the day: the same day in nearly every zone


def schedule(todo: Todo, entry: Entry, context: ImportContext) -> None:
    zone, now = entry.zone or context.zone, context.workspace.now
    todo.deadline = _day(entry, "Deadline", entry.deadline, context)
    todo.start = _day(entry, "Start", entry.start, context)
    todo.someday = entry.someday and not todo.start
    todo.added_at = past_instant(entry.added_at, context) or now
    if trashed_at := past_instant(entry.trashed_at, context):
        # An old backup's trash would otherwise expire at once, or before the import's undo does.
        todo.trashed_at = max(trashed_at, now - timedelta(1))
    if entry.is_closed:
        todo.completed_at, todo.cancelled = past_instant(entry.done_at, context), entry.cancelled
        if todo.completed_at is None:
            todo.completed_at = now
            context.warn("A todo that is closed with no date counts as closed today", entry.title)
    elif entry.done_at:
        context.warn("A todo that the file calls open stays open, without its completion date", entry.title)
    if entry.remind_at:
        _set_reminders(todo, entry, zone, context)
    _set_due(todo, entry.due, entry.at, zone)
    if entry.repeat:
        try:
            _start_repeat(todo, entry, zone, context)
        except Refused:
            todo.repeat, todo.series, todo.skip_dates = None, None, ()
            _set_due(todo, entry.due or entry.series_start, entry.at, zone)
            context.add_note(entry, "Repeat", entry.repeat, "is not one that Duebook can follow")
    if todo.repeat and not todo.repeat_from_completion:
        todo.if_missed = entry.if_missed
    elif entry.if_missed:
        context.add_note(entry, "If missed", entry.if_missed, "needs a repeat that counts from its due")
    if entry.skip_dates and not todo.repeat:
        context.add_note(entry, "Skip dates", ", ".join(entry.skip_dates), "need a repeat")
    if entry.at and not todo.due_at:
        context.add_note(entry, "Time", f"{entry.at:%H:%M}", "has no day")
    is_clock_reading = not (entry.zone or (isinstance(entry.due, datetime) and entry.due.tzinfo))
    if todo.due_at and is_clock_reading and context.workspace.zone_name is None:
        todo.floating_for = context.workspace.profile.user_id


def _set_reminders(todo: Todo, entry: Entry, zone: ZoneInfo, context: ImportContext) -> None:
    moments = sorted(
        {instant(each.date(), each.timetz().replace(second=0, microsecond=0), zone) for each in entry.remind_at}
    )
    todo.remind_at = tuple(moments[-limits.REMINDERS :])
    if others := moments[: -limits.REMINDERS]:
        context.add_note(entry, "Reminders", ", ".join(map(str, others)), f"are over {limits.REMINDERS}")
    if not (context.workspace.zone_name or entry.zone or all(each.tzinfo for each in entry.remind_at)):
        todo.remind_at_floating_for = context.workspace.profile.user_id
        exact = {each.replace(second=0, microsecond=0) for each in entry.remind_at if each.tzinfo}
        todo.remind_at_exact = tuple(moment for moment in todo.remind_at if moment in exact)


def _set_due(todo: Todo, due: date | None, at: time | None, zone: ZoneInfo) -> None:
    if isinstance(due, datetime):
        at = due.timetz()
    if due is None or at is None:
        todo.due_on, todo.due_at = due, None
    else:
        todo.due_on, todo.due_at = None, instant(due, at.replace(second=0, microsecond=0), zone)


def _start_repeat(todo: Todo, entry: Entry, zone: ZoneInfo, context: ImportContext) -> None:
    assert entry.repeat is not None
    todo.repeat, todo.repeat_from_completion = parse_rule(entry.repeat).text, entry.from_completion
    todo.skip_dates = tuple(filter(None, (_day_range(entry, text, context) for text in entry.skip_dates)))
    _limit_skip_dates(todo, entry, context)
    if entry.series and _is_valid(entry.series, entry.from_completion):
        todo.series = entry.series
        return
    first = entry.series_start or entry.due
    named_zone = zone if entry.zone or context.workspace.zone_name else None
    now = None if first or entry.is_closed else context.workspace.now
    if entry.due is None:  # the rule's first date, from the day on which the series begins
        begins = first or todo.completed_at or context.workspace.now
        start_series(todo, day_of(begins, zone), named_zone, now=now)
        first = todo.due_day(zone)
        if not entry.series_start:
            entry.due_from_today = True
            problem = "A repeat without a date begins on the first day that fits it"
            context.warn(problem, f"{quoted(entry.title, 30)}, {first}")
    _set_due(todo, first, entry.at, zone)
    start_series(todo, context.today, named_zone, entry.at, now)
    if entry.due and entry.series_start and todo.series:
        series = todo.series
        _set_due(todo, entry.due, entry.at, zone)
        todo.series = Series(series.first, max(series.first, day_of(entry.due, zone)), 1, series.at, series.zone)
    if not entry.is_closed and (entry.done_through or entry.skipped) and not entry.skip_dates:
        _skip_settled_occurrences(todo, entry, zone, context)


def _skip_settled_occurrences(todo: Todo, entry: Entry, zone: ZoneInfo, context: ImportContext) -> None:
    """Move on to the first occurrence that is neither done nor an exception. Later exceptions are `skip_dates`."""
    assert todo.repeat and todo.series
    rule, skipped = parse_rule(todo.repeat), Counter(day_of(moment, zone) for moment in set(entry.skipped))
    whole_days = {day for day, times in skipped.items() if times >= len(rule.hours) or day in entry.skipped}
    if others := sorted(skipped.keys() - whole_days):
        context.add_note(entry, "Skips one of its times on", ", ".join(map(str, others)))
    ranges = todo.skip_dates = _as_ranges(day for day in whole_days if FIRST_DAY <= day <= LAST_DAY)
    done_through = day_of(entry.done_through, zone) if entry.done_through else date.min
    if todo.series.scheduled <= done_through or covers(ranges, todo.series.scheduled):
        schedule = Schedule(todo, zone, context.today)
        if rule.times:  # only such a series is counted, date by date
            context.count_work(_STEP_EFFORT * rule.times * (1 + len(ranges)))
        if following := next(schedule.after(max(schedule.scheduled, schedule.end_of(done_through))), None):
            todo.due_on, todo.due_at, todo.series = following.due_on, following.due_at, following.series
            todo.start = todo.start and min(todo.start + timedelta(following.days_moved), LAST_DAY)
        else:
            todo.completed_at = context.workspace.now
            context.warn("A repeat with no occurrence left is imported as completed", entry.title)
    todo.skip_dates = tuple(each for each in ranges if each[0] > todo.series.scheduled)
    _limit_skip_dates(todo, entry, context)


def _as_ranges(days: Iterable[date]) -> tuple[DayRange, ...]:
    ranges: list[DayRange] = []
    for day in sorted(days):
        ranges.append((ranges.pop()[0] if ranges and (day - ranges[-1][1]).days == 1 else day, day))
    return tuple(ranges)


def _day_range(entry: Entry, text: str, context: ImportContext) -> DayRange | None:
    begins, _, ends = text.partition("/")
    first, last = (parse_iso(each) if len(each) <= 10 else None for each in (begins, ends or begins))
    if first and last and FIRST_DAY <= first <= last <= LAST_DAY:
        return first, last
    context.note_unparsed(entry, "Skip dates", text)
    return None


def _limit_skip_dates(todo: Todo, entry: Entry, context: ImportContext) -> None:
    todo.skip_dates, others = todo.skip_dates[: limits.SKIP_DATES], todo.skip_dates[limits.SKIP_DATES :]
    if others:
        context.add_note(entry, "Skip dates", ", ".join(map(day_range_text, others)), f"are over {limits.SKIP_DATES}")


def _is_valid(series: Series, from_completion: bool) -> bool:
    """An early tick takes a repeat from completion to before its first date."""
    return (
        all(FIRST_DAY <= day <= LAST_DAY for day in (series.first, series.scheduled, series.last_done or FIRST_DAY))
        and (from_completion or series.first <= series.scheduled)
        and 1 <= series.number <= _MOST_OCCURRENCES
        and 0 <= series.ahead <= _SPAN
        and len(series.former_zones) <= limits.FORMER_ZONES
        and all(zone is None or known_zone(zone) == zone for zone in (series.zone, *series.former_zones))
        and (series.at is None or series.at.tzinfo is None)
    )


def _day(entry: Entry, label: str, moment: date | None, context: ImportContext) -> date | None:
    if moment is None:
        return None
    day = day_of(moment, entry.zone or context.zone)
    if not FIRST_DAY <= day <= LAST_DAY:
        context.note_unparsed(entry, label, day)
        return None
    if isinstance(moment, datetime):
        local = moment.astimezone(entry.zone or context.zone) if moment.tzinfo else moment
        if local.time() != time.min:
            context.add_note(entry, f"{label} time", f"{local:%H:%M}")
    return day


def past_instant(moment: date | None, context: ImportContext) -> datetime | None:
    if moment is None or not FIRST_DAY.year <= moment.year <= LAST_DAY.year:
        return None
    if not isinstance(moment, datetime):
        moment = instant(moment, _NOON, context.zone)
    elif moment.tzinfo is None:
        moment = moment.replace(tzinfo=context.zone)
    return min(moment.astimezone(UTC), context.workspace.now)
