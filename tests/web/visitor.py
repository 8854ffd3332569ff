"""A browser without a screen, for what is quicker to check over plain HTTP."""

import html
import re
import secrets
from urllib.parse import urlsplit

import httpx

from tests.support.auth_api import query_of
from tests.web.mocks import NO_TLS


def own_network():
    """What a proxy would add. Attempts are counted by network, and every test would otherwise share one."""
    return {"X-Forwarded-For": f"2001:db8:{secrets.token_hex(2)}:{secrets.token_hex(2)}::1"}


def text_of(response):
    main = re.search(r"<main>(.*)</main>", response.text, re.DOTALL)[1]
    return " ".join(html.unescape(re.sub(r"<[^>]+>", "", main)).split())


def sign_in_resumes_at(response):
    assert response.status_code == 303 and urlsplit(response.headers["location"]).path == "/sign-in"
    return query_of(response.headers["location"]).get("next", "/app")


class Visitor(httpx.Client):
    def __init__(self, stack):
        super().__init__(base_url=stack.url, headers=own_network(), timeout=30, verify=NO_TLS)
        self._stack = stack

    @property
    def csrf_token(self):
        if "duebook-csrf" not in self.cookies:
            self.get("/")
        return self.cookies["duebook-csrf"]

    @property
    def tokens(self):
        return {"access_token": self.cookies["duebook-access"]}

    def submit(self, path, /, **fields):
        return self.post(path, data={"csrf_token": self.csrf_token} | fields)

    def submit_and_follow(self, path, /, **fields):
        """The page that a form leads to. A form that acts must redirect, or a reload would act again."""
        response = self.submit(path, **fields)
        assert response.status_code == 303, text_of(response)
        return self.get(response.headers["location"], follow_redirects=True)

    def calendar_link(self):
        """A new one, in place of any other."""
        return re.search(r'value="(http[^"]+\.ics)"', self.submit_and_follow("/account/calendar", replace="yes").text)[
            1
        ]

    def sign_in(self, email):
        self.email = email
        assert self.submit(self._stack.sign_in_link(email)).headers["location"] in ("/app", "/signed-in")
        return self

    def sign_up(self, email, password):
        """Leaves this browser signed in to a confirmed account with that password."""
        self.email = email
        self.submit("/sign-up", email=email)
        assert self.submit(self.open_mail(email).headers["location"], password=password).status_code == 303
        return self

    def press(self, page, **fields):
        """Sends the first form of a page that posts to itself, with its hidden fields."""
        form = re.search(r'<form method="post">(.*?)</form>', page.text, re.DOTALL)[1]
        hidden = {name: html.unescape(value) for name, value in re.findall(r'name="(\w+)" value="([^"]*)"', form)}
        return self.post(page.url, data=hidden | fields)

    def open_mail(self, email):
        """Opens the next emailed link, and gives the answer to its button."""
        return self.press(self.get(self._stack.mailbox.link_for(email)))
