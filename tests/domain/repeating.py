"""A repeating todo to try things on, with dates written as a user would see them."""

from datetime import date, datetime
from zoneinfo import ZoneInfo

from duebook.domain.dates import instant
from duebook.domain.repeats.series import later_occurrences, next_occurrence, start_series
from duebook.domain.todo import Todo

TODAY = "2027-01-02"  # a Saturday


class Repeating:
    def __init__(self, rule, due=None, *, zone="UTC", today=TODAY, from_completion=False):
        self.zone = ZoneInfo(zone)
        self.todo = Todo("id", "list", "title", repeat=rule, repeat_from_completion=from_completion)
        self.move(due)
        typed_time = datetime.fromisoformat(due).time() if self.todo.due_at else None
        start_series(self.todo, date.fromisoformat(today), self.zone, typed_time)

    @property
    def due(self):
        return self._shown(self.todo.due_at or self.todo.due_on)

    def move(self, due):
        timed = due and "T" in due
        self.todo.due_at = self._instant(due) if timed else None
        self.todo.due_on = date.fromisoformat(due) if due and not timed else None
        return self

    def complete(self, now=TODAY):
        """The next due, or None at the end of the series."""
        occurrence = next_occurrence(self.todo, self._instant(now), self.zone)
        if occurrence is None:
            return None
        self.todo.due_on, self.todo.due_at, self.todo.series, self.days_moved = occurrence
        return self.due

    def later(self, through, now=TODAY):
        dues = later_occurrences(self.todo, self._instant(now), self.zone, date.fromisoformat(through))
        return [self._shown(due) for due in dues]

    def _instant(self, text):
        moment = datetime.fromisoformat(text if "T" in text else f"{text}T12:00")
        return instant(moment.date(), moment.time(), self.zone)

    def _shown(self, due):
        return f"{due.astimezone(self.zone):%Y-%m-%dT%H:%M}" if isinstance(due, datetime) else due.isoformat()
