import httpx
import pytest

from supabase import AuthApiError, AuthWeakPasswordError, SupabaseAuthClient
from tests.support.auth_api import CHALLENGE, VERIFIER, bearer, claims_of, ok, query_of, refusal

PASSWORD = "correct horse"
PKCE = {"code_challenge": CHALLENGE, "code_challenge_method": "s256"}


@pytest.fixture
def supabase(any_stack, auth):
    return SupabaseAuthClient(
        url=any_stack.settings.auth_url, http_client=auth, flow_type="pkce", auto_refresh_token=False
    )


@pytest.fixture
def follow_mail(any_stack, email):
    """Where the next emailed link leads."""
    return lambda: httpx.get(any_stack.mailbox.link_for(email)).headers["location"]


@pytest.fixture
def with_password(auth, email, follow_mail):
    ok(auth.post("/signup", json={"email": email, "password": PASSWORD}))
    follow_mail()
    return ok(auth.grant("password", email=email.upper(), password=PASSWORD))


def test_settings_say_how_to_sign_in(auth):
    settings = ok(auth.get("/settings"))
    assert [name for name, enabled in settings["external"].items() if enabled] == ["email"]
    assert (settings["disable_signup"], settings["mailer_autoconfirm"]) == (False, False)


def test_the_supabase_client_signs_up_in_and_out(any_stack, supabase, email, follow_mail):
    page, credentials = f"{any_stack.url}/auth/callback?next=app", {"email": email, "password": PASSWORD}
    assert supabase.sign_up(credentials | {"options": {"email_redirect_to": page}}).session is None
    landed = follow_mail()
    assert landed.startswith(f"{any_stack.url}/auth/callback?") and query_of(landed)["next"] == "app"
    assert supabase.exchange_code_for_session({"auth_code": query_of(landed)["code"]}).user.email_confirmed_at
    session = supabase.sign_in_with_password(credentials).session
    assert supabase.refresh_session(session.refresh_token).user.email == email
    supabase.admin.sign_out(session.access_token, "local")
    with pytest.raises(AuthApiError) as refused:
        supabase.refresh_session(session.refresh_token)
    assert (refused.value.status, refused.value.code) == (400, "refresh_token_not_found")


def test_a_short_password_is_called_weak(supabase, email):
    with pytest.raises(AuthWeakPasswordError) as refused:
        supabase.sign_up({"email": email, "password": "seven77"})
    assert refused.value.reasons == ["length"]


@pytest.mark.parametrize("fault", [{"email": "no address"}, {"password": "é" * 37}, {"code_challenge": "short"}])
def test_a_bad_sign_up_is_refused(auth, email, fault):
    form = {"email": email, "password": PASSWORD} | PKCE | fault
    assert refusal(auth.post("/signup", json=form)) == (400, "validation_failed")


def test_a_password_works_only_once_the_address_is_confirmed(auth, email):
    ok(auth.post("/signup", json={"email": email, "password": PASSWORD}))
    assert refusal(auth.grant("password", email=email, password=PASSWORD)) == (400, "email_not_confirmed")
    assert refusal(auth.grant("password", email=email, password="wrong")) == (400, "invalid_credentials")
    assert refusal(auth.grant("password", email=f"x{email}", password=PASSWORD)) == (400, "invalid_credentials")


def test_signing_up_never_claims_or_reveals_an_account(any_stack, auth, signed_in, email):
    answer = ok(auth.post("/signup", json={"email": email, "password": PASSWORD}))
    assert answer["id"] != signed_in["user"]["id"]
    assert not answer.keys() & {"access_token", "email_confirmed_at", "last_sign_in_at"}
    assert any_stack.mailbox.unread(email) == []
    assert refusal(auth.grant("password", email=email, password=PASSWORD)) == (400, "invalid_credentials")


@pytest.mark.parametrize("owner_uses", ["/signup", "/otp", "/recover"])
def test_signing_up_first_with_anothers_address_gains_nothing(any_stack, auth, email, follow_mail, owner_uses):
    ok(auth.post("/signup", json={"email": email, "password": PASSWORD}))
    any_stack.mailbox.link_for(email)
    ok(auth.post(owner_uses, json={"email": email, "password": "the owner's password"} | PKCE))
    owner = ok(auth.grant("pkce", auth_code=query_of(follow_mail())["code"], code_verifier=VERIFIER))
    assert owner["user"]["email"] == email
    assert refusal(auth.grant("password", email=email, password=PASSWORD)) == (400, "invalid_credentials")


def test_asking_for_links_leaves_a_confirmed_accounts_password_alone(auth, with_password, email):
    for path in ("/signup", "/otp", "/recover"):
        ok(auth.post(path, json={"email": email, "password": "another horse"}))
    assert auth.grant("password", email=email, password=PASSWORD).is_success


