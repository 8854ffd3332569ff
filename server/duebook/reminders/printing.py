"""The email channel of `duebook dev`, which shows its emails instead of sending them."""

from collections.abc import Callable
from datetime import datetime

from duebook.domain.reminders import EMAIL, Delivery
from duebook.reminders.channel import SENT, Result
from duebook.reminders.letter import Letter, letter_of


class PrintingChannel:
    routes = (EMAIL,)
    push_key = ""
    per_day: int | None = None

    def __init__(self, show: Callable[[Letter], None], public_url: str) -> None:
        self._show, self._public_url = show, public_url

    async def send(self, delivery: Delivery, now: datetime) -> Result:
        self._show(letter_of(delivery, now, self._public_url))
        return SENT

    async def rest(self) -> None:
        """It holds nothing."""
