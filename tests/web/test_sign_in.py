"""Passwords, and the limits on signing in."""

from contextlib import aclosing

import psycopg
import pytest
from pydantic import SecretStr

from duebook.local.postgres import AUTH_ROLE
from duebook.network.rate_limit import RateLimiter
from duebook.web.sign_in_limits import network_of
from tests.operations.services import redis
from tests.support import free_port, run_async
from tests.support.auth_api import claims_of, new_address
from tests.web.journey import PASSWORD
from tests.web.mocks import serving
from tests.web.visitor import Visitor, text_of


@pytest.mark.parametrize("path", ["/sign-in", "/sign-up", "/sign-in/link", "/forgot-password"])
def test_no_form_tells_whether_an_address_has_an_account(visitor, address, path):
    def answer_for(email):
        response = visitor.submit(path, email=email, password="not the password")
        cookies = [cookie.partition("=")[0] for cookie in response.headers.get_list("set-cookie")]
        page = visitor.get(response.headers["location"]) if response.is_redirect else response
        return response.status_code, page.text.replace(email, ""), cookies

    assert answer_for(address) == answer_for(new_address())


@pytest.mark.parametrize(("password", "advice"), [("short", "at least 8"), ("é" * 40, "shorter")])
def test_a_poor_password_is_named_beside_the_form(member, password, advice):
    response = member.submit("/new-password", password=password)
    assert response.status_code == 400 and advice in text_of(response) and password not in response.text.split('"')


def test_a_reset_sets_a_new_password_says_so_and_carries_on(visitor, new_visitor, address):
    visitor.submit("/forgot-password", email=address, next="/account")
    form = visitor.get(visitor.open_mail(address).headers["location"])
    assert address in text_of(form) and "differs" in text_of(visitor.press(form, password=PASSWORD))
    assert visitor.press(form, password="a brand new one").headers["location"] == "/account"
    assert "Your password is changed" in text_of(visitor.get("/account"))
    assert new_visitor().submit("/sign-in", email=address, password=PASSWORD).status_code == 400
    assert new_visitor().submit("/sign-in", email=address, password="a brand new one").status_code == 303


def test_a_changed_password_is_announced_on_the_way_to_the_app_too(member):
    page = member.submit_and_follow("/new-password", password="a brand new one")
    assert "each assistant must connect again" in text_of(page) and 'href="/app">Open your todos' in page.text


def test_an_emailed_link_allows_a_new_password_only_for_an_hour(any_stack, postgres, member):
    with psycopg.connect(postgres.as_role(any_stack.admin_url, AUTH_ROLE)) as auth:
        columns = (
            "select attname from pg_attribute where attrelid = 'auth.mfa_amr_claims'::regclass and attname ~ '_at$'"
        )
        for (column,) in auth.execute(columns).fetchall():
            auth.execute(
                f"update auth.mfa_amr_claims set {column} = now() - interval '61 minutes' where session_id = %s",
                [claims_of(member.tokens)["session_id"]],
            )
    del member.cookies["duebook-access"]
    assert "reset link" in text_of(member.submit("/new-password", password="a passer-by's choice"))


def test_a_browser_left_signed_in_cannot_change_the_password(visitor, address):
    visitor.submit("/sign-in", email=address, password=PASSWORD)
    assert "reset link" in text_of(visitor.submit("/new-password", password="a passer-by's choice"))


def test_the_first_browser_sets_the_zone_and_later_ones_leave_it(any_stack, visitor, address, assistant_with):
    for zone in ("Mars/Olympus", "Asia/Makassar", "Europe/Berlin"):
        assert visitor.submit("/sign-in", email=address, password=PASSWORD, timezone=zone).status_code == 303
    assert assistant_with(any_stack.token(address)).call("list_todos").data["timezone"] == "Asia/Makassar"


