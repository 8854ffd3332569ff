"""Whether the database is up to date, and closed to all but the server. These checks change nothing."""

from duebook.db.database import BYPASSES_POLICIES
from duebook.db.migrations import LOGIN_ROLE, pending_migrations
from duebook.doctor.findings import Deployment, Fault, Findings, Passed, Skipped, connect, described, json_of

# PostgREST gets as far as "no permission" or "no such table" only in a schema that it exposes.
_INSIDE_THE_SCHEMA = ("42501", "42P01", "PGRST205")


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
    response = deployment.http.get(
        f"{settings.supabase_url}/rest/v1/deployment",
        headers={"apikey": settings.supabase_publishable_key, "Accept-Profile": "duebook"},
    )
    code = json_of(response).get("code")
    if response.is_success or code in _INSIDE_THE_SCHEMA:
        yield Fault(
            "The Data API exposes the duebook schema, which lets a token get past the server's checks.",
            "In Project Settings > Data API, remove duebook from the exposed schemas.",
        )
    elif code == "PGRST106" or response.status_code == 404:
        yield Passed("The Data API does not expose the duebook schema.")
    else:
        yield Skipped(f"The Data API did not say which schemas it exposes. {described(response)}")


def check_migrations(deployment: Deployment) -> Findings:
    with deployment.connect_as_admin() as db:
        if pending := pending_migrations(db):
            yield Fault(f"Migrations are behind: {', '.join(map(str, pending))}.", "Run `duebook migrate`.")
            return
        yield Passed("Every migration is applied.")
        (audience,) = db.execute("select audience from duebook.deployment").fetchone() or ("nobody",)
    if audience == deployment.settings.mcp_url:
        yield Passed(f"The database grants tokens for {audience}.")
    else:
        yield Fault(
            f"The database grants tokens for {audience}, not {deployment.settings.mcp_url}.",
            "Run `duebook migrate` with the server's PUBLIC_URL.",
        )
