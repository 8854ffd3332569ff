"""Round trips to Postgres for a whole HTTP request, session check included, counted on the wire."""

import httpx
import pytest

from duebook.app import create_app
from duebook.domain.limits import BATCH_ITEMS
from duebook.network.listening import listen, uvicorn_options
from duebook.settings import Settings
from harness.delay_proxy import delay_proxy
from harness.tour import LONGER_STEPS, tour
from tests.support.clock import Clock
from tests.support.stack import serving
from tests.support.user import User


@pytest.fixture(scope="module")
def far_user(stack, new_user):
    """Makes a user of a second server, which reaches the stack's database through the counting proxy."""
    with delay_proxy(stack.server_url, 0.002) as proxy, listen("127.0.0.1", 0) as listener, httpx.Client() as http:
        settings = Settings(_env_file=None, **stack.settings.model_dump() | {"database_url": proxy.url})
        url = f"http://127.0.0.1:{listener.getsockname()[1]}/mcp"
        with serving(create_app(settings, Clock()), listener, **uvicorn_options(settings)):
            yield lambda: Counted(User(http, url, new_user(timezone="Asia/Tokyo").token, stack.server_url), proxy)


class Counted:
    def __init__(self, user, proxy):
        self.user, self._proxy, self.trips = user, proxy, {}
        # The server opens a connection, and purges old trash, when it starts.
        for _ in range(3):
            user.call("list_todos")

    def call(self, step, tool, arguments):
        before = self._proxy.round_trips
        reply = self.user.call(tool, **arguments)
        self.trips[tool, step] = self._proxy.round_trips - before
        return reply.data


@pytest.mark.parametrize("batch", [1, BATCH_ITEMS])
def test_a_read_takes_one_and_a_write_two_whatever_its_batch(far_user, batch):
    owner, guest = far_user(), far_user()
    tour(owner.call, guest.call, batch, "Garden")
    owner.call("by the user's today", "list_todos", {"due_to": "tomorrow", "overdue": True})
    owner.call("timed, in a new list", "add_todo", {"title": "Buy milk", "due": "tomorrowT09:00", "list": "Shops"})
    ((inbox,),) = owner.user.sql("select id from duebook.lists where inbox")
    owner.call("emptying the trash", "empty_trash", {"list_id": inbox})
    trips = owner.trips | guest.trips
    most = {
        tool["name"]: 1 if tool["annotations"]["readOnlyHint"] else 2 for tool in owner.user.rpc("tools/list")["tools"]
    }
    assert {step: count for (tool, step), count in trips.items() if not 1 <= count <= most[tool]} == LONGER_STEPS | {
        "emptying the trash": 4
    }  # in a transaction, for its longer timeout
    assert {tool for tool, _ in trips} == most.keys()