def test_guessing_one_password_is_stopped_wherever_it_comes_from(new_visitor, address):
    guesses = [new_visitor().submit("/sign-in", email=address.upper(), password="a guess") for _ in range(10)]
    assert {guess.status_code for guess in guesses} == {400}
    owner = new_visitor()
    refused = owner.submit("/sign-in", email=address, password=PASSWORD)
    assert refused.status_code == 429 and int(refused.headers["retry-after"]) > 0
    owner.submit("/sign-in/link", email=address)
    assert owner.open_mail(address).headers["location"] == "/app"


def test_a_reset_ends_the_lock_out_on_every_replica(any_stack, cli, new_visitor, address):
    variables = {name.upper(): getattr(any_stack.settings, name) for name in ("public_url", "supabase_auth_url")}
    variables |= {"DATABASE_URL": any_stack.server_url, "SUPABASE_ISSUER": any_stack.settings.issuer}
    with cli.serving("serve", **variables) as replica, Visitor(replica) as owner:
        statuses = [owner.submit("/sign-in", email=address, password="a guess").status_code for _ in range(11)]
        assert statuses == [400] * 10 + [429]
        phone = new_visitor()
        phone.submit("/forgot-password", email=address)
        phone.submit(phone.open_mail(address).headers["location"], password="a brand new one")
        assert owner.submit("/sign-in", email=address, password="a brand new one").status_code == 303


def test_the_right_password_never_counts_as_a_guess(visitor, address):
    assert {visitor.submit("/sign-in", email=address, password=PASSWORD).status_code for _ in range(12)} == {303}


@pytest.mark.slow
def test_an_attempt_that_is_taken_back_frees_its_place_on_every_replica(stack):
    async def delays(url):
        settings = stack.settings.model_copy(update={"duebook_redis_url": SecretStr(url)})
        async with aclosing(RateLimiter(settings)) as one, aclosing(RateLimiter(settings)) as other:
            await one.attempt_delay("key", "1/hour")
            await one.refund("key")
            return [await each.attempt_delay("key", "1/hour") > 0 for each in (other, one)]

    with redis(port := free_port()):
        assert run_async(delays(f"redis://127.0.0.1:{port}")) == [False, True]


def test_one_network_cannot_try_address_after_address(visitor, new_visitor):
    statuses = [visitor.submit("/forgot-password", email=new_address()).status_code for _ in range(51)]
    assert statuses == [303] * 50 + [429]
    assert new_visitor().submit("/forgot-password", email=new_address()).status_code == 303


def test_an_inbox_cannot_be_flooded(any_stack, new_visitor, address):
    statuses = [new_visitor().submit("/forgot-password", email=address).status_code for _ in range(5)]
    assert statuses == [303] * 4 + [429]  # its sign-up was the first of five


def test_an_ipv6_subscriber_is_one_network():
    assert network_of("2001:db8::1") == network_of("2001:db8::ffff:2") != network_of("2001:db8:0:1::1")
    assert network_of("::ffff:192.0.2.1") == network_of("192.0.2.1") != network_of("::ffff:192.0.2.2")


@pytest.mark.parametrize(("secret_key", "api_key"), [("sb_secret_1", "sb_secret_1"), (None, "sb_publishable_1")])
def test_auth_is_told_the_browsers_address_only_with_the_secret_key(cli, stack, secret_key, api_key):
    heard = []

    def auth(request):
        heard.append((request.headers["apikey"], request.headers["sb-forwarded-for"]))
        return 200, {}, {}

    with serving(auth) as auth_url:
        variables = {"PUBLIC_URL": stack.url, "DATABASE_URL": stack.server_url, "SUPABASE_URL": auth_url}
        variables |= {"SUPABASE_PUBLISHABLE_KEY": "sb_publishable_1", "SUPABASE_SECRET_KEY": secret_key or ""}
        with cli.serving("serve", **variables) as server, Visitor(server) as visitor:
            assert visitor.submit("/forgot-password", email=new_address()).status_code == 303
    assert heard == [(api_key, visitor.headers["x-forwarded-for"] if secret_key else None)]
