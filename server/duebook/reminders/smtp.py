"""The email channel, through the operator's mail server."""

import asyncio
import re
import ssl
from contextlib import suppress
from datetime import datetime
from email.utils import parseaddr
from functools import cached_property
from urllib.parse import unquote, urlsplit

import aiosmtplib

from duebook.domain.reminders import EMAIL, Delivery
from duebook.reminders.channel import SENT, Result
from duebook.reminders.email import as_mime, email_of
from duebook.reminders.reminder_settings import SMTP_PORTS

_CONNECTIONS = 8
_WAIT_SECONDS = 15
_SEND_SECONDS = 30
# Providers throttle with any code, 550 included, so only the text tells.
_THROTTLING = re.compile(
    r"too many|too fast|\brate\b|ratelimit|throttl|(daily|monthly|sending).* (quota|limit)", re.IGNORECASE
)
# A server may wait for the recipient before it objects to our login, our address or our standing.
_ABOUT_THE_SENDER = re.compile(r"\b5\.7\.\d|relay|sender|authenticat", re.IGNORECASE)


class MailServer:
    def __init__(self, url: str, own_host: str | None) -> None:
        self._url, self._own_host = urlsplit(url), own_host

    @cached_property
    def _tls(self) -> ssl.SSLContext:
        return ssl.create_default_context()

    async def connect(self) -> aiosmtplib.SMTP:
        """Logged in. `smtp://` insists on STARTTLS, so nobody in between can talk it down to plain text."""
        url = self._url
        connection = aiosmtplib.SMTP(
            hostname=url.hostname,
            port=url.port or SMTP_PORTS[url.scheme],
            username=unquote(url.username) if url.username else None,
            password=unquote(url.password or ""),
            local_hostname=self._own_host,
            use_tls=url.scheme == "smtps",
            start_tls=url.scheme == "smtp",
            tls_context=None if url.scheme == "smtp+plain" else self._tls,
            timeout=_SEND_SECONDS,
        )
        try:
            await connection.connect()
        except BaseException:
            connection.close()
            raise
        return connection


class SmtpChannel:
    routes = (EMAIL,)
    push_key = ""

    def __init__(self, url: str, sender: str, public_url: str, per_day: int | None) -> None:
        self.per_day = per_day
        self._server = MailServer(url, urlsplit(public_url).hostname)
        self._sender, self._public_url = sender, public_url
        self._turns = asyncio.Semaphore(_CONNECTIONS)
        self._idle: list[aiosmtplib.SMTP] = []

    async def send(self, delivery: Delivery, now: datetime) -> Result:
        email = email_of(delivery, now, self._public_url)
        mime = as_mime(email, self._sender, now)
        try:
            async with asyncio.timeout(_WAIT_SECONDS) as limit, self._turns:
                limit.reschedule(asyncio.get_running_loop().time() + _SEND_SECONDS)
                await self._hand_over(email.to, mime)
        except aiosmtplib.SMTPRecipientsRefused as refusal:
            return _refused(refusal.recipients[0])
        except aiosmtplib.SMTPResponseException as refusal:
            return _refused(refusal)
        except (aiosmtplib.SMTPException, OSError) as error:
            return Result("failed", type(error).__name__)
        return SENT

    async def _hand_over(self, recipient: str, mime: bytes) -> None:
        self._idle = [each for each in self._idle if each.is_connected]
        connection = self._idle.pop() if self._idle else await self._server.connect()
        try:
            options = [] if recipient.isascii() else ["SMTPUTF8"]
            await connection.sendmail(parseaddr(self._sender)[1], [recipient], mime, mail_options=options)
        except BaseException:
            connection.close()
            raise
        self._idle.append(connection)

    async def close_idle(self) -> None:
        while self._idle:
            connection = self._idle.pop()
            with suppress(aiosmtplib.SMTPException):  # says goodbye, but waits for no answer
                await connection.quit(timeout=0)
            connection.close()


def _refused(refusal: aiosmtplib.SMTPResponseException) -> Result:
    """Only a refusal of the recipient is final. Time or the operator may mend any other."""
    if _THROTTLING.search(refusal.message):
        return Result("failed", f"{refusal.code} throttled", was_throttled=True)
    is_about_recipient = isinstance(refusal, aiosmtplib.SMTPRecipientRefused) and not _ABOUT_THE_SENDER.search(
        refusal.message
    )
    return Result("rejected" if is_about_recipient and refusal.code >= 500 else "failed", str(refusal.code))
