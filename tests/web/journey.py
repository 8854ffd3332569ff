"""The official MCP client, and a person in Chromium who lets it in."""

import asyncio
import queue
import re
import time
from concurrent.futures import ThreadPoolExecutor

import jwt
from mcp import Client
from mcp.client.oauth import BrowserAuth

from duebook.local.auth.request import Mail
from tests.support import run_async, wait_until

PASSWORD = "correct horse battery"


class Assistant:
    """Keeps its registration and tokens between calls, as a real one does."""

    def __init__(self, base_url, name="Test assistant"):
        self.name, self.mcp_url = name, f"{base_url}/mcp"
        self._wanted_pages = queue.Queue()
        self._auth = BrowserAuth(name, open_url=self._ask_for_browser)
        self._grant = self._auth.for_server(self.mcp_url)

    async def _ask_for_browser(self, url):
        self._wanted_pages.put(url)

    def connect(self, page, person):
        """Makes a first call, and gives its result. `person()` deals with what the client opens in `page`."""
        with ThreadPoolExecutor(1) as thread:
            first_call = thread.submit(self.call, "list_todos")
            first_call.add_done_callback(lambda _: self._wanted_pages.put(None))
            url = self._wanted_pages.get()
            assert url, f"no browser was asked for: {first_call.result()}"
            page.goto(url)
            person()
            page.get_by_text("You can close this tab").wait_for()
            return first_call.result()

    def call(self, tool, /, **arguments):
        async def one_call():
            async with asyncio.timeout(60), Client(self.mcp_url, auth=self._auth) as client:
                return await client.call_tool(tool, arguments)

        result = run_async(one_call())
        assert not result.is_error, result.content
        return result

    def titles(self):
        return [todo["title"] for todo in self.call("list_todos", status="all").structured_content["tasks"]]

    @property
    def token(self):
        return run_async(self._grant.get_tokens()).access_token

    def let_token_lapse(self):
        tokens = run_async(self._grant.get_tokens())
        lapsed = {"access_token": "lapsed", "issued_at": time.time() - 3600, "expires_at": time.time() - 1}
        run_async(self._grant.set_tokens(tokens.model_copy(update=lapsed)))


class TerminalMailbox:
    """The emails that a running `duebook dev` prints."""

    def __init__(self, dev):
        self._dev = dev

    def next_for(self, email):
        pattern = rf"Email to {re.escape(email)}: (.+)\n  Type the code (\d+), or open (\S+)"
        subject, code, link = wait_until(lambda: re.findall(pattern, self._dev.output()))[-1]
        return Mail(email, subject, link, code)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def sign_in(page, email, password=PASSWORD):
    page.get_by_label("Email").fill(email)
    page.get_by_label("Password").fill(password)
    press(page, "Sign in")


def open_signed_in(page, stack, email):
    page.goto(stack.sign_in_link(email))
    press(page, "Sign in")
    page.wait_for_url(re.compile(r"/(app|signed-in)$"))
    if page.url.endswith("/signed-in"):  # in another account's place
        page.get_by_role("link", name="Open your todos").click()
        page.wait_for_url("**/app")


def ask_for_account(page, email):
    """From the sign-in page."""
    page.get_by_role("link", name="Create an account").click()
    page.wait_for_url("**/sign-up*")
    page.get_by_label("Email").fill(email)
    press(page, "Create account")
    page.get_by_role("heading", name="Check your email").wait_for()
    page.wait_for_load_state()  # its script puts the browser's zone in the form


def type_code(page, code):
    page.get_by_label("Code from the email").fill(code)
    press(page, "Continue")


def choose_password(page, password=PASSWORD):
    page.get_by_role("heading", name=re.compile("Choose a (new )?password")).wait_for()
    page.locator("#password").fill(password)
    press(page, "Save password")


def create_account(page, email, password=PASSWORD, *, mailbox):
    """From the sign-in page."""
    ask_for_account(page, email)
    type_code(page, mailbox.next_for(email).code)
    choose_password(page, password)


def connect_and_use(base_url, browser, email="ann@example.com", password=PASSWORD, sign_up=True, mailbox=None):
    """Discovery, registration, sign-in, consent, PKCE, tool calls and a silent refresh.

    Each run adds and completes one todo. Gives the titles of all that the user then has.
    """
    assistant = Assistant(base_url)
    with browser.new_context(timezone_id="Pacific/Auckland") as context:
        page = context.new_page()

        def person():
            if sign_up:
                create_account(page, email, password, mailbox=mailbox)
            else:
                sign_in(page, email, password)
            page.get_by_role("heading", name=f"Connect {assistant.name} to Duebook?").wait_for()
            press(page, "Allow")

        before = assistant.connect(page, person).structured_content
    assert before["timezone"] == "Pacific/Auckland"
    (todo,) = assistant.call("add_todo", title=f"Errand {before['total'] + 1}").structured_content["tasks"]

    assistant.let_token_lapse()
    assert assistant.call("complete_todo", id=todo["id"]).structured_content["tasks"][0]["completed"]
    assert assistant.mcp_url in jwt.decode(assistant.token, options={"verify_signature": False})["aud"]
    return sorted(assistant.titles())
