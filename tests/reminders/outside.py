"""A push service and a mail server on loopback, written from RFC 8030, 8291, 8292 and 5321."""

import email
import email.policy
import json
import re
import secrets
import time
from contextlib import contextmanager
from dataclasses import dataclass, field
from email.message import EmailMessage

import http_ece
import jwt
from aiosmtpd.controller import Controller
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from duebook.reminders.vapid import from_base64url, to_base64url
from tests.support import free_port
from tests.support.https import https_site

LARGEST_BODY = 2600  # Firefox for Android's
PUSH_HOSTS = "push.test,*.other.test"


@dataclass
class Push:
    payload: bytes
    headers: dict
    arrived: float

    @property
    def text(self):
        return f"{self.title}\n{self.body}"

    def __getattr__(self, name):
        return json.loads(self.payload)[name]


@dataclass
class Phone:
    """A subscription, with the browser's half of its keys. `answers` are given first, one for each attempt."""

    endpoint: str
    server_key: str
    key: ec.EllipticCurvePrivateKey = field(default_factory=lambda: ec.generate_private_key(ec.SECP256R1()))
    auth_secret: bytes = field(default_factory=lambda: secrets.token_bytes(16))
    answers: list = field(default_factory=list)
    attempts: int = 0
    pushes: list = field(default_factory=list)

    @property
    def subscription(self):
        public = self.key.public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
        return {
            "endpoint": self.endpoint,
            "public_key": to_base64url(public),
            "auth_secret": to_base64url(self.auth_secret),
        }

    def take(self):
        taken, self.pushes = self.pushes, []
        return taken

    def titles(self):
        return [push.title for push in self.take()]


class PushService:
    def __init__(self):
        self.url, self.phones = "", {}
        self.before_answering = lambda: None

    def subscribe(self, server_key):
        path = f"/send/{secrets.token_urlsafe()}"
        self.phones[path] = Phone(self.url + path, server_key)
        return self.phones[path]

    def respond(self, received):
        if not (phone := self.phones.get(received.path)):
            return 404, {}, b""
        token, key = re.fullmatch(r"vapid t=(\S+), k=(\S+)", received.headers["Authorization"]).groups()
        if key != phone.server_key:
            return 403, {}, b""
        signer = ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), from_base64url(key))
        claims = jwt.decode(token, signer, ["ES256"], audience=self.url, options={"require": ["exp", "sub"]})
        assert claims["exp"] <= time.time() + 86400 and re.match("mailto:|https:", claims["sub"])
        assert received.headers["Content-Encoding"] == "aes128gcm" and received.headers["TTL"].isdigit()
        if len(received.body) < int(received.headers["Content-Length"]):  # its sender was killed
            return 400, {}, b""
        if len(received.body) > LARGEST_BODY:
            return 413, {}, b""
        payload = http_ece.decrypt(received.body, private_key=phone.key, auth_secret=phone.auth_secret)
        phone.attempts += 1
        status, headers = phone.answers.pop(0) if phone.answers else (201, {})
        if status == 201:
            phone.pushes.append(Push(payload, dict(received.headers), time.time()))
        self.before_answering()
        return status, headers, b""


@contextmanager
def push_service(host="push.test"):
    service = PushService()
    with https_site(service.respond, host) as site:
        service.url = site.url
        yield service


@dataclass
class Email:
    to: list
    sender: str
    raw: bytes
    message: EmailMessage
    arrived: float

    @property
    def subject(self):
        return str(self.message["Subject"])

    @property
    def text(self):
        return self.message.get_body(["plain"]).get_content()

    @property
    def html(self):
        return self.message.get_body(["html"]).get_content()

    @property
    def links(self):
        return re.findall(r"http://\S+/reminder/\S+", self.text)


class MailServer:
    """`answers` by address are given first, one for each attempt."""

    def __init__(self):
        self.port, self.emails, self.answers = free_port(), [], {}
        self.url = f"smtp+plain://127.0.0.1:{self.port}"

    def take(self, user):
        taken = [each for each in self.emails if each.to == [user.email]]
        for each in taken:
            self.emails.remove(each)
        return taken

    def subjects(self, user):
        return [each.subject for each in self.take(user)]

    async def handle_RCPT(self, server, session, envelope, address, options):
        if answers := self.answers.get(address):
            return answers.pop(0)
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        message = email.message_from_bytes(envelope.content, policy=email.policy.default)
        self.emails.append(Email(envelope.rcpt_tos, envelope.mail_from, envelope.content, message, time.time()))
        return "250 OK"


@contextmanager
def mail_server(**options):
    server = MailServer()
    controller = Controller(server, hostname="127.0.0.1", port=server.port, **options)
    controller.start()
    try:
        yield server
    finally:
        controller.stop()
