"""Duebook's own OAuth endpoints. Tests that take `any_stack` run before the stand-in and before real Auth."""

import json
from contextlib import ExitStack, contextmanager
from types import SimpleNamespace

import pytest

from duebook.app import create_app
from duebook.network.listening import listen, uvicorn_options
from tests.support.https import LOOPBACK, https_site, loopback_client
from tests.support.oauth_client import OAuthClient
from tests.support.stack import serving
from tests.web.conftest import assistant_with, member, new_page, new_visitor, page, visitor  # noqa: F401


@pytest.fixture
def client(any_stack):
    return OAuthClient(any_stack).register()


@pytest.fixture
def opens_mcp(assistant_with):  # noqa: F811
    def opens(tokens):
        status = assistant_with(tokens["access_token"]).post("tools/list").status_code
        assert status in (200, 401)
        return status == 200

    return opens


@contextmanager
def running_replica(stack, guarded=None, **changes):
    """A second server of the same deployment. It runs in this process, so that it can reach only loopback sites."""
    settings = stack.settings.model_copy(update=changes)
    app = create_app(settings, guarded=guarded or loopback_client())
    with listen(LOOPBACK, 0) as listener, serving(app, listener, **uvicorn_options(settings)):
        yield SimpleNamespace(url=f"http://{LOOPBACK}:{listener.getsockname()[1]}", settings=settings)


@pytest.fixture(scope="session")
def replica(any_stack):
    with running_replica(any_stack) as running:
        yield running


@pytest.fixture
def member_at_replica(member, replica):  # noqa: F811
    member.base_url = replica.url
    return member


@pytest.fixture
def publish():
    """Serves a client's metadata document at `site.client_id`. `site.document` and `site.status` may be changed."""

    def start(**document):
        site = sites.enter_context(https_site(lambda _: (site.status, {}, json.dumps(site.document).encode())))
        site.client_id, site.status = f"{site.url}/client.json", 200
        site.document = {"client_id": site.client_id} | document
        return site

    with ExitStack() as sites:
        yield start