def test_an_email_link_makes_the_account_and_later_signs_in_to_it(auth, email, follow_mail):
    assert refusal(auth.post("/otp", json={"email": email, "create_user": False})) == (422, "otp_disabled")
    sessions = []
    for _ in range(2):
        ok(auth.post("/otp", json={"email": email} | PKCE))
        sessions.append(
            claims_of(ok(auth.grant("pkce", auth_code=query_of(follow_mail())["code"], code_verifier=VERIFIER)))
        )
    assert sessions[0]["sub"] == sessions[1]["sub"]
    assert [claims["amr"][0]["method"] for claims in sessions] == ["email/signup", "magiclink"]


def test_a_link_and_its_code_each_work_once(any_stack, auth, signed_in, email):
    ok(auth.post("/otp", json={"email": email} | PKCE))
    link = any_stack.mailbox.link_for(email)
    assert httpx.head(link).status_code == 405
    code = query_of(httpx.get(link).headers["location"])["code"]
    assert query_of(httpx.get(link).headers["location"])["error_code"] == "otp_expired"
    assert refusal(auth.grant("pkce", auth_code=code, code_verifier="w" * 64)) == (400, "bad_code_verifier")
    assert auth.grant("pkce", auth_code=code, code_verifier=VERIFIER).is_success
    assert refusal(auth.grant("pkce", auth_code=code, code_verifier=VERIFIER)) == (404, "flow_state_not_found")


@pytest.mark.parametrize(("path", "kind"), [("/otp", "email"), ("/recover", "recovery")])
def test_a_links_secret_can_be_posted_instead_once(any_stack, auth, signed_in, email, path, kind):
    ok(auth.post(path, json={"email": email} | PKCE))
    form = {"type": kind, "token_hash": query_of(any_stack.mailbox.link_for(email))["token"]}
    assert ok(auth.post("/verify", json=form))["user"]["email"] == email
    assert refusal(auth.post("/verify", json=form)) == (403, "otp_expired")


def test_a_link_never_leads_to_another_site(any_stack, auth, email, follow_mail):
    ok(auth.post("/otp", params={"redirect_to": "https://other.example.com/"}, json={"email": email} | PKCE))
    assert follow_mail().startswith(f"{any_stack.url}?code=")


def test_recovery_does_not_tell_whether_an_address_is_known(any_stack, auth, email):
    assert ok(auth.post("/recover", json={"email": email})) == {}
    assert any_stack.mailbox.unread(email) == []


def test_a_change_of_password_needs_the_current_one_even_from_an_assistant(auth, client, with_password):
    def change(tokens, **form):
        return auth.put("/user", json={"password": "another horse"} | form, headers=bearer(tokens))

    assert refusal(change(auth.connect(client, with_password))) == (400, "current_password_required")
    assert refusal(change(with_password, current_password="wrong")) == (400, "current_password_invalid")
    assert refusal(change(with_password, current_password=PASSWORD, password=PASSWORD)) == (422, "same_password")
    assert change(with_password, current_password=PASSWORD).is_success


def test_a_reset_link_changes_the_password_and_ends_every_other_session(
    auth, client, with_password, email, follow_mail
):
    assistant = auth.connect(client, with_password)
    ok(auth.post("/recover", json={"email": email} | PKCE))
    recovery = ok(auth.grant("pkce", auth_code=query_of(follow_mail())["code"], code_verifier=VERIFIER))
    ok(auth.put("/user", json={"password": "another horse"}, headers=bearer(recovery)))
    assert auth.grant("password", email=email, password="another horse").is_success
    assert refusal(auth.grant("password", email=email, password=PASSWORD)) == (400, "invalid_credentials")
    statuses = [auth.get("/user", headers=bearer(each)).status_code for each in (recovery, with_password, assistant)]
    assert statuses == [200, 403, 403]


@pytest.mark.parametrize(
    ("scope", "statuses"), [("local", [403, 200]), ("others", [200, 403]), ("global", [403, 403]), ("", [403, 403])]
)
def test_signing_out_ends_the_sessions_in_scope(auth, client, signed_in, scope, statuses):
    assistant = auth.connect(client, signed_in)
    assert auth.post("/logout", params={"scope": scope}, headers=bearer(signed_in)).status_code == 204
    assert [auth.get("/user", headers=bearer(each)).status_code for each in (signed_in, assistant)] == statuses


def test_a_missing_bad_or_banned_token_is_refused(auth, signed_in, auth_sql):
    assert refusal(auth.get("/user")) == (401, "no_authorization")
    assert refusal(auth.get("/user", headers=bearer({"access_token": "a.b.c"}))) == (403, "bad_jwt")
    auth_sql("update auth.users set banned_until = now() + interval '1 day' where id = %s", [signed_in["user"]["id"]])
    assert refusal(auth.get("/user", headers=bearer(signed_in))) == (403, "user_banned")
    assert refusal(auth.grant("refresh_token", refresh_token=signed_in["refresh_token"])) == (400, "user_banned")
