"""A repeat's dates, as the manual gives them. A date is a naive datetime: a clock reading, or a day's midnight."""

from dataclasses import dataclass
from datetime import UTC, datetime, time, timedelta
from functools import cached_property

from dateutil.relativedelta import relativedelta
from dateutil.rrule import rrulestr

HORIZON = timedelta(days=900)


def instant(reading, zone):
    """A skipped time moves forward by the gap, and of a repeated one the first counts."""
    return reading.replace(tzinfo=zone, fold=0).astimezone(UTC)


def reading(moment, zone):
    return moment.astimezone(zone).replace(tzinfo=None)


def midnight(day):
    return datetime.combine(day, time())


@dataclass(frozen=True)
class Series:
    rule: str
    first: datetime
    from_completion: bool = False
    if_missed: str | None = None

    @cached_property
    def _parts(self):
        return dict(part.split("=") for part in self.rule.split(";"))

    @property
    def keeps_missed(self):
        return (self.if_missed or ("keep" if self._parts["FREQ"] == "MONTHLY" else "skip")) == "keep"

    @property
    def several_hours(self):
        return "," in self._parts.get("BYHOUR", "")

    @property
    def interval(self):
        unit = {"DAILY": "days", "WEEKLY": "weeks", "MONTHLY": "months"}[self._parts["FREQ"]]
        return relativedelta(**{unit: int(self._parts.get("INTERVAL", 1))})

    @cached_property
    def dates(self):
        if self._parts["FREQ"] == "MONTHLY":  # rrule drops a day that a month lacks, where the manual takes its last
            return [self.first + self.interval * count for count in range(HORIZON.days // 30)]
        return rrulestr(self.rule, dtstart=self.first).between(self.first, self.first + HORIZON, inc=True)
