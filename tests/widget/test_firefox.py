import os
import shutil

import pytest

from tests.support import wait_until
from tests.widget.firefox import ENTER, running_firefox
from tests.widget.hosts import READ_STORE, share, stored

pytestmark = [pytest.mark.browser, pytest.mark.slow]


@pytest.fixture
def firefox(tmp_path):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if not program:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("there is no Firefox on PATH")
    with running_firefox(program, tmp_path) as running:
        yield running


def test_the_main_path(firefox, stack, user, ben):
    def shows(*titles):
        wait_until(lambda: firefox.texts("main .row .title") == list(titles), 15)

    user.call("add_todos", todos=[{"title": title, "list": "Shop"} for title in ("Milk", "Tea")])
    share(user, ben, "Shop")
    firefox.open(stack.sign_in_link(user.email))
    firefox.click("main button")
    wait_until(lambda: firefox.value("location.pathname") == "/app")
    firefox.click(".entry", "Shop")

    firefox.click(".add textarea")
    firefox.type("Cake friday 3pm #party")
    assert len(firefox.texts(".chips .chip")) == 2
    firefox.type(ENTER)
    assert wait_until(lambda: stored(user).get("Cake"))["due"] == "2027-01-08T15:00"
    firefox.drag(".body", "Cake", -125)
    shows("Cake", "Milk", "Tea")
    ben.call("add_todo", title="Jam", list="Shop")
    shows("Cake", "Milk", "Tea", "Jam")

    firefox.click(".body", "Tea")
    firefox.click("textarea.notes")
    firefox.type("Green")
    firefox.value("history.back()")
    wait_until(lambda: stored(user)["Tea"].get("notes") == "Green")
    # The server has an edit before the device knows so, and has stored the outcome.
    wait_until(lambda: not firefox.value(f"({READ_STORE})('actions')"))

    firefox.click(".segments button", "Board")
    wait_until(lambda: len(firefox.texts(".column .title")) == 4)
    firefox.click(".segments button", "List")

    wait_until(
        lambda: firefox.value("caches.match('/app').then(page => !!page && !!navigator.serviceWorker.controller)")
    )
    firefox.set_offline(True)
    firefox.click(".check input", "Milk")
    wait_until(lambda: firefox.value("localStorage['duebook-unsent']"))
    firefox.reload()
    shows("Cake", "Tea", "Jam", "Milk")
    assert not stored(user)["Milk"]["completed"]
    firefox.set_offline(False)
    wait_until(lambda: stored(user)["Milk"]["completed"])
    assert firefox.errors == []
