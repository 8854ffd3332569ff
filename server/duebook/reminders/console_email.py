"""The email channel of `duebook dev`, which shows its emails instead of sending them."""

from collections.abc import Callable
from datetime import datetime

from duebook.domain.reminders import EMAIL, Delivery
from duebook.reminders.channel import SENT, Result
from duebook.reminders.email import Email, email_of


class ConsoleEmailChannel:
    routes = (EMAIL,)
    push_key = ""
    per_day: int | None = None

    def __init__(self, show: Callable[[Email], None], public_url: str) -> None:
        self._show, self._public_url = show, public_url

    async def send(self, delivery: Delivery, now: datetime) -> Result:
        self._show(email_of(delivery, now, self._public_url))
        return SENT

    async def close_idle(self) -> None:
        """It holds nothing."""
