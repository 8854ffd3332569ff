"""Each of the doctor's findings, provoked."""

import json
from contextlib import contextmanager
from zoneinfo import ZoneInfo

import httpx
import psycopg
import pytest

from duebook.doctor import database_checks, run_checks, smoke_test, token_scope_checks
from duebook.doctor.findings import Deployment, DoctorSettings, Fault, Passed, Skipped
from duebook.doctor.throwaway_account import throwaway_account
from tests.support import REPOSITORY, free_port
from tests.web.mocks import serving

pytestmark = pytest.mark.slow  # most start a server of their own


def settings_of(stack, **changes):
    names = ("public_url", "database_url", "supabase_url", "supabase_issuer", "supabase_auth_url")
    known = {name: getattr(stack.settings, name) for name in names} | {"duebook_admin_database_url": stack.admin_url}
    return DoctorSettings(_env_file=None, **known | changes)


def findings(stack, kind=Fault, **changes):
    """One line a finding."""
    found = [each for each in run_checks(settings_of(stack, **changes)) if isinstance(each, kind)]
    assert all(each.fix for each in found if kind is Fault)
    return "\n".join(each.text for each in found)


def count_rows(stack):
    tables = "select schemaname, tablename from pg_tables where schemaname in ('auth', 'duebook')"
    with psycopg.connect(stack.admin_url) as db:
        return {
            name: db.execute(f"select count(*) from {schema}.{name}").fetchone()
            for schema, name in db.execute(tables).fetchall()
            if name != "audit_log_entries"
        }


@contextmanager
def changed(url, change, undo):
    with psycopg.connect(url, autocommit=True) as db:
        db.execute(change)
        try:
            yield
        finally:
            db.execute(undo)


@contextmanager
def answering(answers):
    """The address of a mock that answers each path with its (status, body)."""
    with serving(lambda request: (*answers(url).get(request.path.partition("?")[0], (404, {})), {})) as url:
        yield url


@pytest.fixture(scope="module")
def own_stack(run_stack):
    with run_stack() as stack:
        yield stack


def test_a_sound_deployment_passes_and_keeps_nothing_of_the_smoke_test(any_stack, cli):
    before = count_rows(any_stack)
    done = cli.run(
        "doctor",
        PUBLIC_URL=any_stack.url,
        DATABASE_URL=any_stack.server_url,
        DUEBOOK_ADMIN_DATABASE_URL=any_stack.admin_url,
        SUPABASE_ISSUER=any_stack.settings.issuer,
        SUPABASE_AUTH_URL=any_stack.settings.auth_url,
    )
    for proved in ("sign in and call /mcp", "own API refuses", "no ID token", "opens no page", "names no role"):
        assert proved in done.stdout
    assert ", 0 to mend, " in done.stdout
    assert all("No reminder" in line for line in done.stdout.splitlines() if line.startswith("skip"))
    assert count_rows(any_stack) == before


def test_when_nothing_answers_it_says_how_to_mend_that_and_shows_no_password(cli):
    nowhere = f"127.0.0.1:{free_port()}"
    database = f"postgresql://duebook_server:hunter2@{nowhere}/postgres"
    done = cli.run(
        "doctor",
        check=False,
        PUBLIC_URL=f"http://{nowhere}",
        SUPABASE_URL=f"http://{nowhere}",
        DATABASE_URL=database,
        DUEBOOK_ADMIN_DATABASE_URL=database,
    )
    assert (done.returncode, done.stderr) == (1, "")
    assert done.stdout.count("FAULT") == done.stdout.count("To mend:") == 6
    assert "hunter2" not in done.stdout


def test_without_the_admin_login_it_says_what_it_could_not_check(own_stack):
    assert findings(own_stack, duebook_admin_database_url=None) == ""
    assert "hook" in findings(own_stack, Skipped, duebook_admin_database_url=None)


