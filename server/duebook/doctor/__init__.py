"""The checks behind `duebook doctor`."""

import httpx
import psycopg

from duebook.doctor import auth_checks, database_checks, reminder_checks, server_checks, smoke_test
from duebook.doctor.findings import Deployment, DoctorSettings, Fault, Findings, Skipped

_FIND_AUTH = "Check SUPABASE_URL (or SUPABASE_ISSUER and SUPABASE_AUTH_URL), and that the project is not paused."
_USE_POOLER = "On Supabase, use the pooler's address, from Connect in the dashboard: the direct one needs IPv6."

# Each with what to do when it cannot reach its subject.
_CHECKS = [
    (server_checks.check, "Start `duebook serve`, and set PUBLIC_URL to the address that people reach it at."),
    (auth_checks.check, _FIND_AUTH),
    (
        database_checks.check_login_role,
        f"Run `duebook migrate`, which sets the password in DATABASE_URL. {_USE_POOLER}",
    ),
    (database_checks.check_data_api, _FIND_AUTH),
    (reminder_checks.check_mail, "Check DUEBOOK_SMTP_URL."),
    (reminder_checks.check_push, "Start `duebook serve`."),
]
_ADMIN_CHECKS = [
    (database_checks.check_migrations, f"DUEBOOK_ADMIN_DATABASE_URL must log in as postgres. {_USE_POOLER}"),
    (smoke_test.check, "Mend the faults above. The test sign-in needs the postgres role, Auth and the server."),
]


def run_checks(settings: DoctorSettings) -> Findings:
    has_admin = settings.duebook_admin_database_url is not None
    yield from database_checks.check_encryption(settings)
    with httpx.Client(timeout=15) as http:
        for check, fix in _CHECKS + _ADMIN_CHECKS if has_admin else _CHECKS:
            try:
                yield from check(Deployment(settings, http))
            except httpx.RequestError as error:
                yield Fault(f"{error.request.url.copy_with(query=None)} did not answer: {error}", fix)
            except psycopg.Error as error:
                yield Fault(f"Postgres: {str(error).splitlines()[0]}", fix)
    if not has_admin:
        yield Skipped("Set DUEBOOK_ADMIN_DATABASE_URL to check the migrations, the access token hook and a sign-in.")
