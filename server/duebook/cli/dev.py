"""`duebook dev`"""

import os
import shlex
import sys
import textwrap
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from duebook.local import LOCAL_USER

if TYPE_CHECKING:
    from duebook.local.auth.request import Mail
    from duebook.reminders.email import Email

_WELCOME = """
Duebook is running at {url}

  Open your todos. This link signs you in as {user}, once, within the hour:
    {link}

  Connect an assistant to {url}/mcp. Open that link first, so that it gets the same todos.
    Claude Code    claude mcp add --transport http duebook {url}/mcp
    MCP Inspector  npx @modelcontextprotocol/inspector --server-url {url}/mcp
    {hosted}

  Or have Claude Desktop, Cursor or VS Code start it themselves, with the same todos:
    {stdio}

Data is kept in {folder}. Emails appear here instead of being sent. Ctrl-C stops.
"""
_NEEDS_TUNNEL = "ChatGPT        needs a tunnel to this port: duebook dev --public-url https://YOUR-TUNNEL"
_HAS_TUNNEL = "ChatGPT        add it as an app with OAuth, once the tunnel leads to http://127.0.0.1:{port}"


def command(
    port: Annotated[int | None, typer.Option(min=0, max=65535, help="Default: PORT, or 8383.")] = None,
    public_url: Annotated[
        str | None, typer.Option(metavar="URL", help="The https:// address of a tunnel that leads to this port.")
    ] = None,
) -> None:
    """Run all of Duebook on this machine, with no Docker and no account."""
    import uvicorn
    from pydantic import Field, TypeAdapter, ValidationError

    from duebook.domain.errors import SetupError
    from duebook.local.auth.issuing import sign_in_link
    from duebook.local.cluster import try_lock
    from duebook.local.folders import data_folder
    from duebook.local.postgres import local_postgres
    from duebook.local.reminding import local_reminder_settings
    from duebook.local.setup import connect_as_auth
    from duebook.local.stack import HOST, build_stack
    from duebook.logs import configure_logging
    from duebook.network.listening import exit_cleanly_on_sigterm, listen, uvicorn_options
    from duebook.settings import DEFAULT_PORT, EnvironmentSettings, PublicUrl

    class Listening(EnvironmentSettings):
        port: int = Field(DEFAULT_PORT, ge=0, le=65535)

    try:
        public_url = TypeAdapter(PublicUrl | None).validate_python(public_url)
    except ValidationError as error:
        raise SetupError(f"--public-url {error.errors()[0]['ctx']['error']}.") from None
    port = Listening.load(duebook_database_ca=None).port if port is None else port
    folder = data_folder()
    configure_logging(verbose=False)
    exit_cleanly_on_sigterm()
    with (
        listen(HOST, port) as listener,
        local_postgres(folder) as postgres,
        postgres.cluster.open_lock("dev") as only_dev,
    ):
        # The database records one address, so a second server would lock the first one's clients out.
        if not try_lock(only_dev):
            raise SetupError(f"`duebook dev` is already running on {folder}. Stop it, or set DUEBOOK_DATA_DIR.")
        app, settings = build_stack(
            postgres,
            folder,
            listener.getsockname()[1],
            public_url=public_url,
            send_mail=_print_mail,
            reminders=local_reminder_settings(folder),
            show_email=_print_email,
        )
        with connect_as_auth(postgres) as auth:
            link = sign_in_link(auth, LOCAL_USER)
        welcome = _WELCOME.format(
            url=settings.public_url,
            user=LOCAL_USER,
            link=link,
            hosted=_HAS_TUNNEL.format(port=settings.port) if public_url else _NEEDS_TUNNEL,
            stdio=_stdio_command(folder),
            folder=folder,
        )
        print(welcome, flush=True)
        uvicorn.Server(uvicorn.Config(app, **uvicorn_options(settings))).run([listener])


def _stdio_command(folder: Path) -> str:
    # A client does not pass on this shell's environment.
    same_folder = ["env", f"DUEBOOK_DATA_DIR={folder}"] if os.environ.get("DUEBOOK_DATA_DIR") else []
    return shlex.join([*same_folder, str(Path(sys.argv[0]).absolute()), "stdio"])


def _print_mail(mail: "Mail") -> None:
    print(f"\nEmail to {mail.to}: {mail.subject}\n  Type the code {mail.code}, or open {mail.link}\n", flush=True)


def _print_email(email: "Email") -> None:
    print(f"\nEmail to {email.to}: {email.subject}\n{textwrap.indent(email.text, '  ')}\n", flush=True)
