"""Debian's Firefox, driven over WebDriver BiDi. Playwright drives only its own build."""

import itertools
import json
import subprocess
from contextlib import contextmanager

from websockets.sync.client import connect

from tests.support import wait_until

ENTER = "\ue007"


class Firefox:
    def __init__(self, socket):
        self._socket, self._ids, self.errors = socket, itertools.count(1), []
        self._send("session.new", capabilities={"alwaysMatch": {"unhandledPromptBehavior": "accept"}})
        self._send("session.subscribe", events=["log.entryAdded"])
        self._tab = self._send("browsingContext.create", type="tab")["context"]

    def _send(self, method, **params):
        command = next(self._ids)
        self._socket.send(json.dumps({"id": command, "method": method, "params": params}))
        while (message := json.loads(self._socket.recv(60))).get("id") != command:
            if message.get("params", {}).get("type") == "javascript":
                self.errors.append(message["params"]["text"])
        assert message["type"] == "success", message
        return message["result"]

    def open(self, url):
        self._send("browsingContext.navigate", context=self._tab, url=url, wait="complete")

    def reload(self):
        self._send("browsingContext.reload", context=self._tab, wait="complete")

    def set_offline(self, offline):
        conditions = {"type": "offline"} if offline else None
        self._send("emulation.setNetworkConditions", networkConditions=conditions)

    def value(self, expression):
        script = f"(async () => JSON.stringify(await ({expression}) ?? null))()"
        done = self._send("script.evaluate", expression=script, target={"context": self._tab}, awaitPromise=True)
        assert done["type"] == "success", done
        return json.loads(done["result"]["value"])

    def texts(self, selector):
        return self.value(f"[...document.querySelectorAll({json.dumps(selector)})].map(each => each.textContent)")

    def _middle(self, selector, text):
        found = f"[...document.querySelectorAll({json.dumps(selector)})]"
        found += f".find(each => (each.ariaLabel ?? each.textContent).includes({json.dumps(text)}))"
        box = wait_until(lambda: self.value(f"{found}?.getBoundingClientRect()"), 15)
        return {"type": "pointerMove", "x": int(box["x"] + box["width"] / 2), "y": int(box["y"] + box["height"] / 2)}

    def _act(self, kind, actions):
        self._send("input.performActions", context=self._tab, actions=[{"type": kind, "id": kind, "actions": actions}])

    def click(self, selector, text=""):
        self.drag(selector, text, 0)

    def drag(self, selector, text, down_by):
        start = self._middle(selector, text)
        moves = [start | {"y": start["y"] + down_by * step // 2} for step in (1, 2) if down_by]
        self._act("pointer", [start, {"type": "pointerDown", "button": 0}, *moves, {"type": "pointerUp", "button": 0}])

    def type(self, text):
        self._act("key", [{"type": kind, "value": key} for key in text for kind in ("keyDown", "keyUp")])


@contextmanager
def running_firefox(program, profile):
    command = [program, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            announced = profile / "WebDriverBiDiServer.json"
            address = json.loads(wait_until(lambda: announced.exists() and announced.read_text()))
            with connect(f"ws://127.0.0.1:{address['ws_port']}/session", proxy=None) as socket:
                yield Firefox(socket)
        finally:
            process.terminate()
