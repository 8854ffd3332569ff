"""The Web Push channel (RFC 8030), encrypted for each device (RFC 8291)."""

import time
from collections.abc import Sequence
from datetime import datetime
from fnmatch import fnmatchcase
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

import jwt
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat, PublicFormat
from msgspec import json

from duebook.domain.errors import Refused
from duebook.domain.reminders import MAX_LATENESS, Delivery, Subscription
from duebook.network.guarded_client import AddressRefused, FetchError, GuardedClient, https_url
from duebook.reminders.channel import SENT, Result, seconds_to_wait
from duebook.reminders.message_text import Message, link_path, message_of, truncated
from duebook.reminders.vapid import VapidKey, from_base64url
from duebook.settings import LOOPBACK_HOSTS

if TYPE_CHECKING:
    from webpush import WebPush  # type: ignore[import-untyped]

_SECONDS = 10
_ANSWER_BYTES = 16 * 1024
_ENDPOINT_CHARACTERS = 2000
_AUTH_SECRET_BYTES = 16
_LINES = 6  # with every text truncated, a payload stays under the 2,600 bytes that Firefox for Android takes


class PushChannel:
    per_day: int | None = None

    def __init__(self, key: VapidKey, hosts: Sequence[str], public_url: str, guarded: GuardedClient) -> None:
        self.routes, self.push_key = hosts, key.public
        self._key, self._guarded = key, guarded
        # Whom a push service can contact about this sender. Apple refuses one on localhost.
        self._contact = "mailto:duebook@example.com" if urlsplit(public_url).hostname in LOOPBACK_HOSTS else public_url
        self._authorization = lru_cache(256)(self._sign)

    def route_for(self, subscription: Subscription) -> str:
        """The entry of the allow-list that takes it. Refuses a subscription that could never be pushed to."""
        try:
            ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), from_base64url(subscription.public_key))
            host, endpoint = https_url(subscription.endpoint).host, subscription.endpoint
            is_sound = len(from_base64url(subscription.auth_secret)) == _AUTH_SECRET_BYTES
        except (ValueError, AddressRefused):
            is_sound = False
        if not (is_sound and endpoint.isascii() and len(endpoint) <= _ENDPOINT_CHARACTERS):
            raise Refused("That is not a Web Push subscription.")
        for route in self.routes:
            if fnmatchcase(host, route):
                return route
        raise Refused(f"This browser's push service, {host}, is not one that this server sends to.")

    async def send(self, delivery: Delivery, now: datetime) -> Result:
        assert delivery.device
        endpoint = urlsplit(delivery.device.endpoint)
        headers = {
            # Signed anew each hour, which is as often as Apple allows.
            "Authorization": self._authorization(f"https://{endpoint.netloc}", int(time.time() // 3600)),
            "Content-Encoding": "aes128gcm",
            "Content-Type": "application/octet-stream",
            "TTL": str(max(0, int((delivery.rings_at + MAX_LATENESS - now).total_seconds()))),
            "Urgency": "high",
        }
        body = self._encrypt(payload_of(message_of(delivery, now), delivery.message_id), delivery.device)
        try:
            answer = await self._guarded.request(
                "POST",
                delivery.device.endpoint,
                headers=headers,
                content=body,
                most_bytes=_ANSWER_BYTES,
                seconds=_SECONDS,
            )
        except FetchError as error:
            return Result("rejected" if isinstance(error, AddressRefused) else "failed", type(error).__name__)
        if 200 <= answer.status < 300:
            return SENT
        if answer.status in (404, 410):
            return Result("gone", str(answer.status))
        if answer.status in (406, 408, 429) or answer.status >= 500:  # Windows says "slow down" with 406
            return Result("failed", str(answer.status), seconds_to_wait(answer.headers.get("Retry-After", "")))
        return Result("rejected", str(answer.status))

    async def close_idle(self) -> None:
        """The guarded client ends its own idle connections."""

    def _sign(self, origin: str, hour: int) -> str:
        claims = {"aud": origin, "exp": (hour + 12) * 3600, "sub": self._contact}
        return f"vapid t={jwt.encode(claims, self._key.private, 'ES256')}, k={self._key.public}"

    @cached_property
    def _library(self) -> "WebPush":
        from webpush import WebPush

        key = self._key.private
        public = key.public_key().public_bytes(Encoding.PEM, PublicFormat.SubjectPublicKeyInfo)
        return WebPush(key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption()), public, self._contact)

    def _encrypt(self, payload: bytes, device: Subscription) -> bytes:
        from webpush.types import WebPushSubscription  # type: ignore[import-untyped]

        keys = {"p256dh": device.public_key, "auth": device.auth_secret}
        subscription = WebPushSubscription.model_validate({"endpoint": device.endpoint, "keys": keys})
        # Its headers are not used: it signs every message anew, and leaves the port out of the audience.
        return bytes(self._library.get(payload, subscription).encrypted)


def payload_of(message: Message, tag: str) -> bytes:
    """What static/reminders/worker.js shows. A message that arrives twice has the same tag, and so shows once."""
    entries = message.entries
    if message.is_about_one:
        (only,) = entries
        lines = [only.detail]
        actions = ["done", "snooze"] if only.can_finish else []
    else:
        left_out = len(entries[_LINES:]) + message.more
        lines = [truncated(entry.title, 60) + " (last reminder)" * entry.is_last for entry in entries[:_LINES]] + (
            [f"and {left_out:,} more"] if left_out else []
        )
        actions = []
    path = link_path(*(entry.secret for entry in entries)) if entries else "/account#reminders"
    shown = {
        "title": message.heading,
        "body": "\n".join(lines) or message.note,
        "path": path,
        "actions": actions,
        "tag": tag,
    }
    return json.encode(shown)
