"""What /account says of a person's assistants, and what Disconnect ends."""

import html
import re

import psycopg

from tests.support.auth_api import bearer, new_address, ok, session_of
from tests.support.oauth_client import OAuthClient, oauth_error


def rows(member):
    """The text of each assistant, by the id that its button sends; the latest first."""
    section = re.search(r'id="assistants".*?</section>', member.get("/account").text, re.DOTALL)[0]
    return {
        re.search(r'name="id" value="(.+?)"', row)[1]: " ".join(html.unescape(re.sub(r"<[^>]+>", "", row)).split())
        for row in re.findall(r"<li>.*?</li>", section, re.DOTALL)
    }


def test_namesakes_are_told_apart_by_the_host_that_got_the_code(any_stack, member):
    client = OAuthClient(any_stack).register(redirect_uris=["https://good.example/cb", "https://other.example/cb"])
    for uri in client.registration["redirect_uris"]:
        client.redirect_uri = uri
        client.connect(member)
    OAuthClient(any_stack).register().connect(member)
    assert [text.partition(" Allowed")[0] for text in rows(member).values()] == [
        "Test client An app on a device, at 127.0.0.1",
        "Test client At other.example",
        "Test client At good.example",
    ]


def test_and_by_their_last_call(any_stack, client, member, opens_mcp):
    idle, busy = client.connect(member), client.connect(member)
    with psycopg.connect(any_stack.admin_url) as admin:
        long_ago = "update duebook.session_audiences set last_used_at = '2020-03-04 05:06Z' where session_id = any (%s)"
        admin.execute(long_ago, [[session_of(idle), session_of(busy)]])
    assert opens_mcp(busy)
    assert ["Last used 4 Mar 2020, 05:06" in text for text in rows(member).values()] == [False, True]


def test_each_connection_of_one_client_is_disconnected_alone(client, member, opens_mcp):
    laptop, desktop, waiting = client.connect(member), client.connect(member), client.code(member)
    _, desktops, laptops = rows(member)
    member.submit("/account/disconnect", id=desktops)
    assert (opens_mcp(laptop), opens_mcp(desktop)) == (True, False)
    member.submit("/account/disconnect", id=laptops)
    assert not opens_mcp(laptop) and opens_mcp(ok(client.exchange(waiting)))


def test_allow_then_disconnect_before_the_exchange(client, member, opens_mcp):
    earlier, code = client.connect(member), client.code(member)
    (waiting, text), _ = rows(member).items()
    assert "Has not finished connecting" in text
    member.submit("/account/disconnect", id=waiting)
    client.code(member)  # allowing it again revives nothing
    assert oauth_error(client.exchange(code)) == (400, "invalid_grant")
    assert waiting not in rows(member) and opens_mcp(earlier)


def test_a_page_from_before_the_exchange_still_disconnects(client, member, opens_mcp):
    code = client.code(member)
    (waiting,) = rows(member)
    tokens = ok(client.exchange(code))
    member.submit("/account/disconnect", id=waiting)
    assert not opens_mcp(tokens) and rows(member) == {}


def test_a_disconnect_in_the_middle_of_the_exchange_wins(any_stack, client, member):
    code = client.code(member)
    (waiting,) = rows(member)
    # Auth's making of the session withdraws the code, as a Disconnect at that moment would.
    with psycopg.connect(any_stack.admin_url, autocommit=True) as admin:
        admin.execute(
            f"""
            create function duebook.withdraw() returns trigger language plpgsql security definer as $$
            begin update duebook.connections set code_hash = null where id = '{waiting}'; return new; end $$;
            create trigger withdraw after insert on auth.sessions for each row execute function duebook.withdraw()
            """
        )
        try:
            assert oauth_error(client.exchange(code)) == (400, "invalid_grant")
        finally:
            admin.execute("drop function duebook.withdraw cascade")
    assert rows(member) == {}


def test_a_code_dies_with_a_grant_that_is_revoked_at_auth(auth, member):
    client = ok(auth.register())
    code = auth.approved_code(client, member.tokens)
    auth.delete("/user/oauth/grants", params={"client_id": client["client_id"]}, headers=bearer(member.tokens))
    assert auth.exchange(client, code).status_code == 400


def test_what_a_new_password_cut_off_is_not_listed(auth, client, member, opens_mcp):
    tokens, code = client.connect(member), client.code(member)
    ok(auth.put("/user", json={"password": "a brand new password"}, headers=bearer(member.tokens)))
    assert not opens_mcp(tokens) and rows(member) == {}
    assert oauth_error(client.exchange(code)) == (400, "invalid_grant")


def test_one_that_can_no_longer_refresh_says_so_and_its_last_token_can_be_ended(client, member, auth_sql, opens_mcp):
    tokens = ok(client.refresh(client.connect(member)))
    assert "Cut off" not in str(rows(member))
    auth_sql("update auth.refresh_tokens set revoked = true where session_id = %s", [session_of(tokens)])
    ((connection, text),) = rows(member).items()
    assert "Cut off" in text and opens_mcp(tokens)
    member.submit("/account/disconnect", id=connection)
    assert not opens_mcp(tokens)


def test_a_session_that_never_passed_our_page_is_listed_too(any_stack, member, opens_mcp):
    tokens = {"access_token": any_stack.token(member.email)}
    ((session, text),) = rows(member).items()
    assert "Last used" in text
    member.submit("/account/disconnect", id=session)
    assert not opens_mcp(tokens)


def test_nobody_sees_or_ends_anothers_connection_or_a_browsers_session(client, member, new_visitor, opens_mcp):
    tokens, code = client.connect(member), client.code(member)
    stranger = new_visitor().sign_in(new_address())
    assert rows(stranger) == {}
    for each in (*rows(member), session_of(tokens), session_of(member.tokens)):
        stranger.submit("/account/disconnect", id=str(each))
    member.submit("/account/disconnect", id=str(session_of(member.tokens)))
    assert len(rows(member)) == 2 and opens_mcp(tokens) and client.exchange(code).is_success
    assert member.submit("/account/disconnect", id="x").status_code == 400
