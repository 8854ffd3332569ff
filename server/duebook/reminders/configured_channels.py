"""The channels that a process has, by its settings."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from duebook.domain.reminders import AvailableChannels, Delivery
from duebook.network.guarded_client import GuardedClient
from duebook.reminders.channel import Channel
from duebook.reminders.reminder_settings import ReminderSettings
from duebook.reminders.vapid import VapidKey
from duebook.reminders.web_push import PushChannel
from duebook.reminders.webhook import WebhookChannel

if TYPE_CHECKING:
    from duebook.reminders.email import Email

ShowEmail = Callable[["Email"], None]


class Channels:
    """With `show_email`, emails go there and are not sent. What sends mail is imported only where it is set up."""

    def __init__(
        self,
        settings: ReminderSettings | None,
        public_url: str,
        guarded: GuardedClient,
        show_email: ShowEmail | None = None,
    ) -> None:
        self.push: PushChannel | None = None
        self.email: Channel[Delivery] | None = None
        if settings and (key := settings.duebook_vapid_key):
            hosts = settings.duebook_push_hosts.split(",")
            self.push = PushChannel(VapidKey(key.get_secret_value()), hosts, public_url, guarded)
        if show_email:
            from duebook.reminders.console_email import ConsoleEmailChannel

            self.email = ConsoleEmailChannel(show_email, public_url)
        elif settings and settings.duebook_smtp_url and settings.duebook_mail_from:
            from duebook.reminders.smtp import SmtpChannel

            url = settings.duebook_smtp_url.get_secret_value()
            self.email = SmtpChannel(url, settings.duebook_mail_from, public_url, settings.duebook_mail_per_day)
        webhooks = settings and WebhookChannel(guarded)
        self.all: list[Channel[Any]] = [channel for channel in (self.push, self.email, webhooks) if channel]
        push_key = self.push.push_key if self.push else None
        self.available = AvailableChannels(
            public_url, push_key, "printed" if show_email else "sent" if self.email else None
        )
