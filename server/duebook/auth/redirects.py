"""A client's return addresses: which are safe, which count as the same, and how to show one to a person."""

import re
from typing import NamedTuple

from pydantic import AnyUrl, ValidationError

from duebook.auth.oauth_error import OAuthError

_LOOPBACK = re.compile(r"^(http://(?:127\.0\.0\.1|localhost|\[::1\]))(?::[0-9]{1,5})?(?=[/?]|\Z)")
# No fragment, no user name, and nothing that parsers read differently. Auth stores the list with commas between.
_PLAIN = re.compile(r"(?!.*[\s\\#,])[a-z][a-z0-9+.-]*://[^/?@]+([/?].*)?", re.IGNORECASE | re.DOTALL)
_SCRIPTABLE_SCHEMES = ("javascript", "data", "file", "vbscript", "about", "blob")
_MOST_CHARACTERS = 1000


class Destination(NamedTuple):
    host: str
    on_this_device: bool


def check_redirect(uri: str) -> None:
    parsed = _parsed(uri)
    if (
        not (parsed and _PLAIN.fullmatch(uri) and uri.isprintable() and len(uri) <= _MOST_CHARACTERS)
        or parsed.scheme in _SCRIPTABLE_SCHEMES
        or (parsed.scheme == "http" and not is_loopback(uri))
    ):
        raise OAuthError(
            "invalid_redirect_uri",
            "A redirect URI must be https://, http:// on loopback, or an app's own scheme. It needs a host, and at "
            f"most {_MOST_CHARACTERS} characters with no user name, fragment, space or comma.",
        )


def is_loopback(uri: str) -> bool:
    return bool(_LOOPBACK.match(uri))


def without_loopback_port(uri: str) -> str:
    """An app listens on whichever port is free (RFC 8252). Nothing else of its address may change."""
    return _LOOPBACK.sub(r"\1", uri)


def is_listed(uri: str, listed: list[str]) -> bool:
    return without_loopback_port(uri) in map(without_loopback_port, listed)


def destination_of(uri: str) -> Destination | None:
    """The host that a browser would visit, in punycode, or the app that it would open."""
    if not (parsed := _parsed(uri)):
        return None
    if parsed.scheme in ("https", "http"):
        return Destination(str(parsed.host), is_loopback(uri))
    return Destination(f"{parsed.scheme}://{parsed.host}", on_this_device=True)


def _parsed(uri: str) -> AnyUrl | None:
    try:
        return AnyUrl(uri)  # by the browsers' own rules
    except ValidationError:
        return None
