"""The user's time zone and display name."""

from contextlib import suppress

from duebook.db.filters import times_without_zone
from duebook.db.repository import Repository
from duebook.db.selection import Search, Selection
from duebook.domain import limits
from duebook.domain.dates import known_zone
from duebook.domain.edits.draft import Draft
from duebook.domain.edits.scheduling import pin_to_zone
from duebook.domain.errors import Refused
from duebook.domain.text import fold, one_line, quoted
from duebook.domain.workspace import ME, Profile
from duebook.services.write import Outcome, begin_change

_WITH_FLOATING_TIMES = Selection(searches=[Search(times_without_zone())])


async def read_profile(repository: Repository) -> Profile:
    visit, _ = await repository.read()
    return visit.profile


async def update_settings(
    repository: Repository, timezone: str | None = None, display_name: str | None = None
) -> Outcome:
    zone = known_zone(timezone)
    if timezone and not zone:
        raise Refused(f'{quoted(timezone)} is not an IANA time zone. Send a name like "America/Toronto".')
    name = one_line(display_name or "")
    if len(name) > limits.NAME_CHARACTERS:
        raise Refused(f"A display name has at most {limits.NAME_CHARACTERS} characters.")
    if fold(name) == ME:
        raise Refused('"me" means whoever is speaking, so choose another display name.')

    async with begin_change(repository, _WITH_FLOATING_TIMES if zone else Selection()) as change:
        profile = change.draft.workspace.profile
        profile.display_name = name or profile.display_name
        if zone and profile.timezone not in (None, zone):
            change.draft.remark(
                "Timed todos keep their moment, and their repeats the old zone's clock. "
                "To move one to local time, send its due and repeat again."
            )
        if zone:
            _set_zone(change.draft, zone)
        return await change.save()


async def adopt_zone(repository: Repository, hint: object) -> None:
    """Store a hint as the user's zone, if it is one and they have none. It is no change of theirs, so undo skips it."""
    zone = known_zone(hint)
    if not zone or (await read_profile(repository)).timezone:
        return
    with suppress(Refused):  # a zone newer than the database's rules
        async with begin_change(repository, _WITH_FLOATING_TIMES) as change:
            if not change.draft.workspace.profile.timezone:
                _set_zone(change.draft, zone)
                await change.save(recorded=False)


def _set_zone(draft: Draft, zone: str) -> None:
    workspace = draft.workspace
    workspace.profile.timezone = zone
    for todo in draft.todos.values():
        if workspace.lists[todo.list_id].role != "viewer":
            pin_to_zone(todo, workspace)
