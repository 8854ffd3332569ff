import pytest

from tests.caldav.client import Client


@pytest.fixture
def ann(new_user):
    return new_user("Europe/Berlin", "Ann")


@pytest.fixture
def phone(stack, ann):
    return Client(stack, ann)


@pytest.fixture
def inbox(phone):
    return phone.calendars()["Inbox"]
