"""WebKit draws its own form controls unless it is told not to."""

import shutil

import pytest

from tests.support import wait_until
from tests.widget.webkit import running_webkit

pytestmark = [pytest.mark.browser, pytest.mark.skipif(not shutil.which("WebKitWebDriver"), reason="needs WebKitGTK")]
LOOKS = """[...document.querySelectorAll("#display_name, select")].map(field => {
    const { borderRadius, borderColor, backgroundColor, fontSize, appearance } = getComputedStyle(field);
    const isNative = field.tagName === "SELECT" && appearance !== "none";
    return [borderRadius, borderColor, backgroundColor, fontSize, field.offsetHeight >= 44, isNative].join();
})"""


def test_selects_look_like_the_text_fields_beside_them(stack, tmp_path):
    user = stack.new_user()
    user.call("save_list", list="Home")
    with running_webkit(tmp_path) as webkit:
        webkit.open(stack.sign_in_link(user.email))
        webkit.click("button", "Sign in")
        wait_until(lambda: webkit.value("location.pathname + ' ' + document.readyState") == "/app complete")
        webkit.open(f"{stack.url}/account")
        wait_until(lambda: webkit.value("location.pathname + ' ' + document.readyState") == "/account complete")
        looks = webkit.value(LOOKS)
        (tmp_path / "account.png").write_bytes(webkit.screenshot())
    assert len(looks) >= 5 and len(set(looks)) == 1 and looks[0].endswith("true,false"), looks
