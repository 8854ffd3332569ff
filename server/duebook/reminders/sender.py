"""The sender, of which any number may run: it leases deliveries, sends them, and reports what became of each.

It holds no connection while it sends, and keeps no state that matters: if it dies, its leases run out.
"""

import asyncio
import logging
import random
import time
from collections import Counter as Tally
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from datetime import datetime, timedelta
from typing import Any

from prometheus_client import Counter, Gauge, Histogram

from duebook.db.reminders import Capacity, Leased, ReminderQueue, Report
from duebook.domain.computed_reminders import ComputedReminder, ReminderStep, advance
from duebook.domain.daily_summary import next_step
from duebook.domain.errors import DuebookError
from duebook.domain.events import WEBHOOK, EventDelivery
from duebook.domain.reminders import MAX_LATENESS, Delivery
from duebook.logs import log
from duebook.network.metrics import SECONDS_BUCKETS
from duebook.reminders.channel import Channel, Result
from duebook.reminders.pacing import Pace

POLL_SECONDS = 1.0
LEASE = timedelta(seconds=60)
# Four dead push services and the webhooks together still leave the guarded client some of its connections.
IN_FLIGHT_PER_ROUTE = 24

_BATCH = 100
_PURGE_SECONDS = 3600
_SHUTDOWN_SECONDS = 5
# Under a backlog: between two questions to the database, and between two sends, so that users' calls get their turn.
_PAUSE_SECONDS = 0.01
_SEND_GAP_SECONDS = 0.0018

_ATTEMPTS = Counter("duebook_reminder_attempts", "Attempts to deliver a message", ["route", "outcome"])
_SECONDS = Histogram("duebook_reminder_send_seconds", "How long an attempt took", ["route"], buckets=SECONDS_BUCKETS)
_LATE = Histogram(
    "duebook_reminder_late_seconds", "How late a message left", ["route"], buckets=(1, 3, 10, 30, 120, 600, 3600)
)
# Every worker counts the same queue, so their figures are not added up.
_HELD = Gauge("duebook_reminder_emails_held", "Emails that wait for the daily limit", multiprocess_mode="mostrecent")
_DROPPED = Counter("duebook_reminder_emails_dropped", "Emails that waited a day for the daily limit")


def back_off(attempt: int, asked_seconds: float = 0) -> timedelta:
    """About 5 s, 20 s, 80 s and so on up to an hour, and never less than the other side asked for."""
    seconds = min(5 * 4 ** min(attempt - 1, 5), 3600) * random.uniform(0.8, 1)
    return timedelta(seconds=max(seconds, min(asked_seconds, MAX_LATENESS.total_seconds())))


