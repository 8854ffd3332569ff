import pytest

from tests.reminders.ringing import ringing_stack


@pytest.fixture(scope="module")
def _ringing(run_stack):
    with ringing_stack(run_stack) as ringing:
        yield ringing


@pytest.fixture
def ringing(_ringing, clock):
    """The clock starts at noon UTC on Saturday 2027-01-02."""
    _ringing.clock = clock
    yield _ringing
    for table in ("reminders", "computed_reminders", "notifications", "daily_summaries", "subscriptions", "deliveries"):
        _ringing.sql(f"delete from duebook.{table}")


@pytest.fixture
def ann(ringing):
    return ringing.user("Ann")


@pytest.fixture
def phone(ringing, ann):
    return ringing.phone(ann)


@pytest.fixture
def ben(ringing, ann):
    """An editor of Ann's list Home."""
    ben = ringing.user("Ben")
    ringing.share(ann, ben)
    return ben


@pytest.fixture(scope="module")
def browser(launch_chromium):
    """The whole browser, as the headless shell shows no notifications."""
    with launch_chromium("chromium", "chromium-browser", "google-chrome") as chromium:
        yield chromium
