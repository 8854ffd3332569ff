"""A webhook receiver on loopback, which takes only what `standardwebhooks` verifies."""

import base64
import json
import secrets
import time
from contextlib import contextmanager
from dataclasses import dataclass, field

from standardwebhooks import Webhook, WebhookVerificationError

from tests.support.https import Received, https_site

DECLARING = {"io.modelcontextprotocol/clientCapabilities": {"extensions": {"io.modelcontextprotocol/events": {}}}}


def new_secret(size=32):
    return "whsec_" + base64.b64encode(secrets.token_bytes(size)).decode()


@dataclass
class Attempt:
    event: dict
    received: Received
    status: int
    arrived: float

    @property
    def headers(self):
        return self.received.headers


@dataclass
class Hook:
    """One address. `answers` are given first, one for each attempt."""

    url: str
    secret: str = field(default_factory=new_secret)
    answers: list = field(default_factory=list)
    attempts: list = field(default_factory=list)
    challenges: int = 0
    echo = staticmethod(lambda challenge: (200, {}, json.dumps({"challenge": challenge}).encode()))
    subscribed = None

    def params(self, name, arguments=None, **more):
        delivery = {"mode": "webhook", "url": self.url, "secret": self.secret}
        return {"name": name, "arguments": arguments or {}, "delivery": delivery, "cursor": None, **more}

    def take(self):
        """The events that it has accepted since it was last asked."""
        taken, self.attempts = self.attempts, []
        return [attempt.event for attempt in taken if attempt.status == 204]

    def respond(self, received):
        try:
            message = Webhook(self.secret).verify(received.body, dict(received.headers))
        except WebhookVerificationError:
            return 401, {}, b""
        if message.get("type") == "verification":
            self.challenges += 1
            return self.echo(message["challenge"])
        status, headers = self.answers.pop(0) if self.answers else (204, {})
        self.attempts.append(Attempt(message, received, status, time.time()))
        return status, headers, b""


class Receiver:
    def __init__(self):
        self.url, self.hooks = "", {}
        self.before_answering = lambda: None

    def hook(self):
        path = f"/hooks/{secrets.token_urlsafe()}"
        self.hooks[path] = Hook(self.url + path)
        return self.hooks[path]

    def subscribe(self, user, name, **arguments):
        hook = self.hook()
        hook.subscribed = user.rpc("events/subscribe", hook.params(name, arguments))
        return hook

    def respond(self, received):
        answer = self.hooks[received.path.partition("?")[0]].respond(received)
        self.before_answering()
        return answer


@contextmanager
def webhook_receiver():
    receiver = Receiver()
    with https_site(receiver.respond, "hooks.test") as site:
        receiver.url = site.url
        yield receiver
