"""Whether the database is up to date, and closed to all but the server. These checks change nothing."""

from collections.abc import Collection
from datetime import UTC, datetime, timedelta
from typing import Any
from zoneinfo import ZoneInfo

import httpx
import psycopg
from psycopg.conninfo import conninfo_to_dict

from duebook.db.database import BYPASSES_POLICIES
from duebook.db.migrations import LOGIN_ROLE, pending_migrations
from duebook.doctor.findings import (
    Deployment,
    DoctorSettings,
    Fault,
    Findings,
    Passed,
    Skipped,
    connect,
)
from duebook.settings import LOOPBACK_HOSTS

# PostgREST gets as far as "no permission" or "no such table" only in a schema that it exposes.
_INSIDE_THE_SCHEMA = ("42501", "42P01", "PGRST205")
# They are on Auth's table, where a restore or an update of Auth can lose them.
_TRIGGERS = {
    "duebook_void_unconfirmed_password": "a stranger who signs up with an address can keep its password",
    "duebook_withdraw_codes": "an assistant's code outlives a change of password",
    "duebook_forget_sign_ins": "a deleted account leaves its address in Auth's log",
}


def check_encryption(settings: DoctorSettings) -> Findings:
    urls = {"DATABASE_URL": settings.database_url, "DUEBOOK_ADMIN_DATABASE_URL": settings.duebook_admin_database_url}
    for name, url in urls.items():
        try:
            parts = conninfo_to_dict(url.get_secret_value()) if url else {}
        except psycopg.ProgrammingError:
            continue  # the check that connects says what is wrong with it
        if all(map(_is_local_host, str(parts.get("host", "")).split(","))):
            continue
        if (mode := parts.get("sslmode", "prefer")) == "verify-full":
            yield Passed(f"{name} verifies the database's certificate.")
        else:
            yield Fault(
                f"{name} has sslmode={mode}, so whoever is on the way can pose as the database.",
                "End it with ?sslmode=verify-full, and set DUEBOOK_DATABASE_CA to the database's CA certificate.",
            )


def _is_local_host(host: str) -> bool:
    """This machine, a socket, or the bare name of a container beside ours."""
    return host in LOOPBACK_HOSTS or host.startswith("/") or not {".", ":"} & set(host)


def check_login_role(deployment: Deployment) -> Findings:
    with connect(deployment.settings.database_url) as db:
        bypasses = db.execute(BYPASSES_POLICIES).fetchone() != (False,)
        unprotected = db.execute(
            """
            select relname from pg_class join pg_namespace n on n.oid = relnamespace
            where nspname = 'duebook' and relkind in ('r', 'p') and not relrowsecurity order by relname
            """
        ).fetchall()
    for (table,) in unprotected:
        yield Fault(
            f"Row-level security is off on duebook.{table}.",
            f"As postgres, run: alter table duebook.{table} enable row level security;",
        )
    if bypasses:
        yield Fault(
            "The role in DATABASE_URL bypasses row-level security.",
            f"Log in as {LOGIN_ROLE} in DATABASE_URL, and give that role no other rights.",
        )
    else:
        yield Passed("The server's role cannot bypass row-level security.")


def check_data_api(deployment: Deployment) -> Findings:
    settings = deployment.settings
    if settings.supabase_url is None:
        return  # Standalone Auth has no Data API beside it.
    code = _data_api_error(settings.supabase_url, settings.supabase_publishable_key, deployment.http)
    if code is None or code in _INSIDE_THE_SCHEMA:
        yield Fault(
            "The Data API exposes the duebook schema, which lets a token get past the server's checks.",
            "In Project Settings > Data API, remove duebook from the exposed schemas.",
        )
    elif code in ("PGRST106", "404"):
        yield Passed("The Data API does not expose the duebook schema.")
    else:
        yield Skipped(f"The Data API did not say which schemas it exposes. It answered {code}.")


def _data_api_error(url: str, publishable_key: str, http: httpx.Client) -> str | None:
    """The error's code when an outsider asks for one of our tables, or None if they are answered."""
    from supabase import ClientOptions, PostgrestAPIError, create_client  # slow to import

    outsider = create_client(url, publishable_key or "none", ClientOptions(schema="duebook", httpx_client=http))
    try:
        outsider.table("deployment").select("*").limit(0).retry(False).execute()
    except PostgrestAPIError as error:
        return str(error.code)
    return None


def check_migrations(deployment: Deployment) -> Findings:
    with deployment.connect_as_admin() as db:
        if pending := pending_migrations(db):
            yield Fault(f"Migrations are behind: {', '.join(map(str, pending))}.", "Run `duebook migrate`.")
            return
        yield Passed("Every migration is applied.")
        yield from _check_triggers(db)
        yield from _check_zone_rules(db)
        (audience,) = db.execute("select audience from duebook.deployment").fetchone() or ("nobody",)
    if audience == deployment.settings.mcp_url:
        yield Passed(f"The database grants tokens for {audience}.")
    else:
        yield Fault(
            f"The database grants tokens for {audience}, not {deployment.settings.mcp_url}.",
            "Run `duebook migrate` with the server's PUBLIC_URL.",
        )


def _check_triggers(db: psycopg.Connection[Any]) -> Findings:
    firing = db.execute(
        "select tgname from pg_trigger where tgrelid = 'auth.users'::regclass and tgenabled in ('O', 'A')"
    )
    missing = sorted(_TRIGGERS.keys() - {name for (name,) in firing})
    for name in missing:
        yield Fault(
            f"The trigger {name} on auth.users is missing or off, so {_TRIGGERS[name]}.",
            "As postgres, run its statement in schema/auth/tables/auth_triggers.sql, as `create or replace trigger`.",
        )
    if not missing:
        yield Passed("Duebook's triggers on Auth's users are in place.")


def _check_zone_rules(db: psycopg.Connection[Any]) -> Findings:
    in_use = db.execute("select distinct timezone from duebook.profiles where timezone is not null").fetchall()
    if differing := zones_that_differ(db, [zone for (zone,) in in_use]):
        yield Fault(
            f"Postgres and the server have different rules for {', '.join(differing)}, so filters by day go wrong.",
            "Update the older of the two: Postgres (on Supabase, upgrade the project), or the server's tzdata package.",
        )
    else:
        yield Passed("Postgres and the server have the same rules for the users' time zones.")


def zones_that_differ(db: psycopg.Connection[Any], zones: Collection[str]) -> list[str]:
    """In any week of the coming year."""
    now = datetime.now(UTC)
    moments = [now + timedelta(weeks=week) for week in range(53)]
    readings = db.execute(
        "select zone, moment, moment at time zone zone from unnest(%s::text[]) zone, unnest(%s::timestamptz[]) moment",
        [list(zones), moments],
    )
    return sorted(
        {zone for zone, moment, clock in readings if moment.astimezone(ZoneInfo(zone)).replace(tzinfo=None) != clock}
    )
