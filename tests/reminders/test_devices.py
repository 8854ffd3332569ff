"""Allowing a device, and the account page."""

from fnmatch import fnmatchcase

import httpx
import psycopg
import pytest

from duebook.domain.reminders import DEVICES_PER_USER, Subscription
from duebook.reminders.configured_channels import Channels
from duebook.reminders.reminder_settings import ReminderSettings
from duebook.web.pages.reminder_devices import device_name
from tests.reminders.outside import Phone
from tests.reminders.ringing import PUSH_KEY, VAPID_KEY, call_device
from tests.reminders.test_scheduling import add
from tests.web.visitor import text_of


def devices_of(user):
    return [device for (device,) in user.sql("select id::text from duebook.devices")]


@pytest.mark.parametrize(
    "wrong",
    [
        {"endpoint": "https://elsewhere.test/send"},
        {"endpoint": "https://push.test.elsewhere.test/send"},
        {"endpoint": "https://push.test@elsewhere.test/send"},
        {"endpoint": "https://notother.test/send"},
        {"endpoint": "http://push.test/send"},
        {"endpoint": "https://push.test/\x00"},
        {"endpoint": "https://push.test/" + "a" * 2000},
        {"public_key": "BAAA"},
        {"auth_secret": "c2hvcnQ"},
        {"auth_secret": "A" * 22 + "\x00"},
        {"auth_secret": 7},
    ],
    ids=lambda wrong: repr(wrong)[:60],
)
def test_only_a_sound_subscription_at_a_listed_service_is_taken(ringing, ann, wrong):
    refusal = call_device(ringing.browser(ann), "POST", ringing.push.subscribe(PUSH_KEY).subscription | wrong)
    assert (refusal.status_code, devices_of(ann)) == (400, [])


def test_allowing_takes_a_browser_session_and_its_token(ringing, ann):
    subscription, url = ringing.push.subscribe(PUSH_KEY).subscription, f"{ringing.stack.url}/reminders/device"
    assert httpx.post(url, json=subscription, headers={"Authorization": f"Bearer {ann.token}"}).status_code == 401
    assert ringing.browser(ann).post(url, json=subscription).status_code == 403


def test_a_device_ends_with_the_session_that_allowed_it(ringing, ann, phone):
    add(ann, due="todayT13:00")
    phone.browser.submit("/account/sign-out")
    ringing.at("13:00")
    assert (phone.attempts, len(ringing.mail.take(ann))) == (0, 1)


def test_a_browser_rings_only_for_whoever_allowed_it_last(ringing, ann, ben, phone):
    call_device(ringing.browser(ben), "POST", phone.subscription).raise_for_status()
    add(ann, "Ann's", due="todayT13:00")
    add(ben, "Ben's", due="todayT13:00")
    ringing.at("13:00")
    assert phone.titles() == ["Ben's"]


def test_a_device_is_seen_and_removed_only_by_its_owner(ringing, ann, ben, phone):
    (device,) = devices_of(ann)
    ringing.browser(ben).submit("/account/reminders/remove-device", id=device)
    assert (devices_of(ann), devices_of(ben)) == ([device], [])
    assert "(this one)" in phone.browser.get("/account").text
    assert "No device yet" in text_of(phone.browser.submit_and_follow("/account/reminders/remove-device", id=device))
    assert call_device(phone.browser, "GET").json() == {"push_key": PUSH_KEY, "device": None}


@pytest.mark.parametrize(
    "table",
    [
        "reminders",
        "computed_reminders",
        "assignments",
        "notifications",
        "daily_summaries",
        "deliveries",
        "rate_limits",
        "reminder_links",
        "member_todos",
    ],
)
def test_no_user_reads_the_senders_tables(ann, table):
    with pytest.raises(psycopg.errors.InsufficientPrivilege):
        ann.sql(f"select from duebook.{table}")


def test_devices_have_a_limit(ringing, ann):
    for _ in range(DEVICES_PER_USER):
        ringing.phone(ann)
    refusal = call_device(ringing.browser(ann), "POST", ringing.push.subscribe(PUSH_KEY).subscription)
    assert f"{DEVICES_PER_USER} devices" in refusal.json()["error"]


def test_a_test_goes_to_every_channel_and_is_limited(ringing, ann, phone):
    assert "on its way" in text_of(phone.browser.submit_and_follow("/account/reminders/test"))
    ringing.settle()
    assert (phone.titles(), ringing.mail.subjects(ann)) == (["Reminders work"], ["A test from Duebook"])
    assert [phone.browser.submit("/account/reminders/test").status_code for _ in range(6)] == [303] * 5 + [429]


def test_the_page_saves_the_settings_and_says_when_a_test_has_nowhere_to_go(ringing, ann):
    browser = ringing.browser(ann)
    page = browser.submit_and_follow("/account/reminders", digest="07:30", email_reminders="off").text
    assert "<option selected>07:30" in page and '<option value="off" selected>' in page
    assert "No test was sent" in text_of(browser.submit_and_follow("/account/reminders/test"))
    assert browser.submit("/account/reminders", digest="soon").status_code == 400


@pytest.mark.parametrize(
    "user_agent, name",
    [
        (
            "Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 Chrome/140.0 Mobile Safari/537.36",
            "Chrome on Android",
        ),
        (
            "Mozilla/5.0 (iPhone; CPU iPhone OS 18_0 like Mac OS X) AppleWebKit/605.1.15 Mobile/15E148",
            "Safari on iPhone",
        ),
        ("Mozilla/5.0 (Windows NT 10.0) AppleWebKit/537.36 Chrome/140.0 Safari/537.36 Edg/140.0", "Edge on Windows"),
        ("<script>", "A browser"),
    ],
)
def test_a_device_is_named_for_its_browser(user_agent, name):
    assert device_name(user_agent) == name


@pytest.mark.parametrize("host", ["fcm.googleapis.com", "jmt17.google.com", "web.push.apple.com"])
def test_the_browsers_own_push_services_are_taken_by_default(host):
    settings = ReminderSettings.load(_env_file=None, duebook_vapid_key=VAPID_KEY)
    subscription = Subscription(**Phone(f"https://{host}/fcm/send/abc", PUSH_KEY).subscription)
    assert fnmatchcase(host, Channels(settings, "https://todo.example", guarded=None).push.route_for(subscription))
