"""The operator's settings for reminders. `.env.example` explains each."""

import re
from email.utils import parseaddr
from typing import Annotated, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, PositiveInt, SecretStr, model_validator

from duebook.reminders.vapid import VapidKey
from duebook.settings import EnvironmentSettings

SMTP_PORTS = {"smtp": 587, "smtps": 465, "smtp+plain": 25}

_HOST = r"(\*\.)?[a-z0-9-]+(\.[a-z0-9-]+)+"


def _smtp_url(url: SecretStr) -> SecretStr:
    try:
        parts = urlsplit(url.get_secret_value())
        is_sound = parts.scheme in SMTP_PORTS and parts.hostname and parts.port != 0 and parts.path in ("", "/")
    except ValueError:  # its message would quote the password
        is_sound = False
    if not is_sound or parts.query or parts.fragment:
        raise ValueError("must look like smtp://USER:PASSWORD@HOST:587, with the user and password URL-encoded")
    return url


def _mail_from(sender: str) -> str:
    if not sender.isprintable() or not re.fullmatch(r"[\w.+-]+@[\w.-]+", parseaddr(sender)[1], re.ASCII):
        raise ValueError("must look like Duebook <reminders@example.com>")
    return sender


def _vapid_key(key: SecretStr | None) -> SecretStr | None:
    if not key:
        return None
    try:
        VapidKey(key.get_secret_value())
    except ValueError:
        raise ValueError("must be a key that `duebook vapid-key` made") from None
    return key


def _hosts(hosts: str) -> str:
    hosts = hosts.lower().replace(" ", "")
    if not re.fullmatch(rf"{_HOST}(,{_HOST})*", hosts):
        raise ValueError("must be host names with commas between, like push.example.com,*.example.org")
    return hosts


class ReminderSettings(EnvironmentSettings):
    duebook_smtp_url: Annotated[SecretStr, AfterValidator(_smtp_url)] | None = None
    duebook_mail_from: Annotated[str, AfterValidator(_mail_from)] | None = None
    duebook_mail_per_day: PositiveInt | None = None
    duebook_vapid_key: Annotated[SecretStr | None, AfterValidator(_vapid_key)] = None
    duebook_push_hosts: Annotated[str, AfterValidator(_hosts)] = (
        "fcm.googleapis.com,android.googleapis.com,jmt17.google.com,"
        "updates.push.services.mozilla.com,*.push.apple.com,*.notify.windows.com"
    )

    @model_validator(mode="after")
    def _mail_has_a_sender(self) -> Self:
        if self.duebook_smtp_url and not self.duebook_mail_from:
            raise ValueError("DUEBOOK_MAIL_FROM is not set, and DUEBOOK_SMTP_URL needs it")
        return self
