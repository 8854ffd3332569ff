"""The fixtures that every area's tests share. Postgres and Node install themselves on first use."""

import gc
import os
import shutil
import sys
from functools import cache

import httpx
import pytest
from argon2 import PasswordHasher, profiles
from hypothesis import HealthCheck, settings
from playwright.sync_api import expect

from duebook.local.auth import passwords
from duebook.local.conda import ensure_program
from tests.support.cli import Cli
from tests.support.clock import START, Clock
from tests.support.playwright import running_playwright
from tests.support.postgres import disposable_postgres
from tests.support.stack import running_stack

pytest_plugins = ["tests.support.real_auth"]

settings.register_profile(
    "duebook",
    derandomize=True,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("duebook")
expect.set_options(timeout=15_000)

_clock = Clock()
# Hashing is slow on purpose, and the tests sign in hundreds of times.
passwords._hasher = PasswordHasher.from_parameters(profiles.CHEAPEST)
# Each new client would load the certificate store, which takes as long as ten calls.
httpx._transports.default.create_ssl_context = cache(httpx.create_ssl_context)
# Many images turn the bytecode cache off. Each process that a test starts would then compile Duebook again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False
gc.set_threshold(20_000)  # as the `duebook` command does


@pytest.hookimpl(wrapper=True)
def pytest_xdist_auto_num_workers():
    """One more than there are cores, as a worker spends part of its time waiting."""
    return (yield) + 1


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "browser" in item.fixturenames:
            item.add_marker("browser")
        if "cli" in item.fixturenames or item.path.parent.name == "operations":
            item.add_marker("slow")
        if item.path.parent.name == "interop":
            item.add_marker("interop")


def pytest_collection_finish():
    gc.freeze()  # all that is loaded by now stays, so no collection need walk it


@pytest.fixture(autouse=True)
def clock():
    """What the stack takes for now. Tokens and sessions use real time."""
    _clock.set(START)
    return _clock


@pytest.fixture(scope="session")
def postgres(tmp_path_factory):
    with disposable_postgres(tmp_path_factory.mktemp("postgres")) as running:
        yield running


@pytest.fixture(scope="session")
def run_stack(postgres, tmp_path_factory):
    """`with run_stack(duebook_rate_limit="3/minute") as stack:` serves another stack, on a database of its own."""
    return lambda **overrides: running_stack(postgres, tmp_path_factory.mktemp("stack"), _clock, **overrides)


@pytest.fixture(scope="session")
def stack(run_stack):
    with run_stack(duebook_rate_limit="1000000/minute") as running:
        yield running


@pytest.fixture(scope="session")
def new_user(stack):
    return stack.new_user


@pytest.fixture
def cli(tmp_path):
    return Cli(tmp_path)


@pytest.fixture(scope="session")
def launch_chromium():
    """Starts the first of these programs that is on PATH."""

    def launch(*names):
        if not (program := next(filter(None, map(shutil.which, names)), None)):
            (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("there is no Chromium on PATH")
        flags = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
        return playwright.chromium.launch(executable_path=program, args=flags)

    with running_playwright() as playwright:
        yield launch


@pytest.fixture(scope="session")
def browser(launch_chromium):
    """The headless shell opens a page for a quarter of the whole browser's CPU."""
    with launch_chromium("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome") as chromium:
        yield chromium


@pytest.fixture
def page(browser):
    with browser.new_context() as context:
        yield context.new_page()


@pytest.fixture(scope="session")
def node():
    """The folder that holds a current `node` and `npm`."""
    return ensure_program("nodejs 26.*")
