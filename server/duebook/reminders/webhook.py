"""Events by webhook, signed as Standard Webhooks has it, and the challenge that an address must first answer."""

import secrets
import ssl
from contextlib import suppress
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from msgspec import DecodeError, Struct, json
from standardwebhooks import Webhook as Signer

from duebook.domain.events import WEBHOOK, EventDelivery, Webhook
from duebook.network.guarded_client import AddressRefused, Answer, FetchError, GuardedClient, Unreachable
from duebook.reminders.channel import SENT, Result, seconds_to_wait

_SECONDS = 5
_ANSWER_BYTES = 64 * 1024
_ATTEMPTS = 6  # over about half an hour


class ChallengeFailed(Exception):
    def __init__(self, reason: str, text: str) -> None:
        super().__init__(text)
        self.reason = reason  # one of the protocol's categories


class _Echo(Struct):
    challenge: str


async def _post(guarded: GuardedClient, webhook: Webhook, message_id: str, message: object) -> Answer:
    body, now = json.encode(message), datetime.now(UTC)
    headers = {
        "Content-Type": "application/json",
        "webhook-id": message_id,
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": Signer(webhook.secret).sign(message_id, now, body),
        "X-MCP-Subscription-Id": webhook.subscription_id,
    }
    return await guarded.request(
        "POST", webhook.url, headers=headers, content=body, most_bytes=_ANSWER_BYTES, seconds=_SECONDS
    )


async def challenge(guarded: GuardedClient, webhook: Webhook) -> None:
    """Raises unless the address wants events. Nothing of its answer is passed on."""
    nonce, message_id = secrets.token_urlsafe(24), f"msg_verification_{secrets.token_hex(16)}"
    try:
        answer = await _post(guarded, webhook, message_id, {"type": "verification", "challenge": nonce})
    except FetchError as error:
        raise ChallengeFailed(_reason_for(error), str(error)) from None
    with suppress(DecodeError, UnicodeError, RecursionError):
        echoed = json.decode(answer.body, type=_Echo).challenge
        if 200 <= answer.status < 300 and secrets.compare_digest(echoed.encode(), nonce.encode()):
            return
    raise ChallengeFailed("challenge_failed", "The address did not echo the challenge.")


def _reason_for(error: FetchError) -> str:
    if not isinstance(error, Unreachable | AddressRefused):
        return "challenge_failed"
    cause: BaseException | None = error
    while cause and not isinstance(cause, TimeoutError | ssl.SSLError):
        cause = cause.__cause__ or cause.__context__
    return "connection_refused" if not cause else "timeout" if isinstance(cause, TimeoutError) else "tls_error"


class WebhookChannel:
    routes, push_key = (WEBHOOK,), ""
    per_day: int | None = None

    def __init__(self, guarded: GuardedClient) -> None:
        self._guarded = guarded

    async def send(self, delivery: EventDelivery, now: datetime) -> Result:
        event_id, zone = f"evt_{delivery.message_id.replace('-', '')}", ZoneInfo(delivery.timezone)
        event = {
            "eventId": event_id,
            "name": delivery.event,
            "timestamp": delivery.rings_at,
            "data": {"count": delivery.count, "tasks": [todo.shown(zone) for todo in delivery.tasks]},
            "cursor": None,
        }
        is_last = delivery.attempt >= _ATTEMPTS
        try:
            answer = await _post(self._guarded, delivery.webhook, event_id, event)
        except FetchError as error:
            is_final = is_last or isinstance(error, AddressRefused)
            return Result("rejected" if is_final else "failed", type(error).__name__)
        if 200 <= answer.status < 300:
            return SENT
        if is_last or answer.status in (410, 413):
            return Result("rejected", str(answer.status))
        return Result("failed", str(answer.status), seconds_to_wait(answer.headers.get("Retry-After", "")))

    async def close_idle(self) -> None:
        """The guarded client ends its own idle connections."""
