"""Push and email: what is sent, what takes over when a service fails, and what is retried."""

import asyncio
import socket
import ssl
import threading

import httpx
import pytest
from aiosmtpd.smtp import AuthResult
from hypothesis import given, settings
from hypothesis import strategies as st

from duebook.domain.errors import SetupError
from duebook.domain.reminders import Delivery, Item
from duebook.reminders import sender
from duebook.reminders.message_text import message_of
from duebook.reminders.smtp import MailServer
from duebook.reminders.web_push import payload_of
from tests.reminders.outside import LARGEST_BODY, mail_server, push_service
from tests.reminders.ringing import VAPID_KEY, reminder_settings, ringing_stack
from tests.reminders.test_scheduling import add
from tests.support import run_async, wait_until
from tests.support.clock import Clock
from tests.support.https import authority


def test_every_device_rings_and_no_email_goes(ringing, ann, phone):
    laptop = ringing.phone(ann)
    add(ann, due="todayT13:00", list="Family")
    ringing.at("13:00")
    ringing.at("13:10")
    for (push,) in (phone.take(), laptop.take()):
        assert (push.title, push.body, push.actions) == ("Call Mum", "Due today at 13:00 · Family", ["done", "snooze"])
    assert ringing.mail.take(ann) == []


def test_email_goes_only_to_a_confirmed_address_that_wants_it(ringing, ann):
    unconfirmed, unwilling = ringing.user(), ringing.user()
    ringing.sql("update auth.users set email_confirmed_at = null where id = %s", [unconfirmed.id])
    unwilling.call("update_settings", email_reminders="off")
    for user in (ann, unconfirmed, unwilling):
        add(user, due="todayT13:00")
    ringing.at("13:00")
    assert [len(ringing.mail.take(user)) for user in (ann, unconfirmed, unwilling)] == [1, 0, 0]


@pytest.mark.parametrize("status, is_kept", [(404, False), (410, False), (400, True), (403, True), (302, True)])
def test_email_takes_over_at_once_from_a_device_that_is_refused(ringing, ann, phone, status, is_kept):
    phone.answers = [(status, {})]
    add(ann, due="todayT13:00")
    ringing.at("13:00")
    assert ringing.mail.subjects(ann) == ["Reminder: Call Mum"]
    assert ("Silent until you open" not in phone.browser.get("/account").text) == is_kept
    assert ("1 device" in ann.call("add_todo", title="Later", due="todayT14:00").data["note"]) == is_kept
    ringing.at("14:00")
    assert (phone.titles(), ringing.mail.subjects(ann)) == ((["Later"], []) if is_kept else ([], ["Reminder: Later"]))


def test_a_failed_push_is_retried_with_back_off_and_when_asked(ringing, ann, phone):
    ann.call("update_settings", email_reminders="off")
    phone.answers = [(503, {}), (500, {}), (429, {"Retry-After": "600"})]
    add(ann, due="todayT13:00")
    attempts = []
    for time in ("13:00:00", "13:00:06", "13:00:15", "13:00:30", "13:10:00", "13:10:40"):
        ringing.at(time)
        attempts.append(phone.attempts)
    assert (attempts, phone.titles()) == ([1, 2, 2, 3, 3, 4], ["Call Mum"])
    metrics = httpx.get(f"{ringing.stack.url}/metrics", headers={"Authorization": "Bearer token"}).text
    assert 'duebook_reminder_attempts_total{outcome="failed",route="push.test"}' in metrics


def test_email_takes_over_from_a_push_service_that_stays_down(ringing, ann, phone):
    phone.answers = [(503, {})] * 2
    add(ann, due="todayT13:00")
    ringing.at("13:00")
    ringing.at("13:00:50")
    assert ringing.mail.take(ann) == []
    ringing.at("13:01:02")
    ringing.at("14:00")
    assert (len(ringing.mail.take(ann)), phone.take()) == (1, [])


def test_a_retry_is_dropped_once_the_todo_is_done_or_a_day_has_passed(ringing, ann):
    ringing.mail.answers[ann.email] = ["451 Later"] * 2
    todo = add(ann, due="todayT13:00")
    add(ann, "Never taken", due="todayT14:00")
    ringing.at("13:00")
    ann.call("complete_todo", id=todo)
    ringing.at("14:00")
    ringing.at("2027-01-03T14:01")
    assert (ringing.mail.take(ann), ringing.mail.answers[ann.email]) == ([], [])


@pytest.mark.parametrize(
    "answer, arrives", [("451 Greylisted", 1), ("554 5.7.1 Relay access denied", 1), ("550 No such user", 0)]
)
def test_mail_is_retried_unless_it_is_refused_for_good(ringing, ann, answer, arrives):
    ringing.mail.answers[ann.email] = [answer]
    add(ann, due="todayT13:00")
    ringing.at("13:00")
    ringing.after(seconds=6)
    assert len(ringing.mail.take(ann)) == arrives


def test_a_push_service_that_hangs_delays_nobody_else(ringing, ann, phone, monkeypatch):
    monkeypatch.setattr(sender, "IN_FLIGHT_PER_ROUTE", 2)
    released, by_email = threading.Event(), ringing.user()
    with push_service("slow.other.test") as slow:
        slow.before_answering = released.wait
        stuck = [
            ringing.phone(user, slow)
            for user in (ringing.user(), ringing.user(), ringing.user())
            if add(user, due="todayT13:00")
        ]
        for user in (ann, by_email):
            add(user, remind_at=["todayT13:00"])
        ringing.clock.set("2027-01-02T13:00Z")
        try:
            wait_until(lambda: phone.pushes and sum(each.attempts for each in stuck) == 2, 8)
            wait_until(lambda: ringing.mail.take(by_email), 8)
        finally:
            released.set()
        ringing.settle()
    assert [each.attempts for each in stuck] == [1, 1, 1]


