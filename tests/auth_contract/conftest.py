"""What Duebook assumes of Supabase Auth. Every test that takes `auth` runs against the stand-in and the real one."""

import pytest

from tests.support.auth_api import new_address, ok


@pytest.fixture
def email():
    return new_address()


@pytest.fixture
def signed_in(any_stack, auth, email):
    """The tokens of a new user's browser."""
    return auth.use_sign_in_link(any_stack.sign_in_link(email))


@pytest.fixture
def client(auth):
    return ok(auth.register())
