"""WebKitGTK under Xvfb, driven over classic WebDriver. Playwright drives only its own build."""

import base64
import os
import signal
import socket
import subprocess
from contextlib import contextmanager, suppress

import httpx

from tests.support import wait_until

ENTER = "\ue007"
_FIND = """const [selector, text] = arguments;
return [...document.querySelectorAll(selector)].find(each => (each.ariaLabel ?? each.textContent).includes(text))"""


class WebKit:
    def __init__(self, http):
        self._http, self._session = http, ""
        started = self._send("session", capabilities={"alwaysMatch": {"unhandledPromptBehavior": "accept"}})
        self._session = f"session/{started['sessionId']}/"

    def _send(self, path, **body):
        response = self._http.post(self._session + path, json=body)
        if "before the unload event" in response.text:  # the page was left while the script ran
            return self._send(path, **body)
        assert response.is_success, response.text
        return response.json()["value"]

    def open(self, url):
        self._send("url", url=url)

    def value(self, expression):
        return self._send("execute/sync", script=f"return {expression}", args=[])

    def texts(self, selector):
        return self.value(f"[...document.querySelectorAll({selector!r})].map(each => each.textContent)")

    def _element(self, selector, text=""):
        (element,) = wait_until(lambda: self._send("execute/sync", script=_FIND, args=[selector, text]), 30).values()
        return f"element/{element}"

    def click(self, selector, text=""):
        self._send(f"{self._element(selector, text)}/click")

    def type(self, selector, text):
        self._send(f"{self._element(selector)}/value", text=text)

    def screenshot(self):
        return base64.b64decode(self._http.get(f"{self._session}screenshot").json()["value"])


@contextmanager
def running_webkit(home):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    env = os.environ | {"HOME": str(home), "WEBKIT_DISABLE_COMPOSITING_MODE": "1", "LANG": "C.UTF-8"}
    command = [
        "xvfb-run",
        "--auto-servernum",
        "--server-args=-screen 0 1280x900x24",
        "WebKitWebDriver",
        f"--port={port}",
    ]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with (
        subprocess.Popen(command, env=env, start_new_session=True, **quiet) as process,
        httpx.Client(base_url=f"http://127.0.0.1:{port}/", timeout=60, trust_env=False) as http,
    ):

        def is_listening():
            with suppress(httpx.TransportError):
                return http.get("status").is_success

        try:
            wait_until(is_listening, 60)
            yield WebKit(http)
        finally:
            os.killpg(process.pid, signal.SIGTERM)
