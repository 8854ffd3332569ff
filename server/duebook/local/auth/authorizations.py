"""The user's side of an OAuth request: seeing it, deciding it, and taking a grant back."""

from typing import Literal

from mcp.server.auth.provider import construct_redirect_uri
from pydantic import BaseModel

from duebook.local.auth.clients import client_json
from duebook.local.auth.errors import AuthError, invalid
from duebook.local.auth.issuing import record_consent
from duebook.local.auth.request import AuthRequest
from duebook.local.auth.rows import Row, all_rows, find_row, one_row


class Decision(BaseModel):
    action: Literal["approve", "deny"]


def get_authorization(call: AuthRequest) -> Row:
    """Binds the request to the user, and approves it at once if they have already allowed as much."""
    user, _ = call.signed_in()
    request = _pending_request(call, owners=(user["id"], None))
    if request["user_id"] is None:
        call.db.execute("update auth.oauth_authorizations set user_id = %s where id = %s", [user["id"], request["id"]])
        consent = find_row(
            call.db,
            "select scopes from auth.oauth_consents where user_id = %s and client_id = %s and revoked_at is null",
            user["id"],
            request["client_id"],
        )
        if consent and set(request["scope"].split()) <= set(consent["scopes"].split()):
            return _approve(call, request)
    return {
        "authorization_id": request["authorization_id"],
        "redirect_uri": request["redirect_uri"],
        "client": client_json(call.db, request["client_id"]),
        "user": {"id": user["id"], "email": user["email"]},
        "scope": request["scope"],
    }


def decide(call: AuthRequest) -> Row:
    user, _ = call.signed_in()
    decision = call.body(Decision)
    request = _pending_request(call, owners=(user["id"],))
    if decision.action == "approve":
        record_consent(call.db, user["id"], request["client_id"], request["scope"])
        return _approve(call, request)
    call.db.execute("update auth.oauth_authorizations set status = 'denied' where id = %s", [request["id"]])
    return _redirect_to_client(request, error="access_denied", error_description="User denied the request")


def list_grants(call: AuthRequest) -> list[Row]:
    user, _ = call.signed_in()
    consents = all_rows(
        call.db,
        """
        select consent.* from auth.oauth_consents consent join auth.oauth_clients client on client.id = client_id
        where user_id = %s and revoked_at is null and deleted_at is null order by granted_at desc
        """,
        user["id"],
    )
    return [
        {
            "client": client_json(call.db, consent["client_id"]),
            "scopes": consent["scopes"].split(),
            "granted_at": consent["granted_at"],
        }
        for consent in consents
    ]


def revoke_grant(call: AuthRequest) -> None:
    user, _ = call.signed_in()
    grant = [user["id"], call.query("client_id")]
    revoked = call.db.execute(
        """
        update auth.oauth_consents set revoked_at = now()
        where user_id = %s and client_id = %s and revoked_at is null
        """,
        grant,
    )
    if not revoked.rowcount:
        raise AuthError(404, "oauth_consent_not_found", "No active grant found for this client")
    call.db.execute("delete from auth.sessions where user_id = %s and oauth_client_id = %s", grant)


def _pending_request(call: AuthRequest, owners: tuple[object, ...]) -> Row:
    request = find_row(
        call.db,
        "select * from auth.oauth_authorizations where authorization_id = %s and expires_at > now() for update",
        call.request.path_params["authorization_id"],
    )
    if request and request["status"] != "pending":
        raise invalid("authorization request is no longer pending")
    if request is None or request["user_id"] not in owners:
        raise AuthError(404, "oauth_authorization_not_found", "authorization not found")
    return request


def _approve(call: AuthRequest, request: Row) -> Row:
    approved = one_row(
        call.db,
        """
        update auth.oauth_authorizations
        set status = 'approved', approved_at = now(), authorization_code = gen_random_uuid()
        where id = %s returning authorization_code
        """,
        request["id"],
    )
    return _redirect_to_client(request, code=approved["authorization_code"])


def _redirect_to_client(request: Row, **outcome: str) -> Row:
    return {"redirect_url": construct_redirect_uri(request["redirect_uri"], **outcome, state=request["state"])}
