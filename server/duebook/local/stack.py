"""The whole of Duebook as one ASGI app: the production server, with the stand-in for Auth in front of it."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from starlette.types import ASGIApp

from duebook.app import create_app
from duebook.db.migrations import LOGIN_ROLE
from duebook.domain.dates import Clock, system_clock
from duebook.local.auth.issuing import AUTH_PATH
from duebook.local.auth.request import Mail
from duebook.local.auth.routes import with_auth
from duebook.local.postgres import AUTH_ROLE, DATABASE, LocalPostgres
from duebook.local.setup import bring_up_to_date
from duebook.network.guarded_client import GuardedClient
from duebook.reminders.configured_channels import ShowEmail
from duebook.reminders.reminder_settings import ReminderSettings
from duebook.settings import Settings

HOST = "127.0.0.1"


def build_stack(
    postgres: LocalPostgres,
    data_folder: Path,
    port: int,
    *,
    send_mail: Callable[[Mail], None],
    public_url: str | None = None,
    database: str = DATABASE,
    clock: Clock = system_clock,
    token_seconds: int = 3600,
    guarded: GuardedClient | None = None,
    reminders: ReminderSettings | None = None,
    show_email: ShowEmail | None = None,
    **overrides: Any,
) -> tuple[ASGIApp, Settings]:
    """Migrates the database and records the token audience. Other settings come from `overrides` or the environment."""
    own_url = f"http://{HOST}:{port}"
    # A production .env may lie in this folder: every setting that names a service is replaced.
    services = {
        "public_url": public_url or own_url,
        "duebook_host": HOST,
        "port": port,
        "database_url": postgres.url(LOGIN_ROLE, database),
        "supabase_url": public_url or own_url,
        "supabase_issuer": None,
        "supabase_auth_url": own_url + AUTH_PATH,
        "supabase_publishable_key": "",
        "supabase_secret_key": None,
        "duebook_redis_url": None,
        "duebook_database_ca": None,
        "duebook_client_ip_header": None,
    }
    settings = Settings.load(**services | overrides)
    bring_up_to_date(postgres, settings.mcp_url, database)
    app = with_auth(
        create_app(settings, clock, guarded, reminders, show_email),
        database_url=postgres.url(AUTH_ROLE, database),
        data_folder=data_folder,
        public_url=settings.public_url,
        send_mail=send_mail,
        token_seconds=token_seconds,
    )
    return app, settings
