"""Round trips to Postgres for a whole HTTP request, session check included, counted on the wire."""

import re

import httpx
import pytest

from benchmarks.delay_proxy import delay_proxy
from benchmarks.tour import tour
from duebook.app import create_app
from duebook.domain.limits import BATCH_ITEMS
from duebook.network.listening import listen, uvicorn_options
from duebook.settings import Settings
from tests.support.stack import serving
from tests.support.user import User


@pytest.fixture(scope="module")
def far_user(stack, new_user):
    """Makes a user of a second server, which reaches the stack's database through the counting proxy."""
    with delay_proxy(stack.server_url, 0.01) as proxy, listen("127.0.0.1", 0) as listener, httpx.Client() as http:
        settings = Settings(_env_file=None, **stack.settings.model_dump() | {"database_url": proxy.url})
        url = f"http://127.0.0.1:{listener.getsockname()[1]}/mcp"
        with serving(create_app(settings), listener, **uvicorn_options(settings)):
            yield lambda: Counted(User(http, url, new_user(timezone="Asia/Tokyo").token), proxy)


class Counted:
    def __init__(self, user, proxy):
        self.user, self._proxy, self.trips = user, proxy, {}
        # The server opens a connection, and purges old trash, when it starts.
        for _ in range(3):
            user.call("list_todos")

    def call(self, step, tool, arguments):
        before = self._proxy.round_trips
        reply = self.user.call(tool, **arguments)
        self.trips[step] = self._proxy.round_trips - before
        return reply.data


def test_listing_and_adding_take_one(far_user):
    counted = far_user()
    counted.call("add", "add_todo", {"title": "Buy milk"})
    counted.call("list", "list_todos", {"limit": 20})
    counted.call("list by the user's today", "list_todos", {"due_to": "tomorrow", "overdue": True})
    assert set(counted.trips.values()) == {1}, counted.trips


@pytest.mark.parametrize("batch", [1, BATCH_ITEMS])
def test_every_tool_takes_at_most_three_whatever_its_batch(far_user, batch):
    owner, guest = far_user(), far_user()
    tour(owner.call, guest.call, batch, "Garden")
    trips = owner.trips | guest.trips
    assert {step: count for step, count in trips.items() if not 1 <= count <= 3} == {}
    toured = {re.match("`(.+?)`", step)[1] for step in trips}
    assert toured == {tool["name"] for tool in owner.user.rpc("tools/list")["tools"]}
