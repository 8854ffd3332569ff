"""The database's certificate, the client's address, and a `migrate` beside running servers."""

import os
from urllib.parse import parse_qsl, urlsplit

import psycopg
import pytest
import trustme

from duebook.db.migrations import LOGIN_ROLE, migrate
from duebook.domain.errors import SetupError
from duebook.local.cluster import SUPERUSER
from duebook.local.postgres import ADMIN_ROLE
from duebook.local.setup import bring_up_to_date, local_database
from duebook.settings import Settings
from tests.support import wait_until
from tests.support.auth_api import new_address
from tests.support.cli import Cli
from tests.web.visitor import Visitor

CA = trustme.CA()
PEM = CA.cert_pem.bytes().decode()
ADDRESSES = {"PUBLIC_URL": "https://todo.example.test", "SUPABASE_URL": "http://127.0.0.1:9"}


@pytest.fixture(scope="module")
def own_postgres(tmp_path_factory):
    """It has a certificate from CA, for 127.0.0.1."""
    with local_database(tmp_path_factory.mktemp("tls")) as postgres:
        data, certificate = postgres.cluster.data, CA.issue_cert("127.0.0.1")
        for name, blob in (("server.key", certificate.private_key_pem), ("server.crt", certificate.cert_chain_pems[0])):
            blob.write_to_path(data / name)
            os.chown(data / name, data.stat().st_uid, data.stat().st_gid)
            (data / name).chmod(0o600)
        with psycopg.connect(postgres.url(SUPERUSER), autocommit=True) as superuser:
            superuser.execute("alter system set ssl = on")
            superuser.execute("select pg_reload_conf()")
            wait_until(lambda: superuser.execute("show ssl").fetchone() == ("on",))
        yield postgres


def logins(postgres, mode="verify-full", host="127.0.0.1"):
    urls = {"DATABASE_URL": postgres.url(LOGIN_ROLE), "DUEBOOK_ADMIN_DATABASE_URL": postgres.url(ADMIN_ROLE)}
    return ADDRESSES | {name: url.replace("disable", mode).replace("127.0.0.1", host) for name, url in urls.items()}


@pytest.mark.slow
def test_migrate_and_serve_connect_only_to_the_database_that_the_ca_vouches_for(own_postgres, tmp_path):
    cli, others = Cli(tmp_path), trustme.CA().cert_pem.bytes().decode()
    CA.cert_pem.write_to_path(tmp_path / "our ca.crt")
    cli.run("migrate", **logins(own_postgres), DUEBOOK_DATABASE_CA="our ca.crt")
    with cli.serving("serve", **logins(own_postgres), DUEBOOK_DATABASE_CA=PEM.replace("\n", "\\n")):
        pass
    assert "certificate verify failed" in cli.refused("migrate", **logins(own_postgres), DUEBOOK_DATABASE_CA=others)
    assert "does not match" in cli.refused("migrate", **logins(own_postgres, host="localhost"), DUEBOOK_DATABASE_CA=PEM)
    cli.run("migrate", **logins(own_postgres, "require"), DUEBOOK_DATABASE_CA=others)


def loaded(query, ca):
    given = {name.lower(): value for name, value in ADDRESSES.items()}
    return Settings.load(_env_file=None, database_url=f"postgresql://db/x{query}", duebook_database_ca=ca, **given)


@pytest.mark.parametrize(
    ("query", "mode", "uses_ours"),
    [
        ("", "verify-full", True),
        ("?application_name=a", "verify-full", True),
        ("?sslmode=verify-ca", "verify-ca", True),
        ("?sslmode=require", "require", False),
        ("?sslmode=verify-full&sslrootcert=system", "verify-full", False),
    ],
)
def test_a_ca_turns_verifying_on_unless_the_url_says_otherwise(query, mode, uses_ours):
    settings = loaded(query, PEM)
    options = dict(parse_qsl(urlsplit(settings.database_url.get_secret_value()).query))
    assert (options["sslmode"], options.get("sslrootcert") == settings.duebook_database_ca) == (mode, uses_ours)


@pytest.mark.parametrize("ca", ["no-such-file.crt", "-----BEGIN CERTIFICATE-----\nCERTIFICATE\n"])
def test_a_bad_ca_is_named(ca):
    with pytest.raises(SetupError, match="DUEBOOK_DATABASE_CA must be a CA certificate"):
        loaded("", ca)


def stored_password(postgres):
    with psycopg.connect(postgres.url(SUPERUSER)) as superuser:
        return superuser.execute("select rolpassword from pg_authid where rolname = %s", [LOGIN_ROLE]).fetchone()


def test_migrating_leaves_an_unchanged_password_as_it_is_stored_and_sets_a_changed_one(own_postgres):
    before, admin_url = stored_password(own_postgres), own_postgres.url(ADMIN_ROLE)
    bring_up_to_date(own_postgres)
    assert stored_password(own_postgres) == before
    migrate(admin_url, "another")
    psycopg.connect(own_postgres.url(LOGIN_ROLE), password="another").close()
    bring_up_to_date(own_postgres)
    psycopg.connect(own_postgres.url(LOGIN_ROLE)).close()


@pytest.mark.parametrize(("trusted", "apart"), [("127.0.0.1", True), ("192.0.2.1", False)])
def test_visitors_behind_one_ingress_are_limited_apart_if_it_is_trusted(run_stack, trusted, apart):
    settings = {"duebook_client_ip_header": "DO-Connecting-IP", "duebook_trusted_proxies": trusted}
    with run_stack(**settings) as stack, Visitor(stack) as ingress:

        def status_from(address):
            ingress.headers["do-connecting-ip"] = address
            return ingress.submit("/forgot-password", email=new_address()).status_code

        assert [status_from("203.0.113.1") for _ in range(51)][-2:] == [303, 429]
        ingress.headers["X-Forwarded-For"] = "203.0.113.3"
        assert status_from("203.0.113.1") == 429
        assert status_from("203.0.113.2") == (303 if apart else 429)
