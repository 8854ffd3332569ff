"""Clients whose ID is the URL of their metadata document: fetching, checking and caching it."""

from duebook.auth.client_metadata import ClientMetadata, invalid_metadata, read_metadata
from duebook.auth.oauth_error import OAuthError
from duebook.auth.redirects import is_listed
from duebook.db.oauth import AuthRecords
from duebook.domain.errors import Unavailable
from duebook.network.guarded_client import FetchError, GuardedClient, Unreachable, https_url

_URL_CHARACTERS = 500
_DOCUMENT_BYTES = 16 * 1024
_DOCUMENT_SECONDS = 5
_LOOPBACK = ["http://localhost/callback", "http://127.0.0.1/callback"]
# For a server that their sites have never let in. The documents of 2026-10-22, as recorded in the test fixtures
# of github.com/allisonmahmood/patchy-cloud (packages/auth).
KNOWN_CLIENTS = {
    "https://claude.ai/oauth/mcp-oauth-client-metadata": ("Claude", ["https://claude.ai/api/mcp/auth_callback"]),
    "https://claude.ai/oauth/claude-code-client-metadata": ("Claude Code", _LOOPBACK),
    "https://chatgpt.com/oauth/client.json": ("ChatGPT", ["https://chatgpt.com/connector_platform_oauth_redirect"]),
    "https://chatgpt.com/oauth/codex/client.json": ("Codex", _LOOPBACK),
}


def is_document_url(client_id: str) -> bool:
    return client_id.startswith("https://")


async def load_document(records: AuthRecords, guarded: GuardedClient, url: str, redirect_uri: str) -> ClientMetadata:
    """From the cache if that is fresh and lists `redirect_uri`. While the site fails, the last good copy serves."""
    try:
        _check_document_url(url)
        cached = await records.cached_document(url)
        last_good = read_metadata(cached.body.encode()) if cached else _known_client(url)
        if cached and cached.is_fresh and last_good and is_listed(redirect_uri, last_good.redirect_uris):
            return last_good
        try:
            document = await _fetch(guarded, url)
        except Unavailable:
            if last_good:
                return last_good
            raise
        except OAuthError:
            await records.cache_document(url, None)  # it was withdrawn, and a later outage must not bring it back
            raise
    except FetchError as error:
        raise invalid_metadata(f"The app's metadata could not be read. {error}") from None
    await records.cache_document(url, document.model_dump_json())
    return document


def _known_client(url: str) -> ClientMetadata | None:
    known = KNOWN_CLIENTS.get(url)
    return ClientMetadata(client_name=known[0], redirect_uris=known[1]) if known else None


async def _fetch(guarded: GuardedClient, url: str) -> ClientMetadata:
    try:
        answer = await guarded.request(
            "GET", url, headers={"Accept": "application/json"}, most_bytes=_DOCUMENT_BYTES, seconds=_DOCUMENT_SECONDS
        )
    except Unreachable as error:
        raise Unavailable(f"The app's metadata could not be read: {error} Try again in a moment.") from None
    if answer.status in (403, 429) or answer.status >= 500:  # 403 is a bot filter that distrusts our address
        raise Unavailable(f"The app's site answered {answer.status} for its metadata. Try again in a moment.")
    if answer.status != 200:
        raise invalid_metadata(f"The app's site answered {answer.status} for its metadata.")

    document = read_metadata(answer.body)
    if document.client_id != url:
        raise invalid_metadata("The client_id in the app's metadata is not the address that it was read from.")
    # A public document can hold no secret, and Auth cannot check a signed assertion.
    methods = [document.token_endpoint_auth_method or "none", *(document.token_endpoint_auth_methods_supported or [])]
    if "none" not in methods:
        raise invalid_metadata("The app's metadata must allow the token_endpoint_auth_method none.")
    return document


def _check_document_url(url: str) -> None:
    https_url(url)
    if len(url) > _URL_CHARACTERS or not url.isascii() or "#" in url or "\\" in url:
        raise invalid_metadata(f"A client ID may hold {_URL_CHARACTERS} ASCII characters, and no fragment.")
    segments = url.partition("?")[0].split("/")[3:]
    if not any(segments) or {".", ".."} & set(segments):
        raise invalid_metadata("A client ID that is a URL needs a path, without . or .. in it.")