class Sender:
    def __init__(self, queue: ReminderQueue, channels: Sequence[Channel[Any]]) -> None:
        self._queue, self._channels, self._clock = queue, channels, queue.clock
        self._by_route = {route: channel for channel in channels for route in channel.routes}
        self._paces = {route: Pace() for route in self._by_route}
        self._sending: dict[asyncio.Task[None], str] = {}
        self._reports: list[Report] = []
        self._has_work = asyncio.Event()
        self._next_turn = 0.0
        self._emails_held = 0
        self._stopping = False

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        """It leaves what is due to a process that has a channel for it. With none, it only purges."""
        chores = [asyncio.create_task(_repeat(self._queue.purge, _PURGE_SECONDS))]
        if self._by_route.keys() - {WEBHOOK}:
            chores.append(asyncio.create_task(_repeat(self._queue_due, POLL_SECONDS)))
        if WEBHOOK in self._by_route:
            chores.append(asyncio.create_task(_repeat(self._queue_timed_events, 5 * POLL_SECONDS)))
        delivering = [asyncio.create_task(self._keep_delivering())] if self._channels else []
        try:
            yield
        finally:
            self._stopping = True
            self._has_work.set()
            if delivering:  # what is in flight gets a moment to end, so that a deploy sends nothing twice
                await asyncio.wait(delivering, timeout=_SHUTDOWN_SECONDS)
            tasks = [*chores, *delivering, *self._sending]
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks)
            await self._close_idle()

    async def _queue_due(self) -> bool:
        due = await self._queue.read_due(_BATCH)
        if due.summaries:
            await self._queue.advance_daily_summaries([next_step(each, due.now) for each in due.summaries])
        if due.computed:
            await self._queue.advance_computed([_advance_safely(each, due.now) for each in due.computed])
        # At the same instant, so that all of a person's reminders for it make one message.
        if found_some := await self._queue.queue_due(due.now, _BATCH) or bool(due.summaries or due.computed):
            self._has_work.set()
        return found_some

    async def _queue_timed_events(self) -> bool:
        return await self._queue.queue_timed_events(_BATCH)

    async def _keep_delivering(self) -> None:
        while not self._stopping or self._sending or self._reports:
            self._has_work.clear()
            if not await _run_safely(self._exchange):
                await asyncio.sleep(POLL_SECONDS)
            if self._stopping and not (self._sending or self._reports):
                return
            try:
                await asyncio.wait_for(self._has_work.wait(), POLL_SECONDS)
                await asyncio.sleep(_PAUSE_SECONDS)
            except TimeoutError:
                if not self._sending:
                    await self._close_idle()

    async def _exchange(self) -> bool:
        busy, now = Tally(self._sending.values()), self._clock()
        free = {
            route: pace.most_in_flight(now, IN_FLIGHT_PER_ROUTE) - busy[route] for route, pace in self._paces.items()
        }
        capacity = [
            Capacity(route, channel.push_key, free[route], channel.per_day)
            for route, channel in self._by_route.items()
            if free[route] > 0 and not self._stopping
        ]
        reports = self._reports.copy()
        leased = await self._queue.exchange(reports, capacity, LEASE)
        del self._reports[: len(reports)]  # only now: had the database not answered, they would go again
        deliveries: list[Delivery | EventDelivery] = [*leased.deliveries, *leased.events]
        for delivery in deliveries:
            task = asyncio.create_task(self._deliver(delivery, now))
            self._sending[task] = delivery.route
            task.add_done_callback(self._finished)
        if leased.dropped_some:
            self._has_work.set()
        if any(each.per_day for each in capacity):  # the database counts only when it is asked for email
            self._note_daily_limit(leased)
        return True

    def _note_daily_limit(self, leased: Leased) -> None:
        if leased.emails_held and not self._emails_held:
            log.warning("reminder_emails_held", count=leased.emails_held)
        if leased.emails_dropped:
            log.warning("reminder_emails_dropped", count=leased.emails_dropped)
        self._emails_held = leased.emails_held
        _HELD.set(leased.emails_held)
        _DROPPED.inc(leased.emails_dropped)

    def _finished(self, task: "asyncio.Task[None]") -> None:
        del self._sending[task]
        self._has_work.set()

    async def _deliver(self, delivery: Delivery | EventDelivery, started: datetime) -> None:
        self._next_turn = max(self._next_turn + _SEND_GAP_SECONDS, time.monotonic())
        await asyncio.sleep(self._next_turn - time.monotonic())
        route = delivery.route
        try:
            with _SECONDS.labels(route).time():
                result = await self._by_route[route].send(delivery, delivery.leased_at)
        except Exception as error:
            logging.exception("reminder_fault")
            result = Result("failed", type(error).__name__)
        now = self._clock()
        self._paces[route].note_attempt(started, now, was_throttled=result.was_throttled)
        retry_in = back_off(delivery.attempt, result.wait_seconds) if result.outcome == "failed" else None
        self._reports.append(Report(delivery.id, delivery.attempt, result.outcome, retry_in))
        _ATTEMPTS.labels(route, result.outcome).inc()
        if result.outcome == "sent":
            _LATE.labels(route).observe((now - delivery.rings_at).total_seconds())
        else:
            log.warning(
                "reminder_not_sent", route=route, outcome=result.outcome, cause=result.cause, attempt=delivery.attempt
            )

    async def _close_idle(self) -> None:
        for channel in self._channels:
            await channel.close_idle()


def _advance_safely(reminder: ComputedReminder, now: datetime) -> ReminderStep:
    """A fault over one todo must not hold up everybody's reminders, so that todo waits an hour."""
    try:
        return advance(reminder, now)
    except Exception:
        logging.exception("reminder_fault")
        return ReminderStep(reminder.todo.id, reminder.since, reminder.wake_at, now + timedelta(hours=1))


async def _run_safely(step: Callable[[], Awaitable[bool]]) -> bool:
    """The step's answer, or False if it failed. Nothing may end the sender's loops."""
    try:
        with suppress(DuebookError):  # logged already
            return await step()
    except Exception:
        logging.exception("reminder_fault")
    return False


async def _repeat(step: Callable[[], Awaitable[bool]], idle_seconds: float) -> None:
    while True:
        await asyncio.sleep(_PAUSE_SECONDS if await _run_safely(step) else idle_seconds)
