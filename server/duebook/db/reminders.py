"""Reminders: the queue that senders share, the links in messages, and a user's devices."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import asdict

from duebook.db.calls import Function
from duebook.db.runner import BaseRepository
from duebook.domain.daily_summary import DailySummary, SummaryStep
from duebook.domain.reminders import DEVICES_PER_USER, Delivery, Device, LinkedTodo, Outcome, Subscription

if TYPE_CHECKING:
    from duebook.db.database import Database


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
    dropped_some: bool = False  # they had nothing left to say, so more may be waiting than were leased


class Queued(Struct):
    now: datetime  # the sender's clock, unless that is ahead of the database's
    found_some: bool
    summaries: list[DailySummary]


_QUEUE_DUE = Function[Queued]("queue_due_messages", Queued)
_ADVANCE_SUMMARIES = Function[None]("advance_daily_summaries")
_EXCHANGE = Function[Leased]("exchange_deliveries", Leased)
_PURGE = Function[bool]("purge_reminders", bool)
_READ_LINKS = Function[list[LinkedTodo | None]]("read_reminder_links", list[LinkedTodo | None])
_UNSUBSCRIBE = Function[bool | None]("unsubscribe", bool | None)
_READ_DEVICES = Function[list[Device]]("read_devices", list[Device])
_SAVE_DEVICE = Function[bool]("save_device", bool)
_REMOVE_DEVICE = Function[None]("remove_device")
_QUEUE_TEST = Function[None]("queue_test_message")


class ReminderQueue:
    def __init__(self, database: Database) -> None:
        self._call, self.clock = database.call_without_user, database.clock

    async def queue_due(self, batch: int) -> Queued:
        return await self._call(_QUEUE_DUE, {"now": self.clock(), "batch": batch}, queue="gather")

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

    async def gets_email(self, secret_hash: str, *, stop: bool) -> bool | None:
        request = {"now": self._clock(), "secret_hash": secret_hash, "stop": stop}
        return await self._call(_UNSUBSCRIBE, request, queue="link")


class Devices(BaseRepository):
    async def read(self) -> list[Device]:
        return await self._runner.call(_READ_DEVICES, {})

    async def save_this_one(self, subscription: Subscription, name: str, service: str, push_key: str) -> bool:
        """False if the user has as many as they may."""
        device = {"session_id": self._runner.session_id, "name": name, "service": service, "push_key": push_key}
        return await self._runner.call(
            _SAVE_DEVICE, device | asdict(subscription) | {"most": DEVICES_PER_USER}, writes=True
        )

    async def remove(self, device_id: str) -> None:
        await self._runner.call(_REMOVE_DEVICE, {"id": device_id}, writes=True)

    async def queue_test(self) -> None:
        await self._runner.call(_QUEUE_TEST, {}, writes=True)