HS256_KEY = {"kty": "oct", "kid": "legacy", "alg": "HS256", "k": "A" * 43, "key_ops": ["sign", "verify"]}
AUTH_MISTAKES = [
    ({"GOTRUE_OAUTH_SERVER_ENABLED": "false"}, "The OAuth server is off."),
    ({"GOTRUE_OAUTH_SERVER_ALLOW_DYNAMIC_REGISTRATION": "false"}, "Dynamic client registration is off"),
    ({"GOTRUE_OAUTH_SERVER_AUTHORIZATION_PATH": "/consent"}, "does not send people to the consent page"),
    ({"GOTRUE_JWT_KEYS": None}, "Auth publishes no public key"),
    ({"GOTRUE_JWT_ISSUER": "https://other.example.com"}, "Auth names itself 'https://other.example.com'"),
    ({"GOTRUE_HOOK_CUSTOM_ACCESS_TOKEN_ENABLED": "false"}, "The access token hook is not enabled"),
    ({"GOTRUE_HOOK_CUSTOM_ACCESS_TOKEN_URI": "pg-functions://postgres/duebook/typo"}, "its hook fails"),
    ({"GOTRUE_MAILER_AUTOCONFIRM": "true"}, "Email confirmation is off"),
    ({"GOTRUE_SITE_URL": "http://localhost:3000"}, "Auth's site URL is http://localhost:3000."),
    ({"GOTRUE_SECURITY_UPDATE_PASSWORD_REQUIRE_CURRENT_PASSWORD": None}, "can change its user's password"),
]


@pytest.mark.parametrize(("mistake", "fault"), AUTH_MISTAKES, ids=[next(iter(each)) for each, _ in AUTH_MISTAKES])
def test_a_mistake_in_auths_settings_is_named_first(real_stack, mistake, fault):
    before = count_rows(real_stack)
    with real_stack.auth_restarted(**mistake):
        assert fault in findings(real_stack).splitlines()[0]
    assert count_rows(real_stack) == before


def test_a_published_key_that_is_not_yet_in_use(real_stack):
    standby = real_stack.key.private_jwk | {"key_ops": ["verify"]}
    with real_stack.auth_restarted(GOTRUE_JWT_KEYS=json.dumps([HS256_KEY, standby])):
        assert findings(real_stack) == "Auth signs tokens with HS256, which the server refuses."


def test_a_project_without_passwords_has_its_hook_left_unchecked(real_stack):
    with real_stack.auth_restarted(GOTRUE_EXTERNAL_EMAIL_ENABLED="false"):
        assert "hook is unchecked" in findings(real_stack, Skipped)


def test_a_busy_auth_is_not_blamed_for_the_password_rule(stack):
    with answering(lambda url: {"/user": (429, {"msg": "Slow down"})}) as url, httpx.Client() as http:
        deployment = Deployment(settings_of(stack, supabase_auth_url=url), http)
        (finding,) = smoke_test._check_password_rule(deployment, "token", "password")
    assert isinstance(finding, Skipped) and "429 (Slow down)" in finding.text


HOOK = (REPOSITORY / "schema/auth/access_token_hook.sql").read_text()


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        (r"\mopenid\M", "never", "Auth grants the scope openid"),
        ("'duebook_assistant'", "'anon'", "names the role anon"),
    ],
)
def test_a_hook_that_was_loosened(any_stack, old, new, fault):
    with changed(any_stack.admin_url, HOOK.replace(old, new), HOOK):
        assert fault in findings(any_stack)


def test_a_token_that_auth_and_the_pages_do_take_is_found_out(real_stack):
    with httpx.Client() as http, throwaway_account(Deployment(settings_of(real_stack), http)) as account:
        faults = [
            each.text for each in token_scope_checks.check(account, account.browser_token) if isinstance(each, Fault)
        ]
    assert faults[0] == "An assistant's token opens /account."
    assert faults[-1] == (
        "At Auth, an assistant's token can read the account, change the account, list other clients, "
        "approve a client, enrol a second factor, sign its user out."
    )


def test_a_server_whose_own_endpoints_fail(own_stack):
    grant = "{} execute on function duebook.find_oauth_client {} duebook_server".format
    with changed(own_stack.admin_url, grant("revoke", "from"), grant("grant", "to")):
        assert findings(own_stack).startswith("A client cannot sign in through the server.")


@pytest.mark.parametrize(
    ("ending", "kinds"),
    [
        ("db.example.com/postgres?sslmode=require", [Fault]),
        ("db.example.com/postgres?sslmode=verify-ca", [Fault]),
        ("[2001:db8::1]/postgres?sslmode=disable", [Fault]),
        ("localhost,db.example.com/postgres?sslmode=prefer", [Fault]),
        ("db.example.com/postgres?sslmode=verify-full", [Passed]),
        *((nearby, []) for nearby in ("127.0.0.1/postgres", "db:5432/postgres", "/postgres?host=/run/postgresql")),
    ],
)
@pytest.mark.parametrize("name", ["database_url", "duebook_admin_database_url"])
def test_a_weak_sslmode(own_stack, name, ending, kinds):
    """This check reads the address, and connects to nothing."""
    found = list(database_checks.check_encryption(settings_of(own_stack, **{name: f"postgresql://me:pw@{ending}"})))
    assert [type(each) for each in found] == kinds and all(name.upper() in each.text for each in found)


