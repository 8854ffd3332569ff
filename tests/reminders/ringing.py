"""A stack that rings, with all that it rings to."""

from contextlib import contextmanager

import psycopg
import pytest

from duebook.reminders import sender
from duebook.reminders.reminder_settings import ReminderSettings
from duebook.reminders.vapid import VapidKey, new_vapid_key
from tests.reminders.outside import PUSH_HOSTS, mail_server, push_service
from tests.support import wait_until
from tests.web.visitor import Visitor

MAIL_FROM = "Duebook <reminders@todo.example>"
VAPID_KEY = new_vapid_key()
PUSH_KEY = VapidKey(VAPID_KEY).public

_NEXT_WORK = """
    select min(ring_at) from (
      select ring_at from duebook.reminders
      union all select ring_at from duebook.notifications
      union all select wake_at from duebook.computed_reminders
      union all select ring_at from duebook.daily_summaries
      union all select date_trunc('minute', checked_at) + interval '1 minute' from duebook.subscriptions
      union all select case when in_flight then 'epoch' else try_at end from duebook.deliveries
        where push_key in ('', %s)
    ) work
"""


def reminder_settings(**settings):
    none = {"duebook_smtp_url": None, "duebook_vapid_key": None, "duebook_mail_from": MAIL_FROM}
    return ReminderSettings.load(_env_file=None, duebook_push_hosts=PUSH_HOSTS, **none | settings)


def call_device(browser, method, subscription=None):
    return browser.request(method, "/reminders/device", json=subscription, headers={"X-CSRF-Token": browser.csrf_token})


class Ringing:
    def __init__(self, stack, push, mail, database):
        self.stack, self.push, self.mail, self.sql = stack, push, mail, database.execute
        self.clock = None

    def user(self, name=None, timezone="UTC"):
        return self.stack.new_user(timezone, name)

    def browser(self, user):
        return Visitor(self.stack).sign_in(user.email)

    def phone(self, user, service=None):
        """A device of theirs, in a session of its own, whose browser is `phone.browser`."""
        phone = (service or self.push).subscribe(PUSH_KEY)
        phone.browser = self.browser(user)
        call_device(phone.browser, "POST", phone.subscription).raise_for_status()
        return phone

    def share(self, owner, member, role="editor", list="Home"):
        member.call("join_list", link=owner.call("share_list", list=list, role=role).data["link"])

    def ban(self, user):
        self.sql("update auth.users set banned_until = now() + interval '1 day' where id = %s", [user.id])

    def settle(self):
        """Waits until all that is due has been tried, so that what has not arrived by then never will."""

        def is_idle():
            (next_work,) = self.sql(_NEXT_WORK, [PUSH_KEY]).fetchone()
            # The clock is read last, or what was queued just before the query would seem to lie ahead.
            return next_work is None or next_work > self.clock()

        wait_until(is_idle, 20)

    def at(self, moment):
        """Moves the clock to "17:00" of the first day, or to "2027-01-03T08:00", in UTC."""
        self.settle()
        self.clock.set(f"{moment if 'T' in moment else f'2027-01-02T{moment}'}Z")
        self.settle()

    def after(self, **duration):
        self.settle()
        self.clock.advance(**duration)
        self.settle()


@contextmanager
def ringing_stack(run_stack, smtp_url=None, **settings):
    with pytest.MonkeyPatch.context() as patch, push_service() as push, mail_server() as mail:
        patch.setattr(sender, "POLL_SECONDS", 0.02)
        reminders = reminder_settings(duebook_smtp_url=smtp_url or mail.url, duebook_vapid_key=VAPID_KEY, **settings)
        with (
            run_stack(reminders=reminders, duebook_rate_limit="1000000/minute", duebook_metrics_token="token") as stack,
            psycopg.connect(stack.superuser_url, autocommit=True) as database,
        ):
            yield Ringing(stack, push, mail, database)