def test_a_mail_server_that_hangs_delays_no_push(run_stack, clock):
    with (
        socket.create_server(("127.0.0.1", 0)) as silent,
        ringing_stack(run_stack, f"smtp+plain://127.0.0.1:{silent.getsockname()[1]}") as ringing,
    ):
        by_email, by_push = ringing.user(), ringing.user()
        phone = ringing.phone(by_push)
        add(by_email, due="todayT13:00")
        add(by_push, due="todayT13:00")
        clock.set("2027-01-02T13:00Z")
        silent.settimeout(8)
        with silent.accept()[0]:
            assert wait_until(phone.titles, 8) == ["Call Mum"]
        silent.close()


def test_a_process_leaves_alone_what_it_cannot_deliver(ringing, ann, phone):
    ringing.sql("update duebook.devices set push_key = 'an earlier key' where user_id = %s", [ann.id])
    add(ann, due="todayT13:00")
    ringing.at("13:00")
    waiting = ringing.sql("select route, attempts from duebook.deliveries where user_id = %s", [ann.id])
    assert sorted(waiting) == [("email", 0), ("push.test", 0)]
    ringing.at("13:01:02")
    assert (len(ringing.mail.take(ann)), phone.attempts) == (1, 0)


@pytest.mark.parametrize(
    "title",
    ["<img src=x onerror=alert(1)> & {{ 7*7 }}", "=?utf-8?q?x=0D=0ABcc:_eve@example.com?=", "买牛奶 🥛 " * 19 + "end"],
)
def test_titles_stay_text_in_headers_and_html(ringing, ann, title):
    add(ann, title, due="todayT13:00", list="<b>List</b>")
    ringing.at("13:00")
    (mail,) = ringing.mail.take(ann)
    assert mail.subject == f"Reminder: {title}" and title in mail.text
    assert not mail.message.defects and "Bcc" not in mail.message and max(map(len, mail.raw.splitlines())) < 998
    assert "<img" not in mail.html + httpx.get(mail.links[0]).text.partition("<main>")[2] and "<b>" not in mail.html


_texts = st.sampled_from(["🥛", '"', "\\", "字", "a"]).flatmap(lambda letter: st.integers(1, 1000).map(letter.__mul__))
_items = st.builds(
    Item,
    title=_texts,
    list_name=_texts.map(lambda text: text[:110]),
    by=_texts.map(lambda text: text[:100]),
    comment=_texts,
    secret=st.just("s" * 22),
    due_at=st.none(),
    through=st.none(),
)


@settings(max_examples=50)
@given(st.lists(_items, min_size=1, max_size=20))
def test_every_push_fits_the_smallest_limit(items):
    now = Clock()()
    delivery = Delivery(1, "m" * 36, "push.test", 1, now, "UTC", items, 0, None, None, now)
    assert len(payload_of(message_of(delivery, now), delivery.message_id)) + 103 <= LARGEST_BODY  # and RFC 8291's frame


@pytest.fixture
def tls(tmp_path, monkeypatch):
    authority().cert_pem.write_to_path(tmp_path / "ca.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority().issue_cert("127.0.0.1").configure_cert(context)
    return context


def log_in(url):
    async def connect():
        await (await MailServer(url, "todo.example").connect()).quit()

    run_async(asyncio.wait_for(connect(), 10))


@pytest.mark.parametrize("scheme, option", [("smtp", "tls_context"), ("smtps", "ssl_context")])
def test_the_login_goes_over_tls(tls, scheme, option):
    logins = []

    def check(server, session, envelope, mechanism, login):
        logins.append((tuple(login), server.transport.get_extra_info("ssl_object") is not None))
        return AuthResult(success=True)

    with mail_server(**{option: tls}, authenticator=check, auth_require_tls=False) as server:
        log_in(f"{scheme}://me%40example.com:p%2Fw@127.0.0.1:{server.port}")
    assert logins == [((b"me@example.com", b"p/w"), True)]


def test_smtp_never_falls_back_to_plain_text_or_an_unknown_certificate(tls, monkeypatch):
    with mail_server() as plain, pytest.raises(Exception, match="STARTTLS"):
        log_in(f"smtp://127.0.0.1:{plain.port}")
    monkeypatch.delenv("SSL_CERT_FILE")
    with mail_server(tls_context=tls) as server, pytest.raises(Exception, match="certificate"):
        log_in(f"smtp://127.0.0.1:{server.port}")


@pytest.mark.parametrize(
    "wrong, named",
    [
        ({"duebook_smtp_url": "smtp://me:hunter2/x@mail.example"}, "DUEBOOK_SMTP_URL must look like"),
        ({"duebook_smtp_url": "https://mail.example"}, "DUEBOOK_SMTP_URL must look like"),
        ({"duebook_smtp_url": "smtp://mail.example", "duebook_mail_from": None}, "DUEBOOK_MAIL_FROM is not set"),
        ({"duebook_mail_from": "Duebook"}, "DUEBOOK_MAIL_FROM must look like"),
        ({"duebook_vapid_key": VAPID_KEY[:20]}, "duebook vapid-key"),
    ],
)
def test_a_wrong_setting_is_named_and_not_quoted(wrong, named):
    with pytest.raises(SetupError, match=named) as error:
        reminder_settings(**wrong)
    assert "hunter2" not in str(error.value)
