import re

import httpx

from tests.support.auth_api import new_address
from tests.web.visitor import Visitor, text_of


def test_the_account_page_shows_a_devices_password_once_and_it_signs_in(stack):
    with Visitor(stack) as visitor:
        assert "Set up this device" in text_of(visitor.sign_in(new_address()).get("/account"))
        assert visitor.submit("/account/caldav", name=" ").status_code == 400
        page = visitor.submit_and_follow("/account/caldav", name="<b>My phone</b>")
        server, user, password = re.findall(r'id="caldav-\w+"[^>]*value="([^"]+)"', page.text)
        assert httpx.request("PROPFIND", server, auth=(user, password)).status_code == 207
        again = visitor.get(page.url, follow_redirects=True)
        assert password not in again.text and "<b>My phone</b>" in text_of(again)
