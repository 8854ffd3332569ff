"""Which tokens are meant for us. Whether their session still lives is the database's check."""

import time
from collections import OrderedDict
from collections.abc import Callable
from hashlib import sha256
from typing import Any, TypeVar, cast
from uuid import UUID

import httpx
import jwt

from duebook.auth.signing_keys import ALGORITHMS, SigningKeys
from duebook.domain.caller import AssistantCaller, BrowserCaller, Caller
from duebook.domain.errors import SessionEnded
from duebook.settings import Settings

CallerT = TypeVar("CallerT", bound=Caller)

BROWSER_AUDIENCE = "authenticated"
# The access token hook puts this before the id of an assistant's session, so that Auth cannot read it.
ASSISTANT_SESSION_PREFIX = "uuid:"
CACHED_TOKENS = 4_000
_BAD_TOKEN = "The access token is not valid for this server."


def session_id_of(claims: dict[str, Any]) -> UUID:
    return UUID(str(claims["session_id"]).removeprefix(ASSISTANT_SESSION_PREFIX))


class TokenVerifier:
    """Raises SessionEnded for a bad token, and Unavailable when Auth's keys cannot be had."""

    def __init__(self, settings: Settings, http: httpx.AsyncClient, now: Callable[[], float] = time.time) -> None:
        self._issuer, self._mcp_url, self._now = settings.issuer, settings.mcp_url, now
        self._verified: OrderedDict[tuple[str, bytes], tuple[Caller, float]] = OrderedDict()
        self._keys = SigningKeys(
            f"{settings.auth_url}/.well-known/jwks.json", http, now, on_withdrawal=self._verified.clear
        )

    async def verify_client(self, token: str) -> AssistantCaller:
        """A bearer token on /mcp."""
        return await self._verify(
            token, self._mcp_url, lambda claims: AssistantCaller(claims["sub"], claims["session_id"])
        )

    async def verify_browser(self, token: str) -> BrowserCaller:
        """The token in a browser's cookie."""
        return await self._verify(token, BROWSER_AUDIENCE, self._browser_caller)

    def _browser_caller(self, claims: dict[str, Any]) -> BrowserCaller:
        """An assistant's claims give it away. Should one lack them, the database refuses it."""
        if claims.get("client_id") or self._mcp_url in claims["aud"]:
            raise SessionEnded(_BAD_TOKEN)
        return BrowserCaller(claims["sub"], claims["session_id"], claims.get("email") or "")

    async def _verify(self, token: str, audience: str, caller_of: Callable[[dict[str, Any]], CallerT]) -> CallerT:
        key = audience, sha256(token.encode()).digest()  # a twentieth of the token's size
        remembered = self._verified.get(key)
        if remembered and self._now() < remembered[1]:
            return cast(CallerT, remembered[0])
        claims = await self._claims(token, audience)
        caller = caller_of(claims)
        self._verified[key] = caller, min(float(claims["exp"]), self._keys.fresh_until)
        if len(self._verified) > CACHED_TOKENS:
            self._verified.popitem(last=False)
        return caller

    async def _claims(self, token: str, audience: str) -> dict[str, Any]:
        try:
            header = jwt.get_unverified_header(token)
            key = await self._keys.find(header["kid"]) if header["alg"] in ALGORITHMS else None
            if key is None:
                raise SessionEnded(_BAD_TOKEN)
            claims = jwt.decode(
                token,
                key,
                algorithms=[key.algorithm_name],
                audience=audience,
                issuer=self._issuer,
                # Auth's clock may run a little ahead of ours, which would make a new token's `iat` lie in the future.
                options={"require": ["iss", "exp", "aud", "sub", "session_id"], "verify_iat": False},
            )
            return claims | {"sub": str(UUID(str(claims["sub"]))), "session_id": str(session_id_of(claims))}
        except jwt.ExpiredSignatureError:
            raise SessionEnded("The access token has expired.") from None
        except (jwt.InvalidTokenError, KeyError, ValueError):
            raise SessionEnded(_BAD_TOKEN) from None
