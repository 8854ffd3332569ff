"""What the sender asks of a way to reach people or agents."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import NamedTuple, Protocol, TypeVar

from duebook.domain.reminders import Outcome

Sent = TypeVar("Sent", contravariant=True)


class Result(NamedTuple):
    outcome: Outcome
    cause: str = ""  # for the log, so never an address or a user's text
    wait_seconds: float = 0  # how long the other side asked to be left alone
    was_throttled: bool = False  # the service wants fewer messages, whoever they are for


SENT = Result("sent")


def seconds_to_wait(retry_after: str) -> float:
    with suppress(ValueError, TypeError, OverflowError):
        if retry_after.isdigit():
            return float(retry_after)
        return (parsedate_to_datetime(retry_after) - datetime.now(UTC)).total_seconds()
    return 0


class Channel(Protocol[Sent]):
    per_day: int | None  # how many messages all senders together may send through it

    @property
    def routes(self) -> Sequence[str]:
        """The services behind it. Each has a queue of its own, so a slow one holds up no other."""

    @property
    def push_key(self) -> str:
        """It gets only deliveries that are bound to this key. Emails and events are bound to the empty one."""

    async def send(self, delivery: Sent, now: datetime) -> Result:
        """Must end well within the sender's lease."""

    async def close_idle(self) -> None:
        """There is nothing to send for now, so it may close its connections."""
