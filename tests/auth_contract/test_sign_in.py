import pytest
from supabase_auth import SyncGoTrueClient
from supabase_auth.errors import AuthApiError, AuthWeakPasswordError

from tests.support.auth_api import bearer, claims_of, new_address, ok, query_of, refusal

PASSWORD = "correct horse"
STRANGERS = "a stranger's password"


@pytest.fixture
def supabase(any_stack, auth):
    return SyncGoTrueClient(
        url=any_stack.settings.auth_url, http_client=auth, flow_type="pkce", auto_refresh_token=False
    )


@pytest.fixture
def use_link(any_stack, auth, email):
    """The tokens that the next emailed link gives."""
    return lambda: ok(auth.post("/verify", json=secret_of(any_stack.mailbox.link_for(email))))


def secret_of(link):
    return {name: query_of(link)[name] for name in ("token_hash", "type")}


@pytest.fixture
def with_password(auth, email, use_link):
    ok(auth.post("/otp", json={"email": email}))
    ok(auth.put("/user", json={"password": PASSWORD}, headers=bearer(use_link())))
    return ok(auth.grant("password", email=email.upper(), password=PASSWORD))


def test_settings_say_how_to_sign_in(auth):
    settings = ok(auth.get("/settings"))
    assert [name for name, enabled in settings["external"].items() if enabled] == ["email"]
    assert (settings["disable_signup"], settings["mailer_autoconfirm"]) == (False, False)


def test_the_supabase_client_signs_up_in_and_out(any_stack, supabase, email):
    supabase.sign_in_with_otp({"email": email})
    code = any_stack.mailbox.next_for(email).code
    assert supabase.verify_otp({"email": email, "token": code, "type": "signup"}).user.email_confirmed_at
    supabase.update_user({"password": PASSWORD})
    session = supabase.sign_in_with_password({"email": email, "password": PASSWORD}).session
    assert supabase.refresh_session(session.refresh_token).user.email == email
    supabase.admin.sign_out(session.access_token, "local")
    with pytest.raises(AuthApiError) as refused:
        supabase.refresh_session(session.refresh_token)
    assert (refused.value.status, refused.value.code) == (400, "refresh_token_not_found")


def test_a_short_password_is_called_weak(supabase, email):
    with pytest.raises(AuthWeakPasswordError) as refused:
        supabase.sign_up({"email": email, "password": "seven77"})
    assert refused.value.reasons == ["length"]


@pytest.mark.parametrize("fault", [{"email": "no address"}, {"password": "é" * 37}])
def test_a_bad_sign_up_is_refused(auth, email, fault):
    form = {"email": email, "password": PASSWORD} | fault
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


@pytest.mark.parametrize("owner_uses", [None, "/signup", "/otp", "/recover"])
def test_signing_up_first_with_anothers_address_gains_nothing(any_stack, auth, email, use_link, owner_uses):
    """With None, the owner opens the very email that the stranger caused."""
    ok(auth.post("/signup", json={"email": email, "password": STRANGERS}))
    if owner_uses:
        any_stack.mailbox.link_for(email)
        ok(auth.post(owner_uses, json={"email": email, "password": PASSWORD}))
    assert use_link()["user"]["email"] == email
    assert refusal(auth.grant("password", email=email, password=STRANGERS)) == (400, "invalid_credentials")


def test_an_administrators_confirmation_voids_a_strangers_password_too(auth, email, auth_sql):
    ok(auth.post("/signup", json={"email": email, "password": STRANGERS}))
    auth_sql("update auth.users set email_confirmed_at = now() where email = %s", [email])
    assert refusal(auth.grant("password", email=email, password=STRANGERS)) == (400, "invalid_credentials")


def test_asking_for_links_leaves_a_confirmed_accounts_password_alone(auth, with_password, email):
    for path in ("/signup", "/otp", "/recover"):
        ok(auth.post(path, json={"email": email, "password": "another horse"}))
    assert auth.grant("password", email=email, password=PASSWORD).is_success


def test_an_email_link_makes_the_account_and_later_signs_in_to_it(auth, email, use_link):
    assert refusal(auth.post("/otp", json={"email": email, "create_user": False})) == (422, "otp_disabled")
    sessions = []
    for _ in range(2):
        ok(auth.post("/otp", json={"email": email}))
        sessions.append(claims_of(use_link()))
    assert sessions[0]["sub"] == sessions[1]["sub"]
    assert [claims["amr"][0]["method"] for claims in sessions] == ["otp", "otp"]


