"""Whether reminders can ring. It sends no message: /account has a button for that."""

import asyncio
from email.utils import parseaddr
from urllib.parse import urlsplit

import aiosmtplib

from duebook.doctor.findings import Deployment, Fault, Findings, Passed, Skipped, json_of
from duebook.reminders.smtp import MailServer
from duebook.reminders.vapid import VapidKey

_SECONDS = 15
_MEND_MAIL = (
    "Check DUEBOOK_SMTP_URL: smtp:// needs STARTTLS and smtps:// is TLS from the start. Some hosts block ports 25, 465 "
    "and 587; most mail providers also listen on 2525 or 2587. DUEBOOK_MAIL_FROM must be an address that yours allows."
)


def check_mail(deployment: Deployment) -> Findings:
    settings = deployment.settings
    if not (settings.duebook_smtp_url and settings.duebook_mail_from):
        yield Skipped("No reminder goes by email. Set DUEBOOK_SMTP_URL and DUEBOOK_MAIL_FROM to send them.")
        return
    server = MailServer(settings.duebook_smtp_url.get_secret_value(), urlsplit(settings.public_url).hostname)
    sender = parseaddr(settings.duebook_mail_from)[1]
    try:
        asyncio.run(asyncio.wait_for(_try_sender(server, sender), _SECONDS))
    except (aiosmtplib.SMTPException, OSError) as error:
        yield Fault(f"The mail server would not take mail from {sender}: {str(error) or 'no answer'}", _MEND_MAIL)
    else:
        most = settings.duebook_mail_per_day or "unlimited (if it has a quota, set DUEBOOK_MAIL_PER_DAY)"
        yield Passed(f"The mail server takes mail from {sender}. Reminders a day: {most}.")


async def _try_sender(server: MailServer, sender: str) -> None:
    connection = await server.connect()
    try:
        await connection.mail(sender)
        await connection.quit()
    finally:
        connection.close()


def check_push(deployment: Deployment) -> Findings:
    settings = deployment.settings
    if not settings.duebook_vapid_key:
        yield Skipped("No reminder rings on a device. Set DUEBOOK_VAPID_KEY to the key that `duebook vapid-key` makes.")
        return
    served = json_of(deployment.http.get(f"{settings.public_url}/reminders/key")).get("push_key")
    if served == VapidKey(settings.duebook_vapid_key.get_secret_value()).public:
        yield Passed("The server rings devices with the key in DUEBOOK_VAPID_KEY.")
    else:
        yield Fault(
            f"The server has {'another' if served else 'no'} VAPID key.",
            "Give every replica the same DUEBOOK_VAPID_KEY, and restart it. Keep the one that devices know.",
        )
