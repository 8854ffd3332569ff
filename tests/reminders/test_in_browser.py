"""From an assistant's call to a notification in Chromium or an email, and from its buttons back to the todo."""

import json

import pytest
from playwright.sync_api import expect

from tests.reminders.ringing import PUSH_KEY
from tests.reminders.test_links import is_open
from tests.reminders.test_scheduling import add

SCOPE = "/static/reminders/"

# Chromium would ask Google for a subscription, so it is handed the loopback service's.
_SUBSCRIBING = """(given => {
  const subscription = {
    endpoint: given.endpoint,
    toJSON: () => ({endpoint: given.endpoint, keys: {p256dh: given.public_key, auth: given.auth_secret}}),
    unsubscribe: async () => localStorage.removeItem("subscribed-with"),
  };
  PushManager.prototype.getSubscription = async () => localStorage.getItem("subscribed-with") && subscription;
  PushManager.prototype.subscribe = async (options) => {
    localStorage.setItem("subscribed-with", options.applicationServerKey);
    return subscription;
  };
})"""
_SHOWN = f"""async () => (await (await navigator.serviceWorker.getRegistration("{SCOPE}")).getNotifications())
  .map(each => [each.title, each.body, each.actions.map(button => button.title)])"""
# Chromium forgets a notification if it is asked for its list while showing it, so this tells when that is over.
_WATCH = """() => {
  const show = ServiceWorkerRegistration.prototype.showNotification.bind(registration);
  self.showing = new Promise((shown) => (registration.showNotification = (...all) => show(...all).then(shown)));
}"""
# A made-up event may not prolong itself or open a window, so both are caught here.
_PRESS = """async (action) => {
  const [notification] = await registration.getNotifications();
  const event = new NotificationEvent("notificationclick", {notification, action});
  let work;
  event.waitUntil = (promise) => (work = promise);
  clients.openWindow = async (path) => path;
  dispatchEvent(event);
  return await work;
}"""


class Chromium:
    """A signed-in browser that has allowed reminders at /app."""

    def __init__(self, ringing, page, user):
        self.page, self.url, self.phone = page, ringing.stack.url, ringing.push.subscribe(PUSH_KEY)
        page.context.grant_permissions(["notifications"])
        page.context.add_cookies(
            [{"name": name, "value": value, "url": self.url} for name, value in ringing.browser(user).cookies.items()]
        )
        page.add_init_script(f"{_SUBSCRIBING}({json.dumps(self.phone.subscription)})")
        self._registrations, self._devtools = {}, page.context.new_cdp_session(page)
        self._devtools.on("ServiceWorker.workerRegistrationUpdated", self._note_registrations)
        self._devtools.send("ServiceWorker.enable")
        page.goto(f"{self.url}/app")
        page.get_by_role("button", name="Ring on this device").click()
        expect(page.get_by_text("Reminders will ring on this device.")).to_be_visible()

    def _note_registrations(self, update):
        self._registrations |= {each["scopeURL"]: each["registrationId"] for each in update["registrations"]}

    def shown(self):
        return self.page.evaluate(_SHOWN)

    def receive(self):
        """Hands over what the push service has verified and decrypted."""
        (push,) = self.phone.take()
        registration = self._registrations[self.url + SCOPE]
        message = {"origin": self.url, "registrationId": registration, "data": push.payload.decode()}
        self._worker.evaluate(_WATCH)
        self._devtools.send("ServiceWorker.deliverPushMessage", message)
        self._worker.evaluate("showing")
        return self.shown()

    def press(self, action):
        return self._worker.evaluate(_PRESS, action)

    @property
    def _worker(self):
        (worker,) = [each for each in self.page.context.service_workers if SCOPE in each.url]
        return worker


@pytest.fixture
def chromium(ringing, page, ann):
    return Chromium(ringing, page, ann)