def test_each_email_leads_to_our_page_and_names_its_kind_and_address(any_stack, auth):
    email = "ann+a&b=c" + new_address()
    for path, kind in (("/otp", "signup"), ("/otp", "magiclink"), ("/recover", "recovery")):
        ok(auth.post(path, params={"redirect_to": "https://other.example.com/"}, json={"email": email}))
        mail = any_stack.mailbox.next_for(email)
        assert mail.link.startswith(f"{any_stack.url}/auth/confirm?") and len(mail.code) == 8
        assert (query_of(mail.link)["type"], query_of(mail.link)["email"]) == (kind, email)
        ok(auth.post("/verify", json=secret_of(mail.link)))


@pytest.mark.parametrize("order", [1, -1], ids=["link first", "code first"])
def test_a_link_and_its_code_work_once_between_them(any_stack, auth, signed_in, email, order):
    ok(auth.post("/otp", json={"email": email}))
    mail = any_stack.mailbox.next_for(email)
    code = {"email": email, "token": mail.code, "type": "magiclink"}
    for wrong in ({"type": "signup"}, {"email": new_address()}, {"token": mail.code[:-1]}):
        assert refusal(auth.post("/verify", json=code | wrong)) == (403, "otp_expired")
    first, second = [secret_of(mail.link), code][::order]
    assert ok(auth.post("/verify", json=first))["user"]["email"] == email
    for spent in (first, second):
        assert refusal(auth.post("/verify", json=spent)) == (403, "otp_expired")


def test_recovery_does_not_tell_whether_an_address_is_known(any_stack, auth, email):
    assert ok(auth.post("/recover", json={"email": email})) == {}
    assert any_stack.mailbox.unread(email) == []


def test_a_change_of_password_needs_the_current_one(auth, with_password):
    def change(tokens, **form):
        return auth.put("/user", json={"password": "another horse"} | form, headers=bearer(tokens))

    assert refusal(change(with_password)) == (400, "current_password_required")
    assert refusal(change(with_password, current_password="wrong")) == (400, "current_password_invalid")
    assert refusal(change(with_password, current_password=PASSWORD, password=PASSWORD)) == (422, "same_password")
    assert change(with_password, current_password=PASSWORD).is_success


def test_a_reset_link_changes_the_password_and_ends_every_other_session(auth, client, with_password, email, use_link):
    assistant = auth.connect(client, with_password)
    ok(auth.post("/recover", json={"email": email}))
    recovery = use_link()
    ok(auth.put("/user", json={"password": "another horse"}, headers=bearer(recovery)))
    assert auth.grant("password", email=email, password="another horse").is_success
    assert refusal(auth.grant("password", email=email, password=PASSWORD)) == (400, "invalid_credentials")
    statuses = [auth.get("/user", headers=bearer(each)).status_code for each in (recovery, with_password)]
    assert statuses == [200, 403] and not auth.refresh(client, assistant).is_success


@pytest.mark.parametrize(
    ("scope", "alive"),
    [("local", [False, True]), ("others", [True, False]), ("global", [False] * 2), ("", [False] * 2)],
)
def test_signing_out_ends_the_sessions_in_scope(auth, client, signed_in, scope, alive):
    assistant = auth.connect(client, signed_in)
    assert auth.post("/logout", params={"scope": scope}, headers=bearer(signed_in)).status_code == 204
    assert [
        auth.get("/user", headers=bearer(signed_in)).is_success,
        auth.refresh(client, assistant).is_success,
    ] == alive


def test_a_missing_bad_or_banned_token_is_refused(auth, signed_in, auth_sql):
    assert refusal(auth.get("/user")) == (401, "no_authorization")
    assert refusal(auth.get("/user", headers=bearer({"access_token": "a.b.c"}))) == (403, "bad_jwt")
    auth_sql("update auth.users set banned_until = now() + interval '1 day' where id = %s", [signed_in["user"]["id"]])
    assert refusal(auth.get("/user", headers=bearer(signed_in))) == (403, "user_banned")
    assert refusal(auth.grant("refresh_token", refresh_token=signed_in["refresh_token"])) == (400, "user_banned")
