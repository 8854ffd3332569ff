from contextlib import ExitStack

import pytest

from tests.web.visitor import Visitor


@pytest.fixture
def browser_of(stack):
    """Signs a user in to the account pages, over plain HTTP."""
    with ExitStack() as visitors:
        yield lambda user: visitors.enter_context(Visitor(stack)).sign_in(user.email)


@pytest.fixture
def export_of(browser_of):
    """Downloads a user's export."""
    return lambda user, name="json": (
        browser_of(user).get("/account/export", params={"format": name}).raise_for_status().text
    )
