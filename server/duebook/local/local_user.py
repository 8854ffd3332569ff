"""The user on whose behalf a command acts."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

import tzlocal

from duebook.db.database import Database
from duebook.db.migrations import LOGIN_ROLE
from duebook.db.repository import Repository
from duebook.domain.dates import known_zone
from duebook.domain.errors import Refused
from duebook.local import LOCAL_USER
from duebook.local.auth.local_accounts import checked_email, has_account, local_caller
from duebook.local.folders import data_folder
from duebook.local.reminding import local_channels, local_push_key
from duebook.local.setup import connect_as_auth, local_database
from duebook.services.change_settings import adopt_zone


def machine_zone() -> str | None:
    with suppress(LookupError):  # a machine need not name its zone
        return known_zone(tzlocal.get_localzone_name())
    return None


@asynccontextmanager
async def local_repository(email: str = LOCAL_USER, *, must_exist: bool = False) -> AsyncIterator[Repository]:
    """Makes the account if need be, and acts through a real session, under row-level security like any client."""
    checked_email(email)
    with local_database(data_folder()) as postgres:
        with connect_as_auth(postgres) as auth:
            if must_exist and not has_account(auth, email):
                raise Refused(f"There is no account for {email} on this machine.")
            caller = local_caller(auth, email)
            ((audience,),) = auth.execute("select (select audience from duebook.deployment)")
        channels = local_channels(postgres.cluster, local_push_key(data_folder()), audience)
        async with Database(postgres.url(LOGIN_ROLE), pool_size=2, channels=channels) as database:
            repository = database.repository(caller)
            if zone := machine_zone():
                await adopt_zone(repository, zone)
            yield repository
