"""`duebook serve`"""

import gc
import sys
from typing import TYPE_CHECKING, Annotated

import typer

from duebook import __version__
from duebook.domain.errors import SetupError, Unavailable

if TYPE_CHECKING:
    from starlette.types import ASGIApp

    from duebook.settings import Settings


def command(workers: Annotated[int, typer.Option(min=1, help="Processes; one for each core is enough.")] = 1) -> None:
    """Serve in production, against a Supabase project. Settings come from the environment or .env."""
    import asyncio
    import os
    from contextlib import ExitStack
    from tempfile import TemporaryDirectory

    import uvicorn

    from duebook.db.failures import SCHEMA_MISMATCH_CODES
    from duebook.logs import configure_logging, log, not_logging
    from duebook.network.listening import exit_cleanly_on_sigterm, listen, uvicorn_options
    from duebook.reminders.reminder_settings import ReminderSettings
    from duebook.settings import Settings

    settings = Settings.load()
    ReminderSettings.load()
    configure_logging()
    # Before the workers start, so that a mistake is one line and not a traceback from each of them.
    with not_logging(causes=SCHEMA_MISMATCH_CODES):
        asyncio.run(_check_database(settings))
    listen(settings.duebook_host, settings.port).close()
    log.info("starting", version=__version__, host=settings.duebook_host, port=settings.port, url=settings.public_url)
    exit_cleanly_on_sigterm()
    with ExitStack() as cleanup:
        if workers > 1:  # each writes its metrics there, and /metrics sums them
            os.environ["PROMETHEUS_MULTIPROC_DIR"] = cleanup.enter_context(TemporaryDirectory(prefix="duebook-"))
        uvicorn.run(
            f"{__name__}:worker_app",
            factory=True,
            host=settings.duebook_host,
            port=settings.port,
            workers=workers,
            **uvicorn_options(settings),
        )


async def _check_database(settings: "Settings") -> None:
    from duebook.db.database import Database
    from duebook.db.failures import SchemaMismatch

    async with Database(settings.database_url.get_secret_value(), pool_size=2) as database:
        try:
            await database.refuse_unsafe_role()
            await database.ping()
        except SchemaMismatch:
            raise SetupError("The database is of another version. Run `duebook migrate`, or a newer Duebook.") from None
        except Unavailable:
            raise SetupError("Cannot log in to the database in DATABASE_URL. The line above says why.") from None


def worker_app() -> "ASGIApp":
    from duebook.app import create_app
    from duebook.logs import configure_logging
    from duebook.reminders.reminder_settings import ReminderSettings
    from duebook.settings import Settings

    configure_logging()
    app = create_app(Settings.load(), reminders=ReminderSettings.load())
    # What is loaded by now stays for good, so the collector need not look at it again.
    gc.collect()
    gc.freeze()
    # A large change works in a thread. Each other call would wait 5 ms for the interpreter at every step.
    sys.setswitchinterval(0.0002)
    return app
