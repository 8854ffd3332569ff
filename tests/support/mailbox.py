"""The mail that Auth sends during tests: handed over by the stand-in, or caught from real Auth over SMTP."""

import email
import email.policy
import html
import re
import threading
from contextlib import contextmanager

from aiosmtpd.controller import Controller

from duebook.local.auth.request import Mail


class Mailbox:
    def __init__(self):
        self._unread = []
        self._arrival = threading.Condition()

    def deliver(self, mail):
        with self._arrival:
            self._unread.append(mail)
            self._arrival.notify_all()

    def unread(self, address):
        return [mail for mail in self._unread if mail.to == address]

    def link_for(self, address):
        return self.next_for(address).link

    def next_for(self, address):
        """Waits for the oldest unread mail to this address, and marks it read."""
        with self._arrival:
            assert self._arrival.wait_for(lambda: self.unread(address), timeout=10), f"No mail reached {address}"
            mail = self.unread(address)[0]
            self._unread.remove(mail)
        return mail

    @contextmanager
    def receiving_smtp(self, port):
        controller = Controller(self, hostname="127.0.0.1", port=port)
        controller.start()
        try:
            yield
        finally:
            controller.stop()

    async def handle_DATA(self, server, session, envelope):
        message = email.message_from_bytes(envelope.content, policy=email.policy.default)
        body = message.get_body().get_content()
        link, code = re.search(r'href="([^"]+)"', body)[1], "".join(re.findall(r">(\d{6,10})<", body))
        self.deliver(Mail(envelope.rcpt_tos[0], message["subject"], html.unescape(link), code))
        return "250 OK"
