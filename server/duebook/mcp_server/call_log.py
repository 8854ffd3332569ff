"""One log line and one measurement for each request to /mcp."""

from functools import cache
from typing import Any

from mcp_types.methods import SPEC_CLIENT_METHODS
from prometheus_client import Histogram

from duebook.logs import log
from duebook.mcp_server.catalogue import TOOLS
from duebook.network.metrics import SECONDS_BUCKETS

_CALLS = Histogram("duebook_mcp_seconds", "Requests to /mcp", ["operation", "outcome"], buckets=SECONDS_BUCKETS)


@cache
def _calls(operation: str, outcome: str) -> Histogram:
    return _CALLS.labels(operation, outcome)


def _operation(message: Any) -> str:
    if type(message) is not dict or type(method := message.get("method")) is not str:
        return "other"
    params = message.get("params")
    if method == "tools/call" and type(params) is dict and type(name := params.get("name")) is str and name in TOOLS:
        return name
    return method if method in SPEC_CLIENT_METHODS else "other"


def observe_call(message: Any, user_id: str | None, status: int, failed: bool, seconds: float) -> None:
    operation, outcome = _operation(message), str(status) if status >= 400 else "error" if failed else "ok"
    _calls(operation, outcome).observe(seconds)
    log.info("mcp", operation=operation, outcome=outcome, user=user_id, ms=round(seconds * 1000, 1))
