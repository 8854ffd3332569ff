"""The work of a call, counted on the wire to Postgres."""

from contextlib import contextmanager
from typing import NamedTuple

import httpx

from duebook.app import create_app
from duebook.network.listening import listen, uvicorn_options
from duebook.settings import Settings
from harness.delay_proxy import delay_proxy
from tests.support.stack import serving
from tests.support.user import User


class Cost(NamedTuple):
    round_trips: int
    bytes_loaded: int


@contextmanager
def counted_calls(stack, clock, user):
    """Gives a function that makes a call through a second server, which has no sender to add to the count."""
    with (
        delay_proxy(stack.server_url, 0.002) as proxy,
        listen("127.0.0.1", 0) as listener,
        httpx.Client(timeout=60) as http,
    ):
        settings = Settings(_env_file=None, **stack.settings.model_dump() | {"database_url": proxy.url})
        counted = User(http, f"http://127.0.0.1:{listener.getsockname()[1]}/mcp", user.token)

        def cost_of(tool, /, **arguments):
            round_trips, bytes_loaded = proxy.round_trips, proxy.bytes_loaded
            counted.call(tool, **arguments)
            return Cost(proxy.round_trips - round_trips, proxy.bytes_loaded - bytes_loaded)

        with serving(create_app(settings, clock), listener, **uvicorn_options(settings)):
            yield cost_of
