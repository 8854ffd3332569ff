"""Reminders: the queue that senders share, and the links in messages."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from msgspec import Struct

from duebook.db.calls import Function
from duebook.db.database import Database
from duebook.domain.computed_reminders import ComputedReminder, ReminderStep
from duebook.domain.daily_summary import DailySummary, SummaryStep
from duebook.domain.events import EventDelivery
from duebook.domain.reminders import Delivery, LinkedTodo, Outcome


class Capacity(Struct):
    """How many more deliveries a sender can take on one route."""

    route: str
    push_key: str
    free: int
    per_day: int | None  # for all senders together


class Report(Struct):
    id: int
    attempt: int
    outcome: Outcome
    retry_in: timedelta | None


class Leased(Struct):
    deliveries: list[Delivery] = []
    events: list[EventDelivery] = []
    dropped_some: bool = False  # or passed them over, so more may be waiting than were leased
    emails_held: int = 0  # all that are due, and wait for room under `per_day`
    emails_dropped: int = 0  # just now, after a day of that


class DueWork(Struct):
    now: datetime  # the sender's clock, unless that is ahead of the database's
    summaries: list[DailySummary]
    computed: list[ComputedReminder]


_READ_DUE = Function[DueWork]("read_due_work", DueWork)
_QUEUE_DUE = Function[bool]("queue_due_messages", bool)
_QUEUE_TIMED_EVENTS = Function[bool]("queue_timed_events", bool)
_ADVANCE_COMPUTED = Function[None]("advance_computed_reminders")
_PIN_LINK = Function[None]("pin_reminder_link")
_ADVANCE_SUMMARIES = Function[None]("advance_daily_summaries")
_EXCHANGE = Function[Leased]("exchange_deliveries", Leased)
_PURGE = Function[bool]("purge_reminders", bool)
_READ_LINKS = Function[list[LinkedTodo | None]]("read_reminder_links", list[LinkedTodo | None])
_UNSUBSCRIBE = Function[bool | None]("unsubscribe", bool | None)


class ReminderQueue:
    def __init__(self, database: Database) -> None:
        self._call, self.clock = database.call_without_user, database.clock

    async def read_due(self, batch: int) -> DueWork:
        return await self._call(_READ_DUE, {"now": self.clock(), "batch": batch}, queue="gather")

    async def queue_due(self, now: datetime, batch: int) -> bool:
        """Whether anything was due."""
        return await self._call(_QUEUE_DUE, {"now": now, "batch": batch}, queue="gather")

    async def queue_timed_events(self, batch: int) -> bool:
        """Whether any subscription was checked."""
        return await self._call(_QUEUE_TIMED_EVENTS, {"now": self.clock(), "batch": batch}, queue="gather")

    async def advance_computed(self, steps: Sequence[ReminderStep]) -> None:
        await self._call(_ADVANCE_COMPUTED, {"steps": steps}, queue="gather")

    async def advance_daily_summaries(self, steps: Sequence[SummaryStep]) -> None:
        await self._call(_ADVANCE_SUMMARIES, {"now": self.clock(), "steps": steps}, queue="gather")

    async def exchange(self, reports: Sequence[Report], capacity: Sequence[Capacity], lease: timedelta) -> Leased:
        request = {"now": self.clock(), "lease": lease, "reports": reports, "capacity": capacity}
        return await self._call(_EXCHANGE, request, queue="deliver")

    async def purge(self) -> bool:
        """Whether there may be more."""
        return await self._call(_PURGE, {"now": self.clock()}, queue="purge")


class ReminderLinks:
    def __init__(self, database: Database) -> None:
        self._call, self._clock = database.call_without_user, database.clock

    async def read(self, secret_hashes: Sequence[str]) -> list[LinkedTodo | None]:
        return await self._call(_READ_LINKS, {"now": self._clock(), "secret_hashes": secret_hashes}, queue="link")

    async def pin(self, secret_hash: str) -> None:
        await self._call(_PIN_LINK, {"now": self._clock(), "secret_hash": secret_hash}, queue="link")

    async def gets_email(self, secret_hash: str, *, stop: bool) -> bool | None:
        request = {"now": self._clock(), "secret_hash": secret_hash, "stop": stop}
        return await self._call(_UNSUBSCRIBE, request, queue="link")
