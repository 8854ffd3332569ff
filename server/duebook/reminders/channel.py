"""What the sender asks of a way to reach people."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple, Protocol

from duebook.domain.reminders import Delivery, Outcome


class Result(NamedTuple):
    outcome: Outcome
    cause: str = ""  # for the log, so never an address or a user's text
    wait_seconds: float = 0  # how long the other side asked to be left alone
    was_throttled: bool = False  # the service wants fewer messages, whoever they are for


SENT = Result("sent")


class Channel(Protocol):
    per_day: int | None  # how many messages all senders together may send through it

    @property
    def routes(self) -> Sequence[str]:
        """The services behind it. Each has a queue of its own, so a slow one holds up no other."""

    @property
    def push_key(self) -> str:
        """It gets only deliveries that are bound to this key. Those by email are bound to the empty one."""

    async def send(self, delivery: Delivery, now: datetime) -> Result:
        """Must end well within the sender's lease."""

    async def close_idle(self) -> None:
        """There is nothing to send for now, so it may close its connections."""
