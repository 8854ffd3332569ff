"""Reading a tool call's body within the limits on size, time and nesting."""

import asyncio
from typing import Any

from pydantic_core import from_json
from starlette.requests import ClientDisconnect
from starlette.types import Receive

from duebook.domain import limits
from duebook.domain.errors import Refused

_BODY_SECONDS = 30


class BodyTooLarge(Refused):
    def __init__(self, most: int) -> None:
        super().__init__(f"A request may hold at most {most // 2**20} MB. Send less at a time.")


async def read_body(receive: Receive, declared_length: str | None, most: int) -> bytes:
    if declared_length and int(declared_length) > most:
        raise BodyTooLarge(most)
    body = bytearray()
    try:
        async with asyncio.timeout(_BODY_SECONDS):
            while True:
                message = await receive()
                if message["type"] == "http.disconnect":
                    raise ClientDisconnect
                body += message.get("body", b"")
                if len(body) > most:
                    raise BodyTooLarge(most)
                if not message.get("more_body"):
                    return bytes(body)
    except TimeoutError:
        raise Refused(f"The request did not arrive within {_BODY_SECONDS} seconds.") from None


def parse_json(body: bytes) -> Any:
    """None if it is not JSON, which the MCP transport then words."""
    try:
        value = from_json(body)  # as the transport does, so that nothing it reads escapes the limit
    except ValueError as error:
        if "recursion limit" not in str(error):
            return None
    else:
        if body.count(b"{") + body.count(b"[") <= limits.JSON_DEPTH or not _is_too_deep(value):
            return value
    raise Refused(f"JSON may nest at most {limits.JSON_DEPTH} deep.")


def _is_too_deep(value: Any) -> bool:
    level = [value]
    for _ in range(limits.JSON_DEPTH + 1):
        containers = [item.values() if type(item) is dict else item for item in level if type(item) in (dict, list)]
        if not containers:
            return False
        level = [item for container in containers for item in container]
    return True
