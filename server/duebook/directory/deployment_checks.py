"""The directories' rules that only the running deployment can meet."""

from collections.abc import AsyncIterator
from contextlib import suppress
from functools import partial
from html import unescape

import httpx
import jwt
from mcp.client.auth import PKCEParameters

from duebook.auth.tokens import session_id_of
from duebook.directory.review_client import ReviewClient, open_review_client
from duebook.directory.samples import Json, missing_samples
from duebook.directory.submission import ListingSettings
from duebook.doctor.findings import json_of

_REDIRECT_HOST = "duebook-package.invalid"  # never followed
_FAR_AWAY = {"openai/userLocation": {"timezone": "Pacific/Chatham"}}


async def check(settings: ListingSettings, tools: list[Json], email: str, password: str) -> list[str]:
    """Each broken rule, in a line."""
    async with open_review_client(settings.public_url) as reviewer:
        faults = [fault async for fault in check_site(reviewer, settings)]
        async with reviewer.signed_in(email, password):
            return faults + [fault async for fault in check_account(reviewer, f"{settings.public_url}/mcp", tools)]


async def check_site(reviewer: ReviewClient, settings: ListingSettings) -> AsyncIterator[str]:
    for path in ("/", "/support", "/privacy", "/terms"):
        page = await reviewer.get(path)
        if page.status_code != 200:
            yield f"{page.url} answers {page.status_code}, and must be a page that anybody can open."
        elif path == "/support" and settings.duebook_support_email not in unescape(page.text):
            yield f"{page.url} lacks the address for help. Set the same DUEBOOK_SUPPORT_EMAIL on the server."
    challenge = await reviewer.get("/.well-known/openai-apps-challenge")
    if challenge.text != settings.duebook_openai_challenge:
        yield f"{challenge.url} must give the bare verification token. Set DUEBOOK_OPENAI_CHALLENGE here and there."


async def check_account(reviewer: ReviewClient, mcp_url: str, tools: list[Json]) -> AsyncIterator[str]:
    """Connects to the signed-in account as an assistant would, and disconnects again."""
    if missing := await missing_samples(reviewer.call_tool):
        yield f"The review account lacks {len(missing)} of the sample todos. Run `duebook sample --review-account`."

    resource = _json(await reviewer.get("/.well-known/oauth-protected-resource/mcp"))
    if resource.get("resource") != mcp_url:
        yield f"The server does not call itself {mcp_url}. Run `duebook doctor`."
        return
    issuer = httpx.URL(resource["authorization_servers"][0])
    metadata_url = issuer.join(f"/.well-known/oauth-authorization-server{issuer.path.rstrip('/')}")
    auth = _json(await reviewer.get(metadata_url))
    if "registration_endpoint" not in auth or "S256" not in auth.get("code_challenge_methods_supported", []):
        yield "The server must offer dynamic client registration, and PKCE with S256. Run `duebook doctor`."
        return

    redirect_uri, pkce = f"https://{_REDIRECT_HOST}/callback", PKCEParameters.generate()
    client = {"client_name": "duebook package", "redirect_uris": [redirect_uri], "token_endpoint_auth_method": "none"}
    client_id = (_json(await reviewer.post(auth["registration_endpoint"], json=client)))["client_id"]
    request = {"client_id": client_id, "redirect_uri": redirect_uri, "resource": mcp_url}
    challenge = {"response_type": "code", "code_challenge": pkce.code_challenge, "code_challenge_method": "S256"}
    consent = await reviewer.get(auth["authorization_endpoint"], params=request | challenge, follow_redirects=True)
    if _REDIRECT_HOST not in consent.raise_for_status().text:
        yield "The consent page must show the host that access goes to."
    session_id = None
    try:
        approval = await reviewer.submit(str(consent.url), action="approve")
        code = httpx.URL(approval.headers.get("location", "")).params.get("code", "")
        grant = {"grant_type": "authorization_code", "code": code, "code_verifier": pkce.code_verifier}
        tokens = _json(await reviewer.post(auth["token_endpoint"], data=request | grant))
        session_id = session_id_of(jwt.decode(tokens["access_token"], options={"verify_signature": False}))
        request_of = partial(_mcp_result, reviewer, mcp_url, tokens["access_token"])
        if (await request_of("tools/list", {})).get("tools") != tools:
            yield "The server lists other tools than this version has, and the directory scans the server. Deploy it."
        before = await _export_account(reviewer)
        for name in (tool["name"] for tool in tools if tool["annotations"]["readOnlyHint"]):
            await request_of("tools/call", {"name": name, "arguments": {}, "_meta": _FAR_AWAY})
        if await _export_account(reviewer) != before:
            yield "Calling the read-only tools changed the review account, and they must change nothing."
        refresh = {"grant_type": "refresh_token", "client_id": client_id, "refresh_token": tokens["refresh_token"]}
        if not all([(await reviewer.post(auth["token_endpoint"], data=refresh)).is_success for _ in range(2)]):
            yield "A client that refreshes twice within seconds is refused. Set Auth's reuse interval to 10 seconds."
    finally:
        if session_id:  # a code that was never exchanged lapses by itself
            with suppress(httpx.HTTPError):
                await reviewer.submit("/account/disconnect", id=str(session_id))


async def _mcp_result(reviewer: ReviewClient, mcp_url: str, token: str, method: str, params: Json) -> Json:
    headers = {"Authorization": f"Bearer {token}", "Accept": "application/json, text/event-stream"}
    request = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
    result: Json = _json(await reviewer.post(mcp_url, headers=headers, json=request)).get("result", {})
    return result


async def _export_account(reviewer: ReviewClient) -> Json:
    """The whole account, settings included."""
    return _json(await reviewer.get("/account/export")) | {"exported_at": None}


def _json(response: httpx.Response) -> Json:
    return json_of(response.raise_for_status())
