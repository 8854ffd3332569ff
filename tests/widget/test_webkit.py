import os
import shutil

import pytest

from tests.support import wait_until
from tests.support.calls import add
from tests.widget.hosts import READ_STORE, stored
from tests.widget.webkit import ENTER, running_webkit

pytestmark = [pytest.mark.browser, pytest.mark.slow]


@pytest.fixture
def webkit(tmp_path):
    if not (shutil.which("WebKitWebDriver") and shutil.which("xvfb-run")):
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("there is no WebKitWebDriver or Xvfb on PATH")
    with running_webkit(tmp_path) as running:
        yield running


def test_the_main_path_and_signing_out(webkit, stack, user, tmp_path):
    add(user, "Secret")
    webkit.open(stack.sign_in_link(user.email))
    webkit.click("main button")
    webkit.type(".add textarea", f"Cake friday 3pm{ENTER}")
    assert wait_until(lambda: stored(user).get("Cake"))["due"] == "2027-01-08T15:00"

    webkit.click(".body", "Cake")
    webkit.type("textarea.notes", "Lemon")
    (tmp_path / "editor.png").write_bytes(webkit.screenshot())
    assert webkit.value("getComputedStyle(document.querySelector('select')).appearance") == "none"
    webkit.click("dialog button", "Save")
    wait_until(lambda: stored(user)["Cake"].get("notes") == "Lemon")
    webkit.click(".check input", "Cake")
    wait_until(lambda: stored(user, status="all")["Cake"]["completed"])
    webkit.click(".entry", "Calendar")
    wait_until(lambda: len(webkit.texts(".day")) == 35)
    wait_until(lambda: not webkit.value(f"({READ_STORE})('actions')"))
    wait_until(lambda: "Secret" in webkit.value(f"({READ_STORE})('snapshot')"))
    wait_until(lambda: webkit.value("caches.match('/app').then(page => !!page)"))

    webkit.open(f"{stack.url}/account")
    webkit.click("button", "Sign out")
    wait_until(lambda: webkit.value("location.pathname") != "/account")
    wait_until(lambda: webkit.value("caches.keys()") == [])
    wait_until(lambda: webkit.value(f"({READ_STORE})('snapshot')") == "")
    webkit.open(f"{stack.url}/app")
    assert webkit.value("location.pathname") == "/sign-in"
