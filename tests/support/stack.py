"""What `duebook dev` runs, served over real HTTP from a thread, on a database of its own."""

import secrets
import threading
from contextlib import contextmanager
from copy import copy

import httpx
import uvicorn

from duebook.db.database import Database
from duebook.db.migrations import LOGIN_ROLE
from duebook.domain.text import sha256_hex
from duebook.local.auth import issuing
from duebook.local.auth.local_accounts import local_caller
from duebook.local.cluster import SUPERUSER
from duebook.local.postgres import ADMIN_ROLE, AUTH_ROLE
from duebook.network.listening import listen, uvicorn_options
from duebook.services.personal_tokens import create_token
from tests.support import run_async, wait_until
from tests.support.connections import reused_connection
from tests.support.https import loopback_client
from tests.support.mailbox import Mailbox
from tests.support.postgres import database_of
from tests.support.user import User


class Stack:
    def __init__(self, postgres, database, data_folder, settings, mailbox, http):
        self._postgres, self._database, self._http = postgres, database, http
        self.data_folder, self.settings, self.mailbox = data_folder, settings, mailbox
        self.url = f"http://127.0.0.1:{settings.port}"
        # The admin role is no superuser, and cannot update in `auth`; the next two can.
        self.admin_url = postgres.url(ADMIN_ROLE, database)
        self.auth_admin_url = postgres.url(AUTH_ROLE, database)
        self.superuser_url = postgres.url(SUPERUSER, database)
        self.server_url = postgres.url(LOGIN_ROLE, database)

    def token(self, email):
        """A bearer token for /mcp, on a new session. Makes the account if need be."""
        with reused_connection(self.auth_admin_url) as auth:
            return issuing.mint_token(auth, self.data_folder, email)

    def personal_token(self, user, name="Script", **limits):
        """The user, calling with a new personal token. `limits` are `read_only`, `only_list` (a name) and `days`."""

        async def create():
            with reused_connection(self.auth_admin_url) as auth:
                caller = local_caller(auth, user.email)
            async with Database(self.server_url, pool_size=1) as database:
                holder = copy(user)
                holder.token = await create_token(database.repository(caller), name, **limits)
                holder.token_id = (await database.find_personal_token(sha256_hex(holder.token))).token_id
                return holder

        return run_async(create())

    def sign_in_link(self, email):
        with reused_connection(self.auth_admin_url) as auth:
            return issuing.sign_in_link(auth, email)

    def new_user(self, timezone=None, name=None):
        token = self.token(f"user-{secrets.token_hex(6)}@example.com")
        user = User(self._http, f"{self.url}/mcp", token, self.server_url)
        if timezone or name:
            user.call("update_settings", timezone=timezone, display_name=name)
        return user


@contextmanager
def serving(app, listener, **options):
    """Serves an ASGI app on a listening socket until the block ends."""
    server = uvicorn.Server(uvicorn.Config(app, **options))
    thread = threading.Thread(target=server.run, args=[[listener]], daemon=True)
    thread.start()
    try:
        wait_until(lambda: server.started or not thread.is_alive())
        assert server.started, "the server did not start; see its log"
        yield
    finally:
        server.should_exit = True
        thread.join()


@contextmanager
def running_stack(postgres, data_folder, clock, *, guarded=None, **overrides):
    """`overrides` are settings by their lower-case names, or `token_seconds`."""
    from duebook.local.stack import HOST, build_stack  # slow to import, and many tests need no server

    database, mailbox = database_of(postgres.new_migrated_database()), Mailbox()
    with listen(HOST, 0) as listener:
        app, settings = build_stack(
            postgres,
            data_folder,
            listener.getsockname()[1],
            database=database,
            clock=clock,
            send_mail=mailbox.deliver,
            guarded=guarded or loopback_client(),
            _env_file=None,
            **overrides,
        )
        with serving(app, listener, **uvicorn_options(settings)), httpx.Client(timeout=60) as http:
            yield Stack(postgres, database, data_folder, settings, mailbox, http)
