import httpx
import pytest

from tests.events.receiver import webhook_receiver
from tests.reminders.conftest import _ringing, ben, ringing  # noqa: F401
from tests.support.user import User
from tests.web.mocks import NO_TLS


@pytest.fixture(scope="module")
def receiver():
    with webhook_receiver() as running:
        yield running


@pytest.fixture
def ann(ringing):  # noqa: F811
    ann = ringing.user("Ann")
    ann.call("update_settings", email_reminders="off")
    return ann


@pytest.fixture
def agent(ringing, ann):  # noqa: F811
    """Another connection to Ann's account."""
    with httpx.Client(timeout=60, verify=NO_TLS) as http:
        yield User(http, f"{ringing.stack.url}/mcp", ringing.stack.token(ann.email), ringing.stack.server_url)


@pytest.fixture
def heard(ringing):  # noqa: F811
    """The titles in all the events that a hook has got since it was last asked, in the alphabet's order."""

    def titles(hook):
        ringing.settle()
        return sorted(todo["title"] for event in hook.take() for todo in event["data"]["tasks"])

    return titles