def test_a_wrong_public_url(own_stack):
    assert f"calls itself {own_stack.url}/mcp" in findings(
        own_stack, public_url=own_stack.url.replace("127.0.0.1", "localhost")
    )
    with answering(lambda url: {}) as url:
        assert "PUBLIC_URL is wrong." in findings(own_stack, public_url=url)


def test_a_server_behind_a_bad_proxy_with_another_issuer(own_stack):
    def answers(url):
        metadata = {"resource": f"{url}/mcp", "authorization_servers": ["https://other.example.com"]}
        return {"/.well-known/oauth-protected-resource/mcp": (200, metadata), "/mcp": (401, {}), "/readyz": (503, {})}

    with answering(answers) as url:
        faults = findings(own_stack, public_url=url)
    for fault in ("do not find the server's own OAuth", "is not asked to sign in", "not ready", "refused a new"):
        assert fault in faults


@pytest.mark.parametrize(("status", "fault"), [(401, "SUPABASE_PUBLISHABLE_KEY"), (404, "Supabase Auth is not there")])
def test_a_wrong_project_address_or_key(own_stack, status, fault):
    with answering(lambda url: {"/settings": (status, {})}) as url:
        assert fault in findings(own_stack, supabase_auth_url=url)


def postgrest_error(code):
    return {"code": code, "message": "Refused", "details": None, "hint": None}


@pytest.mark.parametrize(
    ("answer", "exposed"),
    [
        ((200, []), True),
        ((401, postgrest_error("42501")), True),
        ((406, postgrest_error("PGRST106")), False),
        ((503, {}), None),
    ],
)
def test_a_schema_that_the_data_api_exposes(own_stack, answer, exposed):
    with answering(lambda url: {"/rest/v1/deployment": answer}) as url:
        found = findings(own_stack, Fault | Skipped, supabase_url=url, supabase_issuer=own_stack.settings.issuer)
    assert ("exposes the duebook schema" in found, "did not say" in found) == (exposed is True, exposed is None)


def test_migrations_that_are_behind(own_stack):
    rename = "update supabase_migrations.schema_migrations set version = reverse(version) where name = 'roles'"
    with changed(own_stack.admin_url, rename, rename):
        assert findings(own_stack) == "Migrations are behind: 20270102000000_roles."


def test_an_audience_recorded_for_another_address(own_stack):
    record = "update duebook.deployment set audience = '{}'".format
    with changed(own_stack.admin_url, record(f"{own_stack.url}/old/mcp"), record(own_stack.settings.mcp_url)):
        assert findings(own_stack).startswith(f"The database grants tokens for {own_stack.url}/old/mcp")


def test_a_role_that_bypasses_row_level_security(own_stack):
    assert "row-level security" in findings(own_stack, database_url=own_stack.admin_url)


def test_a_table_without_row_level_security(own_stack):
    switch = "alter table duebook.session_audiences {} row level security".format
    with changed(own_stack.admin_url, switch("disable"), switch("enable")):
        assert findings(own_stack) == "Row-level security is off on duebook.session_audiences."


@pytest.mark.parametrize("trigger", ["duebook_void_unconfirmed_password", "duebook_withdraw_codes"])
def test_a_trigger_on_auths_users_that_is_off(own_stack, trigger):
    switch = f"alter table auth.users {{}} trigger {trigger}".format
    with changed(own_stack.auth_admin_url, switch("disable"), switch("enable")):
        assert findings(own_stack).startswith(f"The trigger {trigger} on auth.users is missing or off")


def test_it_names_a_zone_in_use_for_which_postgres_has_other_rules(own_stack, monkeypatch):
    own_stack.new_user("America/Winnipeg")
    assert findings(own_stack) == ""
    monkeypatch.setattr(database_checks, "ZoneInfo", lambda _: ZoneInfo("America/Halifax"))
    assert "different rules for America/Winnipeg," in findings(own_stack)
