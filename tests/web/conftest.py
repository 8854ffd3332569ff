from contextlib import ExitStack

import pytest

from tests.support.auth_api import new_address
from tests.support.user import User
from tests.web.journey import PASSWORD
from tests.web.sharing import LIST
from tests.web.visitor import Visitor, own_network


@pytest.fixture
def new_visitor(any_stack):
    with ExitStack() as visitors:
        yield lambda: visitors.enter_context(Visitor(any_stack))


@pytest.fixture
def visitor(new_visitor):
    return new_visitor()


@pytest.fixture
def member(new_visitor):
    """A visitor who is signed in to a new account."""
    return new_visitor().sign_in(new_address())


@pytest.fixture
def address(new_visitor):
    """Of a confirmed account whose password is PASSWORD."""
    return new_visitor().sign_up(new_address(), PASSWORD).email


@pytest.fixture
def assistant_with(any_stack, auth):
    """An MCP client that holds the given token."""
    return lambda token: User(auth, any_stack.settings.mcp_url, token)


@pytest.fixture
def assistant_of(any_stack, assistant_with):
    return lambda email: assistant_with(any_stack.token(email))


@pytest.fixture
def owner(member, assistant_of):
    """The assistant of `member`, who has one todo in LIST."""
    assistant = assistant_of(member.email)
    assistant.call("update_settings", display_name="<b>Ann</b>")
    assistant.call("add_todo", title="Buy milk", list=LIST)
    return assistant


@pytest.fixture
def new_page(browser):
    """Each page is in a browser of its own. Whatever the CSP had to block fails the test."""
    blocked = []

    def open_page(**options):
        context = contexts.enter_context(browser.new_context(extra_http_headers=own_network(), **options))
        context.on("console", lambda said: "Content Security Policy" in said.text and blocked.append(said.text))
        context.set_default_timeout(20_000)
        return context.new_page()

    with ExitStack() as contexts:
        yield open_page
    assert not blocked


@pytest.fixture
def page(new_page):
    return new_page()
