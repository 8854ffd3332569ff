"""A mail provider on loopback that throttles as Resend does: with a 550, for its rate and its daily quota."""

import email
import email.policy
import time
from contextlib import contextmanager

from aiosmtpd.controller import Controller

from tests.support import free_port


class ThrottlingProvider:
    """`seconds` reads its clock. `step` is the command that it refuses: "RCPT" or "DATA"."""

    def __init__(self, per_second=2, per_day=None, step="DATA", seconds=time.monotonic):
        self.per_second, self.per_day, self.step, self._seconds = per_second, per_day, step, seconds
        self.port, self.messages, self.refusals, self._accepted_at = free_port(), [], 0, []
        self.url = f"smtp+plain://127.0.0.1:{self.port}"

    def messages_to(self, address):
        return [message for message in self.messages if address in message["To"]]

    def _refusal(self, step):
        if step != self.step:
            return None
        now = self._seconds()
        for most, span, answer in (
            (self.per_day, 86400, "550 You have reached your daily email sending quota"),
            (self.per_second, 1, "550 Too many requests"),
        ):
            if most is not None and sum(now - span < at for at in self._accepted_at) >= most:
                self.refusals += 1
                return answer
        self._accepted_at.append(now)
        return None

    async def handle_RCPT(self, server, session, envelope, address, options):
        if refusal := self._refusal("RCPT"):
            return refusal
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        if refusal := self._refusal("DATA"):
            return refusal
        self.messages.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
        return "250 OK"


@contextmanager
def throttling_smtp(**options):
    provider = ThrottlingProvider(**options)
    controller = Controller(provider, hostname="127.0.0.1", port=provider.port)
    controller.start()
    try:
        yield provider
    finally:
        controller.stop()
