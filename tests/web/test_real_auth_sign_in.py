"""Signing in where only real Supabase Auth can be made to differ: its mail, its outages and what it records."""

import httpx
import psycopg
import pytest
from psycopg import sql

from duebook.db.migrations import all_migrations
from duebook.local.cluster import SUPERUSER
from tests.support import free_port
from tests.support.auth_api import bearer, claims_of, new_address, ok
from tests.support.real_auth import running_real_stack
from tests.web.journey import PASSWORD
from tests.web.visitor import Visitor, text_of

FORMS = ["/sign-up", "/sign-in/link", "/forgot-password"]


@pytest.fixture(scope="module")
def own_stack(postgres, tmp_path_factory):
    with running_real_stack(postgres, tmp_path_factory.mktemp("auth-sign-in")) as stack:
        yield stack


@pytest.fixture
def person(own_stack):
    with Visitor(own_stack) as visitor:
        visitor.headers.update({b"User-Agent": b"Firefox/150 \xff"})
        yield visitor.sign_up(new_address(), PASSWORD)


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ({"GOTRUE_RATE_LIMIT_EMAIL_SENT": "0"}, "has sent all that it may"),
        ({"GOTRUE_SMTP_PORT": str(free_port())}, "mail service did not take it"),
    ],
)
def test_an_email_that_was_not_sent_is_not_said_to_be_on_its_way(own_stack, person, fault, cause):
    with own_stack.auth_restarted(**fault):
        for form in FORMS * 2:
            response = person.submit(form, email=person.email)
            assert response.status_code == 503 and "No email was sent" in text_of(response)
            assert cause in text_of(response) and f'value="{person.email}"' in response.text
    assert person.submit("/sign-in/link", email=person.email).status_code == 303


def test_asking_again_too_soon_says_how_long_to_wait(own_stack, person):
    email = new_address()
    with own_stack.auth_restarted(GOTRUE_SMTP_MAX_FREQUENCY="60s"):
        assert person.submit("/sign-up", email=email).status_code == 303
        waiting = person.submit_and_follow("/sign-up", email=email)
        assert "Use that one, or ask again in" in text_of(waiting)
        assert person.press(waiting, code=own_stack.mailbox.next_for(email).code).status_code == 303


def test_auths_own_templates_still_serve_the_browser_that_asked(own_stack, person):
    templates = {name: None for name in own_stack.environment("auth") if "_TEMPLATES_" in name}
    with own_stack.auth_restarted(**templates):
        person.submit("/forgot-password", email=person.email, next="/account")
        form = person.get(own_stack.mailbox.link_for(person.email), follow_redirects=True)
        assert person.press(form, password="a brand new one").headers["location"] == "/account"


@pytest.mark.parametrize("token_lapsed", [False, True])
def test_with_auth_down_a_person_can_still_sign_out(own_stack, person, token_lapsed):
    if token_lapsed:
        del person.cookies["duebook-access"]
    own_stack.stop_auth()
    try:
        page = person.get("/account")
        assert page.status_code == (503 if token_lapsed else 200) and 'action="/account/sign-out"' in page.text
        assert ("sign-in service is not answering" in text_of(page)) == token_lapsed
        assert "You are signed out" in text_of(person.submit_and_follow("/account/sign-out"))
    finally:
        own_stack.start_auth()
    assert person.get("/account").status_code == 303


def test_a_session_records_the_browser_and_not_this_server(own_stack, person):
    del person.cookies["duebook-access"]
    person.get("/account")
    with psycopg.connect(own_stack.admin_url) as database:
        query = "select user_agent, ip = %s::inet from auth.sessions where user_id = %s"
        sessions = database.execute(query, [person.headers["X-Forwarded-For"], claims_of(person.tokens)["sub"]])
        assert sessions.fetchall() == [("Firefox/150 ?", True)]


def tables_that_mention(stack, *texts):
    with psycopg.connect(stack.admin_url) as database:
        tables = database.execute("select schemaname, tablename from pg_tables where schemaname in ('auth', 'duebook')")
        query = sql.SQL("select from {} whole_row where whole_row::text ~ any (%s)")
        return {
            table[1]
            for table in tables.fetchall()
            if database.execute(query.format(sql.Identifier(*table)), [list(texts)]).rowcount
        }


@pytest.mark.parametrize("by", ["the person", "an administrator"])
def test_a_deleted_account_leaves_neither_address_nor_id(own_stack, person, by):
    bystander, user_id = own_stack.new_user(), claims_of(person.tokens)["sub"]
    own_stack.token(person.email)
    person.submit("/forgot-password", email=person.email)
    assert {"audit_log_entries", "flow_state"} <= tables_that_mention(own_stack, person.email, user_id)
    if by == "the person":
        person.submit("/account/delete", confirmation="delete")
    else:
        ok(own_stack.auth.delete(f"/admin/users/{user_id}", headers=own_stack.admin_headers()))
    assert tables_that_mention(own_stack, person.email, user_id) == set()
    assert "audit_log_entries" in tables_that_mention(own_stack, bystander.email)


def test_upgrading_clears_the_log_of_accounts_deleted_earlier_and_notes_the_rest(own_stack, postgres, person):
    gone = own_stack.new_user()
    (migration,) = [each for each in all_migrations() if each.name == "forget_sign_ins"]
    with psycopg.connect(postgres.as_role(own_stack.admin_url, SUPERUSER)) as before:
        before.execute("drop trigger duebook_forget_sign_ins on auth.users")
        before.execute("drop trigger duebook_note_audit_entry on auth.audit_log_entries")
        before.execute("delete from duebook.auth_log_index")
        before.execute("delete from auth.users where id = %s", [gone.id])
    assert tables_that_mention(own_stack, gone.email) == {"audit_log_entries"}
    with psycopg.connect(own_stack.admin_url) as admin:
        names = {"forget_sign_ins": "delete_sign_in_records", "note_audit_entry": "index_audit_entry"}
        for then, today in names.items():
            admin.execute(f"alter function duebook.{today} rename to {then}")
        admin.execute(migration.sql.replace("duebook.audit_entries", "duebook.auth_log_index"))
        for then, today in names.items():
            admin.execute(f"alter function duebook.{then} rename to {today}")
    assert tables_that_mention(own_stack, gone.email) == set()
    assert "audit_log_entries" in tables_that_mention(own_stack, person.email)
    person.submit("/account/delete", confirmation="delete")
    assert tables_that_mention(own_stack, person.email) == set()


def test_a_stranger_cannot_move_an_account_to_somebodys_address(own_stack, person):
    owners = new_address()
    ok(own_stack.auth.put("/user", json={"email": owners}, headers=bearer(person.tokens)))
    for inbox in (person.email, owners):
        httpx.get(own_stack.mailbox.link_for(inbox))
    assert not own_stack.auth.grant("password", email=owners, password=PASSWORD).is_success
    assert own_stack.auth.grant("password", email=person.email, password=PASSWORD).is_success


def test_an_administrator_can_make_an_account_with_a_password_and_change_its_address(own_stack):
    account, headers = {"email": new_address(), "password": PASSWORD}, own_stack.admin_headers()
    made = ok(own_stack.auth.post("/admin/users", json=account | {"email_confirm": True}, headers=headers))
    moved = {"email": new_address()}
    ok(own_stack.auth.put(f"/admin/users/{made['id']}", json=moved, headers=headers))
    assert own_stack.auth.grant("password", **account | moved).is_success
