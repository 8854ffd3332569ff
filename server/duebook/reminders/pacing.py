"""How fast a sender may use a service that has told it to slow down."""

from datetime import UTC, datetime, timedelta

# Providers allow two messages a second or more, so this leaves room for sign-in mail.
_FIRST_GAP = timedelta(seconds=1)
_LONGEST_GAP = timedelta(minutes=1)
_PACED_FOR = timedelta(minutes=10)


class Pace:
    """Full speed until the service throttles. Then one message at a time, at gaps that double while it still does."""

    def __init__(self) -> None:
        self._gap = _FIRST_GAP
        self._throttled_at = self._next_at = datetime.min.replace(tzinfo=UTC)

    def most_in_flight(self, now: datetime, at_full_speed: int) -> int:
        return int(now >= self._next_at) if self._is_paced(now) else at_full_speed

    def note_attempt(self, started: datetime, now: datetime, *, was_throttled: bool) -> None:
        # Messages that were in flight together are one refusal.
        if was_throttled and started >= self._throttled_at:
            self._gap = min(2 * self._gap, _LONGEST_GAP) if self._is_paced(now) else _FIRST_GAP
            self._throttled_at = now
        self._next_at = now + self._gap

    def _is_paced(self, now: datetime) -> bool:
        return self._throttled_at <= now < self._throttled_at + _PACED_FOR
