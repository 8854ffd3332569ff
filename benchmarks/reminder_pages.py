"""Allowing a device, and the pages that a reminder's links lead to."""

import psycopg

from benchmarks import seed
from benchmarks.bench import Bench
from benchmarks.browser import find
from benchmarks.client import Client
from benchmarks.pages import Visit
from duebook.local.cluster import SUPERUSER
from duebook.reminders.vapid import VapidKey, new_vapid_key, to_base64url

PUSH_HOST = "push.test"


def devices(visit: Visit) -> None:
    """The device is removed before the test, so nothing is sent to it."""
    public_key, auth_secret = VapidKey(new_vapid_key()).public, to_base64url(bytes(16))
    subscription = {"endpoint": f"https://{PUSH_HOST}/phone", "public_key": public_key, "auth_secret": auth_secret}
    for method, body in (("POST", subscription), ("GET", None)):
        visit.browser.ask("/reminders/device", body)
        visit.note(f"{method} `/reminders/device`", visit.browser.seconds)
    device = find(r'(?s)remove-device.*?name="id" value="([\w-]+)"', visit.browser.get("/account"))
    visit.post("/account/reminders/remove-device", id=device)
    visit.post("/account/reminders/test")


def links(visit: Visit, bench: Bench, user: int, assistant: Client) -> None:
    (todo,) = assistant.call("add_todo", title="Call Mum", due="+2h")["tasks"]
    with psycopg.connect(bench.postgres.url(SUPERUSER)) as database:
        secrets = "select duebook.new_reminder_link(%s, now(), todo) from unnest(array[%s, null]) todo"
        (for_todo,), (for_email,) = database.execute(secrets, [seed.user_id(user), todo["id"]]).fetchall()
    find("Call Mum", visit.get(f"/reminder/{for_todo}", "a reminder's page"))
    visit.post(f"/reminder/{for_todo}?press=snooze", "a reminder's Snooze")
    visit.post(f"/reminder/{for_todo}?press=done", "a reminder's Done")
    visit.get(f"/unsubscribe/{for_email}", "the link to unsubscribe")
    visit.post(f"/unsubscribe/{for_email}", "the link to unsubscribe", 200)
