"""Access tokens and the secrets of sign-in links."""

import secrets
import time
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlencode
from uuid import UUID

from psycopg.types.json import Jsonb

from duebook.domain.errors import SetupError
from duebook.domain.text import sha256_hex
from duebook.local.auth.errors import AuthError
from duebook.local.auth.keys import SigningKey, signing_key
from duebook.local.auth.local_accounts import ensure_account
from duebook.local.auth.rows import Connection, find_row, one_row

AUTH_PATH = "/auth/v1"
CODE_GRANT = "oauth_provider/authorization_code"
# A token from `duebook token` is pasted into a client's settings, and nothing refreshes it.
PASTED_TOKEN_SECONDS = 30 * 24 * 3600
_TOKEN_COMMAND_CLIENT = UUID("d0eb0000-0000-4000-8000-000000000001")


@dataclass(frozen=True)
class Issuer:
    url: str
    key: SigningKey
    token_seconds: int

    def access_token(self, db: Connection, session_id: UUID, method: str) -> str:
        """Sign the session's claims as the access token hook leaves them."""
        session = one_row(
            db,
            """
            select s.user_id::text, s.oauth_client_id::text, s.scopes, u.email, u.raw_app_meta_data,
                   u.raw_user_meta_data, a.authentication_method, a.created_at
            from auth.sessions s join auth.users u on u.id = s.user_id join auth.mfa_amr_claims a on a.session_id = s.id
            where s.id = %s
            """,
            session_id,
        )
        now = int(time.time())
        claims = {
            "iss": self.url,
            "sub": session["user_id"],
            "aud": "authenticated",
            "iat": now,
            "exp": now + self.token_seconds,
            "role": "authenticated",
            "session_id": str(session_id),
            "email": session["email"],
            "phone": "",
            "app_metadata": session["raw_app_meta_data"],
            "user_metadata": session["raw_user_meta_data"],
            "aal": "aal1",
            "amr": [{"method": session["authentication_method"], "timestamp": int(session["created_at"].timestamp())}],
            "is_anonymous": False,
        }
        if session["oauth_client_id"]:
            claims |= {"client_id": session["oauth_client_id"], "scope": session["scopes"]}
        event = {"user_id": session["user_id"], "claims": claims, "authentication_method": method}
        hooked = one_row(db, "select duebook.access_token_hook(%s) as event", Jsonb(event))["event"]
        if refusal := hooked.get("error"):
            raise AuthError(refusal["http_code"], "unknown", refusal["message"])
        return self.key.sign(hooked["claims"])


def new_session(
    db: Connection, user_id: UUID | str, method: str, client_id: UUID | None = None, scopes: str | None = None
) -> UUID:
    db.execute("update auth.users set last_sign_in_at = now() where id = %s", [user_id])
    session_id: UUID = one_row(
        db,
        "insert into auth.sessions (user_id, oauth_client_id, scopes) values (%s, %s, %s) returning id",
        user_id,
        client_id,
        scopes,
    )["id"]
    db.execute(
        "insert into auth.mfa_amr_claims (session_id, authentication_method) values (%s, %s)", [session_id, method]
    )
    return session_id


def record_consent(db: Connection, user_id: UUID | str, client_id: UUID, scopes: str) -> None:
    db.execute(
        """
        insert into auth.oauth_consents (user_id, client_id, scopes) values (%s, %s, %s)
        on conflict (user_id, client_id) do update set scopes = excluded.scopes, granted_at = now(), revoked_at = null
        """,
        [user_id, client_id, scopes],
    )


def mint_token(db: Connection, data_folder: Path, email: str, seconds: int = PASTED_TOKEN_SECONDS) -> str:
    """A bearer token for `/mcp`. It belongs to a client named "duebook token", which /account can disconnect."""
    with db.transaction():
        issuer = Issuer(_public_url(db) + AUTH_PATH, signing_key(data_folder), seconds)
        user_id = ensure_account(db, email)
        db.execute(
            """
            insert into auth.oauth_clients (id, client_name, redirect_uris, grant_types, token_endpoint_auth_method)
            values (%s, 'duebook token', '', '', 'none') on conflict do nothing
            """,
            [_TOKEN_COMMAND_CLIENT],
        )
        record_consent(db, user_id, _TOKEN_COMMAND_CLIENT, "email")
        # The hook grants our audience only on an approved request.
        request = one_row(
            db,
            """
            insert into auth.oauth_authorizations (authorization_id, client_id, user_id, redirect_uri, scope, status)
            values (gen_random_uuid(), %s, %s, '', 'email', 'approved') returning id
            """,
            _TOKEN_COMMAND_CLIENT,
            user_id,
        )
        token = issuer.access_token(
            db, new_session(db, user_id, CODE_GRANT, _TOKEN_COMMAND_CLIENT, "email"), CODE_GRANT
        )
        db.execute("delete from auth.oauth_authorizations where id = %s", [request["id"]])
    return token


def sign_in_link(db: Connection, email: str) -> str:
    """A link that signs a browser in once, within the hour. It replaces the account's earlier one."""
    with db.transaction():
        secret = new_link_secret(db, ensure_account(db, email), "recovery_token")
        query = urlencode({"token_hash": secret, "type": "magiclink", "email": email, "next": "/app"}, safe="/")
        return f"{_public_url(db)}/auth/confirm?{query}"


def new_link_secret(db: Connection, user_id: UUID | str, token_type: str) -> str:
    secret = secrets.token_hex(28)
    db.execute(
        """
        insert into auth.one_time_tokens (user_id, token_type, token_hash) values (%s, %s, %s)
        on conflict (user_id, token_type) do update set token_hash = excluded.token_hash, created_at = default
        """,
        [user_id, token_type, sha256_hex(secret)],
    )
    # Auth keeps a copy in the column of the same name, which our trigger on unconfirmed accounts watches.
    db.execute(f"update auth.users set {token_type} = %s where id = %s", [sha256_hex(secret), user_id])
    return secret


def _public_url(db: Connection) -> str:
    deployment = find_row(db, "select audience from duebook.deployment")
    if deployment is None:
        raise SetupError("The local stack has not run yet. Start it with `duebook dev`.")
    return str(deployment["audience"]).removesuffix("/mcp")