def test_a_reminder_shows_and_done_completes_it_and_undo_brings_it_back(ringing, ann, chromium):
    assert chromium.page.evaluate("localStorage.getItem('subscribed-with')") == PUSH_KEY
    reply = ann.call("add_todo", title="Call Mum", due="todayT17:00")
    assert "will ring on 1 device" in reply.data["note"]
    ringing.at("17:00")
    assert chromium.receive() == [["Call Mum", "Due today at 17:00", ["Done", "Snooze 1 hour"]]]

    chromium.press("snooze")
    assert chromium.shown() == []
    ringing.at("18:01")
    chromium.receive()
    chromium.press("done")
    assert not is_open(ann, reply.tasks[0]["id"])
    ann.call("undo")
    assert is_open(ann, reply.tasks[0]["id"])


def test_a_tap_opens_a_page_with_both_buttons(ringing, ann, chromium, page):
    todo = add(ann, due="todayT17:00")
    ringing.at("17:00")
    chromium.receive()
    page.goto(chromium.url + chromium.press(""))
    expect(page.get_by_role("link", name="Open in Duebook")).to_have_attribute("href", f"/app?todo={todo}")
    page.get_by_role("button", name="Tomorrow").click()
    expect(page.get_by_role("status")).to_have_text("Rings tomorrow at 09:00.")


def test_a_press_that_fails_says_so(ringing, ann, chromium):
    todo = add(ann, due="todayT17:00", repeat="FREQ=DAILY")
    ringing.at("17:00")
    chromium.receive()
    ann.call("update_todos", changes=[{"id": todo, "status": "skipped"}])
    chromium.press("done")
    assert chromium.shown() == [["Call Mum", "Nothing was changed. This repeat has moved on to another time.", []]]


def test_a_device_renews_itself_after_a_new_key_but_not_after_its_removal(ringing, ann, chromium, page):
    ringing.sql("update duebook.devices set push_key = 'an earlier key' where user_id = %s", [ann.id])
    with page.expect_response(lambda response: response.url.endswith("/device") and response.request.method == "POST"):
        page.reload()
    assert ann.sql("select push_key from duebook.devices") == [(PUSH_KEY,)]
    page.goto(f"{chromium.url}/account")
    page.get_by_role("button", name="Remove Chrome on").click()
    expect(page.get_by_role("button", name="Ring on this device")).to_be_visible()
    assert ann.sql("select id from duebook.devices") == []


def test_an_email_completes_it_and_undo_brings_it_back_and_it_can_be_the_last(ringing, ann, page):
    reply = ann.call("add_todo", title="Call Mum", due="todayT17:00")
    assert "by email" in reply.data["note"]
    ringing.at("17:00")
    (mail,) = ringing.mail.take(ann)
    page.set_content(mail.html)
    page.get_by_role("link", name="Done").click()
    page.get_by_role("button", name="Done").click()
    expect(page.get_by_role("status")).to_have_text("Done.")
    assert not is_open(ann, reply.tasks[0]["id"])
    ann.call("undo")
    page.reload()
    assert is_open(ann, reply.tasks[0]["id"])

    page.goto(mail.message["List-Unsubscribe"][1:-1])
    page.get_by_role("button", name="Stop these emails").click()
    expect(page.get_by_role("heading")).to_have_text("Reminder emails are off")


def test_a_subscription_that_the_service_ended_is_renewed_on_the_next_visit(ringing, ann, chromium, page):
    chromium.phone.answers = [(410, {})]
    add(ann, due="todayT13:00", remind_at=["todayT14:00"])
    ringing.at("13:00")
    with page.expect_response(lambda response: response.url.endswith("/device") and response.request.method == "POST"):
        page.reload()
    ringing.at("14:00")
    assert chromium.phone.titles() == ["Call Mum"]


def test_an_iphone_tab_is_told_about_the_home_screen(ringing, ann, page):
    cookies = ringing.browser(ann).cookies.items()
    page.context.add_cookies([{"name": name, "value": value, "url": ringing.stack.url} for name, value in cookies])
    page.add_init_script("delete window.PushManager; navigator.standalone = false")
    for path in ("/app", "/account"):
        page.goto(ringing.stack.url + path)
        expect(page.get_by_text("choose Share, then Add to Home Screen")).to_be_visible()
        expect(page.get_by_role("button", name="Ring on this device")).to_have_count(0)
