"""A mail provider that limits how much is sent through it."""

from datetime import UTC, datetime, timedelta

import pytest
from prometheus_client import REGISTRY

from duebook.reminders.pacing import Pace
from tests.reminders.ringing import ringing_stack
from tests.support import wait_until
from tests.support.calls import add
from tests.support.throttling_smtp import throttling_smtp


def remind(ringing, count):
    users = [ringing.user() for _ in range(count)]
    for user in users:
        add(user, "Call Mum", due="todayT13:00")
    ringing.clock.set("2027-01-02T13:00Z")
    return users


@pytest.mark.parametrize("step", ["RCPT", "DATA"])
def test_all_arrive_and_leave_room_for_sign_in_mail(run_stack, clock, step):
    with (
        throttling_smtp(per_second=2, step=step, seconds=lambda: clock().timestamp()) as provider,
        ringing_stack(run_stack, provider.url) as ringing,
    ):
        ringing.clock = clock
        users = remind(ringing, 12)

        def all_arrived():
            if provider.refusals:
                clock.advance(seconds=0.5)
            return len(provider.messages) == len(users)

        wait_until(all_arrived, 40)
    assert [len(provider.messages_to(user.email)) for user in users] == [1] * len(users)
    assert 0 < provider.refusals <= len(users)


def test_reminders_keep_to_their_share_of_the_daily_quota(run_stack, clock):
    with (
        throttling_smtp(per_second=None, per_day=5) as provider,
        ringing_stack(run_stack, provider.url, duebook_mail_per_day=3) as ringing,
    ):
        ringing.clock = clock
        phone = ringing.phone(late := ringing.user())
        add(late, "By push", due="todayT14:00")
        remind(ringing, 6)
        wait_until(lambda: ringing.sql("select from duebook.email_counts where sent = 3").rowcount, 20)
        clock.set("2027-01-02T14:00Z")
        assert wait_until(phone.titles, 20) == ["By push"]
    assert (len(provider.messages), provider.refusals) == (3, 0)


def test_the_operator_learns_of_emails_that_the_daily_quota_holds_and_drops(run_stack, clock, caplog):
    def metric(name: str) -> float | None:
        return REGISTRY.get_sample_value(f"duebook_reminder_emails_{name}")

    def logged(name: str) -> list[int]:
        return [record.fields["count"] for record in caplog.records if record.msg == f"reminder_emails_{name}"]

    with ringing_stack(run_stack, duebook_mail_per_day=1) as ringing:
        ringing.clock, dropped_before = clock, metric("dropped_total")
        remind(ringing, 3)
        wait_until(lambda: metric("held") == 2 and ringing.sql("select from duebook.email_counts").rowcount, 20)
        assert logged("dropped") == []
        clock.set("2027-01-03T13:01Z")
        wait_until(lambda: metric("dropped_total") == dropped_before + 2, 20)
        assert (metric("held"), logged("held"), logged("dropped")) == (0, [2], [2])


def test_the_gap_doubles_while_the_service_throttles_and_full_speed_returns():
    pace, start = Pace(), datetime(2027, 1, 2, tzinfo=UTC)

    def at(seconds):
        return start + timedelta(seconds=seconds)

    for _ in range(8):
        pace.note_attempt(at(0), at(0.1), was_throttled=True)
    assert [pace.most_in_flight(at(seconds), 24) for seconds in (1, 1.2)] == [0, 1]
    pace.note_attempt(at(1.2), at(1.3), was_throttled=True)
    assert [pace.most_in_flight(at(seconds), 24) for seconds in (3, 3.4, 602)] == [0, 1, 24]
