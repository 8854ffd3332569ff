"""The devices on which a user's reminders ring."""

from msgspec.structs import asdict

from duebook.db.calls import Function
from duebook.db.runner import BaseRepository
from duebook.domain.reminders import DEVICES_PER_USER, Device, Subscription

_READ_DEVICES = Function[list[Device]]("read_devices", list[Device])
_SAVE_DEVICE = Function[bool]("save_device", bool)
_REMOVE_DEVICE = Function[None]("remove_device")
_QUEUE_TEST = Function[None]("queue_test_message")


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
