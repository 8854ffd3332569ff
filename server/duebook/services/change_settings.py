"""The user's time zone, display name and choice of emails."""

from datetime import time
from typing import Literal

from msgspec.structs import replace

from duebook.db.repository import Repository
from duebook.db.saving import ChangeRecord
from duebook.db.selection import Loaded, Selection
from duebook.domain import limits
from duebook.domain.caller import RequestContext
from duebook.domain.dates import known_zone
from duebook.domain.errors import Refused
from duebook.domain.text import one_line
from duebook.domain.workspace import Profile
from duebook.services.write import ZONED_TODOS, Outcome, Write, store_first_zone, write


async def read_profile(repository: Repository) -> Profile:
    return (await repository.read_settings()).profile


async def update_settings(
    repository: Repository,
    timezone: str | None = None,
    display_name: str | None = None,
    digest: time | Literal["off"] | None = None,
    email_reminders: bool | None = None,
) -> Outcome:
    zone = known_zone(timezone)
    if timezone and not zone:
        raise Refused.of("unknown_zone", name=timezone)
    name = one_line(display_name or "")
    if len(name) > (most := limits.NAME_CHARACTERS):
        raise Refused.of("too_many_characters", most=most)

    def edit(loaded: Loaded, _: ChangeRecord) -> None:
        profile = loaded.draft.workspace.profile
        profile.display_name, profile.timezone = name or profile.display_name, zone or profile.timezone
        if digest is not None:
            profile.digest = None if digest == "off" else digest
        if email_reminders is not None:
            profile.email_reminders = email_reminders

    if not zone:
        return await write(repository, Write(Selection(), edit))
    told = repository.using(replace(repository.request_context, zone_hint=None))  # the user's word goes before any hint
    return await write(told, Write(Selection(searches=(ZONED_TODOS,)), edit))


async def adopt_zone(repository: Repository, hint: object) -> None:
    """Store a hint as the user's zone, if it is one and they have none."""
    settings = await repository.using(RequestContext(zone_hint=known_zone(hint))).read_settings()
    if zone := settings.profile.hinted_zone:
        await store_first_zone(repository, zone)
