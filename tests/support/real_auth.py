"""The services of docker-compose.yml as local processes: real Supabase Auth, `duebook migrate` and `duebook serve`."""

import json
import os
import re
import secrets
import subprocess
import time
from contextlib import ExitStack, contextmanager
from urllib.parse import urlencode

import httpx
import psycopg
import pytest
import yaml

from duebook.db.migrations import LOGIN_ROLE
from duebook.local.auth.keys import signing_key
from duebook.local.postgres import AUTH_ROLE
from duebook.settings import Settings
from tests.support import REPOSITORY, free_port, wait_until
from tests.support.auth_api import AuthApi, bearer, new_address, ok
from tests.support.cli import Cli
from tests.support.mailbox import Mailbox
from tests.support.user import User

COMPOSE = yaml.safe_load((REPOSITORY / "docker-compose.yml").read_text())


class RealStack:
    """Has the surface of the `stack` fixture, but keeps real time."""

    def __init__(self, postgres, folder):
        self.overrides = {"auth": {}, "migrate": {}, "server": {}}  # of compose's variables, by service
        self.port, self.auth_port, self.smtp_port = free_port(), free_port(), free_port()
        self.admin_url = postgres.new_database()
        self.auth_database_url = postgres.as_role(self.admin_url, AUTH_ROLE)
        self.server_url = postgres.as_role(self.admin_url, LOGIN_ROLE)
        self.cli, self.key, self.mailbox = Cli(folder), signing_key(folder), Mailbox()
        self.settings = Settings(_env_file=None, **{k.lower(): v for k, v in self.environment("server").items()})
        self.url = self.settings.public_url
        self.auth = AuthApi(self.settings.issuer)

    def environment(self, service):
        """A compose service's variables, with this machine's addresses in place of the containers'."""
        settings = COMPOSE["services"]["migrate"]["environment"] | COMPOSE["services"]["auth"]["environment"]
        server_port = COMPOSE["services"]["server"]["environment"]["PORT"]
        here = {
            settings["DATABASE_URL"]: self.server_url,
            settings["DUEBOOK_ADMIN_DATABASE_URL"]: self.admin_url,
            settings["GOTRUE_DB_DATABASE_URL"]: self.auth_database_url,
            settings["PUBLIC_URL"]: f"http://127.0.0.1:{self.port}",
            settings["SUPABASE_ISSUER"]: f"http://127.0.0.1:{self.auth_port}",
            settings["SUPABASE_AUTH_URL"]: f"http://localhost:{self.auth_port}",
            settings["PORT"]: str(self.auth_port),
            settings["GOTRUE_API_HOST"]: "127.0.0.1",
            settings["GOTRUE_SMTP_HOST"]: "127.0.0.1",
            settings["GOTRUE_SMTP_PORT"]: str(self.smtp_port),
            settings["DUEBOOK_SMTP_URL"]: f"smtp+plain://127.0.0.1:{self.smtp_port}",
        }
        here |= {
            url: url.replace(f"server:{server_port}", f"127.0.0.1:{self.port}")
            for url in settings.values()
            if "/static/" in url
        }
        here[server_port] = str(self.port)
        variables = COMPOSE["services"][service]["environment"]
        # Compose fills in `${NAME:-default}`.
        filled = {name: here.get(value, re.sub(r"\$\{\w+:-(.*?)\}", r"\1", value)) for name, value in variables.items()}
        return filled | self.overrides[service]

    def start_auth(self, **changes):
        """Keyword arguments replace compose's variables; None unsets one."""
        keys = {"GOTRUE_JWT_KEYS": json.dumps([self.key.private_jwk]), "GOTRUE_JWT_SECRET": secrets.token_hex()}
        variables = {name: value for name, value in (self.environment("auth") | keys | changes).items() if value}
        log = self.cli.folder / "auth.log"
        with log.open("w") as output:
            self._auth_process = subprocess.Popen(
                [os.environ["SUPABASE_AUTH_BIN"]], env=variables, cwd=self.cli.folder, stdout=output, stderr=output
            )
        wait_until(lambda: self._auth_process.poll() is not None or self._auth_answers())
        assert self._auth_process.poll() is None, log.read_text()

    def stop_auth(self):
        self._auth_process.kill()
        self._auth_process.wait()

    @contextmanager
    def auth_restarted(self, **changes):
        self.stop_auth()
        try:
            self.start_auth(**changes)
            yield
        finally:
            self.stop_auth()
            self.start_auth()

    def admin_headers(self):
        return bearer({"access_token": self.key.sign({"role": "service_role", "exp": int(time.time()) + 60})})

    def sign_in_link(self, email):
        service = self.admin_headers()
        made = self.auth.post("/admin/users", json={"email": email, "email_confirm": True}, headers=service)
        assert made.is_success or made.json()["error_code"] == "email_exists", made.text
        link = ok(self.auth.post("/admin/generate_link", json={"type": "magiclink", "email": email}, headers=service))
        query = urlencode({"token_hash": link["hashed_token"], "type": "magiclink", "email": email, "next": "/app"})
        return f"{self.url}/auth/confirm?{query}"

    def token(self, email):
        browser = self.auth.use_sign_in_link(self.sign_in_link(email))
        return self.auth.connect(ok(self.auth.register()), browser, resource=self.settings.mcp_url)["access_token"]

    def new_user(self):
        return User(self.auth, self.settings.mcp_url, self.token(new_address()), self.server_url)

    def _auth_answers(self):
        try:
            return self.auth.get("/health").is_success
        except httpx.TransportError:
            return False


@contextmanager
def running_real_stack(postgres, folder, put_in_front=lambda stack, running: None):
    """`put_in_front` may start more services in the ExitStack `running`, and name them in `stack.overrides`."""
    if not os.environ.get("SUPABASE_AUTH_BIN"):
        pytest.skip("SUPABASE_AUTH_BIN does not name a Supabase Auth binary")
    stack = RealStack(postgres, folder)
    with ExitStack() as running:
        running.enter_context(stack.auth)
        running.enter_context(stack.mailbox.receiving_smtp(stack.smtp_port))
        put_in_front(stack, running)
        running.callback(stack.stop_auth)
        stack.start_auth()
        stack.cli.run("migrate", **stack.environment("migrate"))
        running.enter_context(stack.cli.serving("serve", port=stack.port, **stack.environment("server")))
        yield stack


@pytest.fixture(scope="session")
def real_stack(postgres, tmp_path_factory):
    with running_real_stack(postgres, tmp_path_factory.mktemp("real-auth")) as stack:
        yield stack


@pytest.fixture(scope="session", params=["stack", "real_stack"], ids=["stand-in", "real-auth"])
def any_stack(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(scope="session")
def auth(any_stack):
    with AuthApi(any_stack.settings.issuer) as api:
        yield api


@pytest.fixture
def auth_sql(any_stack, postgres):
    """Runs a statement as Auth's own role, to bring about what only time or an administrator could."""
    with psycopg.connect(postgres.as_role(any_stack.admin_url, AUTH_ROLE), autocommit=True) as connection:
        yield connection.execute
