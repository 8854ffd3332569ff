"""A replica whose clock is a year ahead, on a database with the tolerance that a deployment has."""

from datetime import UTC, datetime

from duebook.reminders import sender
from tests.reminders.ringing import ringing_stack
from tests.support import postgres, wait_until
from tests.support.calls import add


def test_it_rings_and_deletes_nothing_early_and_still_sends_what_is_due(run_stack, clock, monkeypatch):
    monkeypatch.setattr(postgres, "CLOCK_TOLERANCE", "")
    monkeypatch.setattr(sender, "_PURGE_SECONDS", 0.02)
    clock.set(datetime.now(UTC))
    with ringing_stack(run_stack) as ringing:
        ann = ringing.user()
        phone = ringing.phone(ann)
        later, soon = add(ann, "Later", remind_at=["+2h"]), add(ann, "Soon", remind_at=["+3h"])
        clock.advance(days=365)
        for _ in range(2):
            ringing.sql("update duebook.todos set remind_at = array[now() + interval '11 s'] where id = %s", [soon])
            (push,) = wait_until(phone.take, 20)
            assert (push.title, int(push.headers["TTL"]) > 23 * 3600) == ("Soon", True)
        assert ringing.sql("select todo_id from duebook.reminders where ring_at is not null").fetchall() == [(later,)]
        assert ringing.sql("select from duebook.reminder_links").rowcount == 2
        assert ">Done<" in phone.browser.get(push.path).text
