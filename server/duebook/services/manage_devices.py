"""The devices on which a user's reminders ring."""

from duebook.db.repository import Repository
from duebook.domain.errors import Refused
from duebook.domain.reminders import DEVICES_PER_USER, Device, Subscription


async def read_devices(repository: Repository) -> list[Device]:
    return await repository.devices.read()


async def add_device(
    repository: Repository, subscription: Subscription, name: str, service: str, push_key: str
) -> None:
    """The caller's own browser, in place of what it allowed before."""
    if not await repository.devices.save_this_one(subscription, name, service, push_key):
        raise Refused(f"Reminders ring on at most {DEVICES_PER_USER} devices. Remove one on your account page.")


async def remove_device(repository: Repository, device_id: str) -> None:
    await repository.devices.remove(device_id)


async def send_test(repository: Repository) -> bool:
    """Whether it has anywhere to go."""
    channels, profile = repository.channels, (await repository.read_settings()).profile
    if can_ring := bool(channels.devices_of(profile) or channels.emails(profile)):
        await repository.devices.queue_test()
    return can_ring
