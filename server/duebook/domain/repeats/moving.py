"""Rewriting a rule so that its whole series follows one occurrence to another day or time."""

from calendar import monthrange
from datetime import date, time

from duebook.domain.errors import BadRepeat
from duebook.domain.repeats.recurrence import days_from
from duebook.domain.repeats.rule import DAY_CODES, Pattern, Weekday, parse_rule, with_parts


def moved_rule(text: str, old: date, new: date, at: time | None, old_at: time | None = None) -> str:
    """Of several weekdays, days of the month or hours, only the one that `old` or `old_at` stands for moves."""
    rule = parse_rule(text)
    parts: dict[str, str | None] = {}
    if at is None:
        parts |= dict.fromkeys(("BYHOUR", "BYMINUTE", "BYSECOND"))
    elif rule.hours:
        hours = _swapped(tuple(each.hour for each in rule.hours), (old_at.hour,) if old_at else (), at.hour)
        parts |= {"BYHOUR": hours, "BYMINUTE": str(at.minute)}
    if old != new and not _fits(rule.pattern, new):
        parts |= _moved_days(rule.pattern, old, new)
    moved = with_parts(text, **parts)
    if old != new and not _fits(parse_rule(moved).pattern, new):
        raise BadRepeat(f"The rule {rule.text} cannot simply move to {new}. Send a new `repeat` with the `due`.")
    return moved


def _fits(pattern: Pattern, day: date) -> bool:
    return next(days_from(pattern, 1, day, day), None) == day


def _moved_days(pattern: Pattern, old: date, new: date) -> dict[str, str]:
    parts = {}
    if pattern.weekdays:
        leaving = next((each for each in pattern.weekdays if each.day == old.weekday()), pattern.weekdays[0])
        is_last = new.day + 7 > monthrange(new.year, new.month)[1]
        nth = 0 if not leaving.nth else -1 if is_last and (leaving.nth < 0 or new.day > 28) else (new.day + 6) // 7
        weekdays = {Weekday(new.weekday(), nth), *(each for each in pattern.weekdays if each != leaving)}
        parts["BYDAY"] = ",".join(f"{each.nth or ''}{DAY_CODES[each.day]}" for each in sorted(weekdays))
    if pattern.month_days:
        from_end = old.day - monthrange(old.year, old.month)[1] - 1
        parts["BYMONTHDAY"] = _swapped(pattern.month_days, (old.day, from_end), new.day)
    if pattern.months and new.month not in pattern.months:
        parts["BYMONTH"] = _swapped(pattern.months, (old.month,), new.month)
    return parts


def _swapped(numbers: tuple[int, ...], old: tuple[int, ...], new: int) -> str:
    leaving = next((number for number in numbers if number in old), numbers[-1])
    return ",".join(map(str, sorted({new, *(number for number in numbers if number != leaving)})))
