"""The caller's subscriptions to events."""

from collections.abc import Mapping
from datetime import datetime, timedelta
from typing import Any

from msgspec import Struct, json

from duebook.db.calls import Function
from duebook.db.runner import BaseRepository
from duebook.domain.caller import TokenCaller
from duebook.domain.events import SUBSCRIPTIONS_PER_USER, EventSubscription, Webhook
from duebook.domain.text import fold_name, sha256_hex


class Known(Struct):
    """What the caller's credential has already."""

    is_verified: bool  # it has a subscription to that address
    exists: bool
    is_stopped: bool
    list_id: str | None


_FIND = Function[Known]("find_subscription", Known)
_SAVE = Function[datetime | None]("save_subscription", datetime | None)
_REMOVE = Function[bool]("remove_subscription", bool)
_STOP = Function[None]("stop_subscription")
_READ = Function[list[EventSubscription]]("read_subscriptions", list[EventSubscription])


class Subscriptions(BaseRepository):
    def id_for(self, event: str, arguments: Mapping[str, Any], url: str) -> str:
        """The same whenever this credential asks for the same."""
        caller = self._runner.caller
        credential = caller.token_id if isinstance(caller, TokenCaller) else self._runner.session_id
        return "sub_" + sha256_hex(json.encode([credential, url, event, arguments], order="sorted").decode())[:32]

    async def find(self, webhook: Webhook) -> Known:
        return await self._runner.call(_FIND, {"id": webhook.subscription_id, "url": webhook.url})

    async def save(
        self, webhook: Webhook, event: str, lifetime: timedelta, *, list_id: str | None, tag: str | None, mine: bool
    ) -> datetime | None:
        """When it expires, or None if the user has as many as they may."""
        request = {
            "id": webhook.subscription_id,
            "url": webhook.url,
            "secret": webhook.secret,
            "event": event,
            "list_id": list_id,
            "tag_key": tag and fold_name(tag),
            "mine": mine,
            "lifetime": lifetime,
            "most": SUBSCRIPTIONS_PER_USER,
        }
        return await self._runner.call(_SAVE, request, writes=True)

    async def remove(self, subscription_id: str) -> bool:
        """Whether there was one."""
        return await self._runner.call(_REMOVE, {"id": subscription_id}, writes=True)

    async def stop(self, subscription_id: str) -> None:
        """Unlike a removed one, it cannot be refreshed."""
        await self._runner.call(_STOP, {"id": subscription_id}, writes=True)

    async def read(self) -> list[EventSubscription]:
        return await self._runner.call(_READ, {})
