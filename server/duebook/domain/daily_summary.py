"""When a daily summary rings. It is worked out here, as the zone rules of a Postgres can be years older than ours."""

from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from msgspec import Struct

from duebook.domain.dates import instant, midnight

_DAY = timedelta(days=1)
_GRACE = timedelta(hours=1)  # for one that a short outage, or a gap in the clocks, takes past midnight


class DailySummary(Struct, gc=False):
    user_id: str
    at: time
    timezone: str | None
    day: date | None  # None for the first after `ring_at`, which is then when the user chose the time
    ring_at: datetime


class SummaryStep(Struct, gc=False):
    user_id: str
    was_at: datetime
    next_day: date
    next_at: datetime
    # Only if one is to be sent now.
    day: date | None = None
    day_starts: datetime | None = None
    day_ends: datetime | None = None


def next_step(summary: DailySummary, now: datetime) -> SummaryStep:
    zone = ZoneInfo(summary.timezone or "UTC")

    def ring_at(day: date) -> datetime:
        return instant(day, summary.at, zone)

    day = summary.day or summary.ring_at.astimezone(zone).date()
    if not summary.day and ring_at(day) <= summary.ring_at:
        day += _DAY
    if ring_at(day) < now - _GRACE:  # once its day is over, the new day's summary stands in for it
        day = max(day, now.astimezone(zone).date())
    if ring_at(day) > now:
        return SummaryStep(summary.user_id, summary.ring_at, day, ring_at(day))
    starts, ends = (midnight(each, zone) for each in (day, day + _DAY))
    return SummaryStep(summary.user_id, summary.ring_at, day + _DAY, ring_at(day + _DAY), day, starts, ends)
