"""A message as an email: its text, its HTML and its headers."""

from datetime import datetime
from email.header import Header
from email.mime.multipart import MIMEMultipart
from email.mime.text import MIMEText
from email.utils import format_datetime, formataddr, parseaddr
from pathlib import Path
from typing import NamedTuple

import jinja2

from duebook.domain.reminders import Delivery
from duebook.reminders.message_text import link_path, message_of

_templates = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parent),
    autoescape=jinja2.select_autoescape(),
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)


class Email(NamedTuple):
    id: str  # the same on every attempt, so a mailbox can drop a second copy
    to: str
    subject: str
    text: str
    html: str
    unsubscribe_url: str


def email_of(delivery: Delivery, now: datetime, public_url: str) -> Email:
    assert delivery.mailbox
    message = message_of(delivery, now)
    unsubscribe_url = f"{public_url}/unsubscribe/{delivery.mailbox.unsubscribe_secret}"
    context = {"message": message, "site": public_url, "link_path": link_path, "unsubscribe_url": unsubscribe_url}
    text, html = (_templates.get_template(name).render(context) for name in ("email.txt", "email.html"))
    return Email(delivery.message_id, delivery.mailbox.address, message.subject, text, html, unsubscribe_url)


def as_mime(email: Email, sender: str, now: datetime) -> bytes:
    """Not an EmailMessage, which would decode a title that looks like an encoded word into the header."""
    name, address = parseaddr(sender)
    mime = MIMEMultipart("alternative", boundary="=_duebook")  # base64 cannot hold it
    mime["From"] = formataddr((name or "Duebook", address))
    mime["To"] = email.to
    mime["Subject"] = Header(email.subject, "utf-8", header_name="Subject").encode()
    mime["Date"] = format_datetime(now)
    mime["Message-ID"] = f"<{email.id}@{address.partition('@')[2]}>"
    mime["Auto-Submitted"] = "auto-generated"
    mime["List-Unsubscribe"] = f"<{email.unsubscribe_url}>"
    mime["List-Unsubscribe-Post"] = "List-Unsubscribe=One-Click"
    mime.attach(MIMEText(email.text, "plain", "utf-8"))
    mime.attach(MIMEText(email.html, "html", "utf-8"))
    # Unfolded: mail providers do not read an unsubscribe address that is split over lines.
    return mime.as_string(maxheaderlen=0).replace("\n", "\r\n").encode()
