"""Signing in, discovery, calendars, sync, and the limits on what a client sends."""

import httpx
import psycopg
import pytest

from duebook.domain import limits
from tests.caldav.client import HOME, NAMESPACES, Client, changed, ics, parsed, responses, vtodo
from tests.support.calls import add, complete, edit, list_names, share, titles


def make_calendar(client, step, properties=""):
    body = f"<C:mkcalendar {NAMESPACES}><set><prop>{properties}</prop></set></C:mkcalendar>"
    return client.send("MKCALENDAR", f"{HOME}{step}/", body)


def patch(client, path, properties):
    body = f"<propertyupdate {NAMESPACES}><set><prop>{properties}</prop></set></propertyupdate>"
    return set(responses(client.send("PROPPATCH", path, body))[path])


def privileges(client, path):
    found = client.propfind(path, "<current-user-privilege-set/>")[path]["current-user-privilege-set"]
    return {each[0].tag.removeprefix("{DAV:}") for each in found}


def test_only_the_accounts_address_with_its_token_signs_in(stack, ann, phone, new_user):
    def status(auth):
        return httpx.request("PROPFIND", f"{stack.url}/caldav/", auth=auth).status_code

    secret = phone.auth[1]
    assert status((ann.email.upper(), secret)) == 207
    assert {status(auth) for auth in (None, (ann.email, ann.token), (new_user().email, secret), ("", secret))} == {401}
    with psycopg.connect(stack.superuser_url) as db:
        db.execute("delete from duebook.personal_tokens where user_id = %s", [ann.id])
    assert phone.send("PROPFIND", "/caldav/").headers["www-authenticate"].startswith("Basic ")


def test_wrong_passwords_are_limited_and_lock_out_no_other_address(stack, ann, new_user):
    other, guesser = Client(stack, new_user()), Client(stack, ann)
    guesser.auth = (ann.email, "wrong")
    replies = [guesser.send("PROPFIND", HOME) for _ in range(31)]
    assert [reply.status_code for reply in replies] == [401] * 30 + [429] and replies[-1].headers["retry-after"]
    assert all(other.calendars() for _ in range(31))


def test_each_list_that_is_not_archived_is_a_calendar_and_a_viewers_is_read_only(stack, ann, phone, new_user):
    ben = new_user(name="Ben")
    share(ben, "Shop <&>", ann)
    share(ben, "News", ann, "viewer")
    todo = add(ben, "Read me", list="News")
    ann.call("save_list", name="Old", archived=True)
    calendars = phone.calendars()
    assert set(calendars) == {"Inbox", "Shop <&>", "News"}
    assert "write" in privileges(phone, calendars["Shop <&>"]) - privileges(phone, calendars["News"])
    path = f"{calendars['News']}{todo}.ics"
    for method in ("PUT", "DELETE", "MOVE"):
        assert "need-privileges" in phone.send(method, path, changed(phone.get(path), "SUMMARY:Mine")).text
    phone.put(f"{calendars['Inbox']}{todo}.ics", phone.get(path))
    assert (titles(ben, list="News"), titles(ann, list="Inbox")) == (["Read me"], ["Read me"])
    stranger = Client(stack, new_user())
    assert {stranger.send(method, path).status_code for method in ("GET", "PROPFIND", "DELETE")} == {404}


def test_a_limited_token_stays_within_its_limits(stack, ann, phone, inbox):
    private = add(ann, "Private")
    add(ann, "Milk", list="Shop")
    reader, shopper = Client(stack, ann, read_only=True), Client(stack, ann, only_list="Shop")
    assert reader.query(inbox) and "write" not in privileges(reader, inbox)
    assert reader.send("PUT", f"{inbox}a.ics", ics(vtodo("a"))).status_code == 403
    assert patch(reader, inbox, "<A:calendar-color>#ff0000</A:calendar-color>") == set()
    ((name, shop),) = shopper.calendars().items()
    assert name == "Shop" and shopper.send("GET", f"{inbox}{private}.ics").status_code == 404
    shopper.add(shop, private, "SUMMARY:Same UID")
    assert (titles(ann, list="Inbox"), titles(ann, list="Shop")) == (["Private"], ["Milk", "Same UID"])
    assert {make_calendar(each, "new").status_code for each in (reader, shopper)} == {403}
    assert shopper.send("DELETE", shop).status_code == 403


def test_lists_are_made_renamed_and_deleted(ann, phone, inbox, new_user):
    assert make_calendar(phone, "A1", "<displayname>Trip</displayname>").status_code == 201
    assert make_calendar(phone, "A2", "<displayname>Trip</displayname>").status_code == 201
    assert make_calendar(phone, "A1").status_code == 405
    events = '<C:supported-calendar-component-set><C:comp name="VEVENT"/></C:supported-calendar-component-set>'
    assert make_calendar(phone, "A3", events).status_code == 403
    assert phone.calendars() == {"Inbox": inbox, "Trip": f"{HOME}A1/", "Trip (2)": f"{HOME}A2/"}
    given = "<displayname>Rome</displayname><A:calendar-color>#00FF00FF</A:calendar-color><A:autoprovisioned/>"
    assert patch(phone, f"{HOME}A1/", given) == {"displayname", "calendar-color"}
    assert phone.propfind(f"{HOME}A1/", "<A:calendar-color/>")[f"{HOME}A1/"]["calendar-color"].text == "#00FF00FF"
    assert patch(phone, inbox, "<displayname>Mine</displayname>") == set()
    share(ann, "Rome", new_user())
    assert {phone.send("DELETE", path).status_code for path in (inbox, f"{HOME}A1/", HOME)} == {403}
    phone.add(f"{HOME}A2/", "a", "SUMMARY:Pack")
    phone.delete(f"{HOME}A2/")
    assert list_names(ann) == ["Inbox", "Rome"]
    ann.call("undo")
    assert parsed(phone.get(f"{HOME}A2/a.ics"))["SUMMARY"] == "Pack"


def test_a_sync_reports_each_way_of_coming_and_going(ann, phone, inbox):
    paths = {
        name: phone.add(inbox, name, f"SUMMARY:{name}") for name in ("same", "edited", "moved", "trashed", "erased")
    }
    etags, token = phone.sync(inbox)
    assert set(etags) == set(paths.values()) and phone.sync(inbox, token) == ({}, token)
    ann.call("update_todos", changes=[{"find": "erased", "status": "trashed"}])
    ann.call("empty_trash", list_id=inbox.split("/")[-2])
    changes = [
        {"find": "edited", "notes": "x"},
        {"find": "moved", "list": "Other"},
        {"find": "trashed", "status": "trashed"},
    ]
    ann.call("update_todos", changes=changes)
    later, _ = phone.sync(inbox, token)
    assert {path for path, etag in later.items() if etag} == {paths["edited"]}
    assert {paths[name] for name in ("moved", "trashed", "erased")} <= set(later) and paths["same"] not in later
    assert phone.multiget(inbox, [paths["trashed"], "/elsewhere"]) == {paths["trashed"]: None, "/elsewhere": None}


def test_the_name_of_a_todo_that_has_expired_in_the_trash_serves_a_new_one(phone, inbox, clock):
    phone.delete(path := phone.add(inbox, "again", "SUMMARY:Old"))
    _, token = phone.sync(inbox)
    clock.advance(days=31)
    phone.add(inbox, "again", "SUMMARY:New")
    phone.edit(path, "SUMMARY:Newer")
    assert phone.sync(inbox, token)[0][path]
    assert [parsed(text)["SUMMARY"] for text in phone.query(inbox).values()] == ["Newer"]


def test_a_token_that_cannot_be_followed_is_refused_as_such(stack, ann, phone, inbox):
    add(ann, "One")
    _, token = phone.sync(inbox)
    add(ann, "Two")
    with psycopg.connect(stack.superuser_url) as db:
        db.execute("update duebook.lists set forgotten_revision = revision where id = %s", [inbox.split("/")[-2]])
    _, before_new_zone = phone.sync(inbox)
    for stale in (token, "nonsense", f"{before_new_zone}000"):
        reply = phone.ask_for_changes(inbox, stale)
        assert reply.status_code == 403 and "valid-sync-token" in reply.text
    ann.call("update_settings", timezone="Asia/Tokyo")
    assert phone.ask_for_changes(inbox, before_new_zone).status_code == 403


def test_conditions_hold_and_a_comment_does_not_fail_them(ann, phone, inbox):
    todo = add(ann, "Call")
    read = phone.send("GET", path := f"{inbox}{todo}.ics")
    etag = read.headers["etag"]
    assert phone.send("GET", path, if_none_match=etag).status_code == 304
    assert phone.send("PUT", path, read.text, if_none_match="*").status_code == 412
    edit(ann, todo, comment="Busy", deadline="2027-03-01")
    phone.put(path, changed(read.text, "SUMMARY:Call Mum"), if_match=etag)
    assert {phone.send(method, path, read.text, if_match=etag).status_code for method in ("PUT", "DELETE")} == {412}
    assert phone.send("PUT", f"{inbox}other.ics", read.text).status_code == 409
    assert phone.send("PUT", path, ics(vtodo("another"))).status_code == 409
    assert titles(ann) == ["Call Mum"]


def test_a_query_filters_by_property_and_time(ann, phone, inbox):
    add(ann, "Soon", due="2027-01-05T09:00")
    add(ann, "Later", due="2027-03-05")
    complete(ann, add(ann, "Done", due="2027-01-06"))

    def found(test):
        return [parsed(text)["SUMMARY"] for text in phone.query(inbox, test).values()]

    assert found('<C:prop-filter name="COMPLETED"><C:is-not-defined/></C:prop-filter>') == ["Soon", "Later"]
    assert found('<C:prop-filter name="SUMMARY"><C:text-match>lat</C:text-match></C:prop-filter>') == ["Later"]
    assert found('<C:time-range start="20270105T070000Z" end="20270201T000000Z"/>') == ["Soon", "Done"]


ENTITY = '<!DOCTYPE x [<!ENTITY a "aaaa">]><propfind xmlns="DAV:"><prop>&a;</prop></propfind>'
ODD_ZONE = (
    "BEGIN:VTIMEZONE\nTZID:Odd\nBEGIN:STANDARD\nDTSTART:16010101T000000\n"
    "RRULE:FREQ=SECONDLY\nEND:STANDARD\nEND:VTIMEZONE"
)
BAD_BODIES = {
    "an entity": ("PROPFIND", ENTITY, 400),
    "broken XML": ("REPORT", "<a><b></a>", 400),
    "an unknown encoding": ("PROPFIND", '<?xml version="1.0" encoding="odd"?><a/>', 400),
    "deep XML": ("PROPFIND", "<a>" * 17 + "</a>" * 17, 413),
    "many elements": ("PROPFIND", "<a>" + "<b/>" * 25_001 + "</a>", 413),
    "a large todo": ("PUT", "x" * (2**20 + 1), 413),
    "no calendar": ("PUT", "hello", 403),
    "not UTF-8": ("PUT", ics(vtodo("a", "SUMMARY:é")).encode("latin-1"), 403),
    "a cut calendar": ("PUT", ics(vtodo("a"))[:-20], 403),
    "an event": ("PUT", ics(vtodo("a")).replace("VTODO", "VEVENT"), 403),
    "two todos": ("PUT", ics(vtodo("a"), vtodo("b")), 403),
    "deep components": ("PUT", ics(vtodo("a", *["BEGIN:X"] * 12, *["END:X"] * 12)), 403),
    "a bad date": ("PUT", ics(vtodo("a", "DUE:20270231")), 403),
    "a date out of range": ("PUT", ics(vtodo("a", "DUE:29991231T233000Z")), 403),
    "an endless zone": ("PUT", ics(ODD_ZONE, vtodo("a", "DUE;TZID=Odd:20270105T090000")), 403),
    "long notes": ("PUT", ics(vtodo("a", "DESCRIPTION:" + "x" * 20_001)), 403),
    "large extras": ("PUT", ics(vtodo("a", "X-BLOB:" + "x" * 33_000)), 403),
}


def test_a_bad_body_is_refused_and_saves_nothing(ann, phone, inbox):
    for name, (method, body, status) in BAD_BODIES.items():
        assert phone.send(method, f"{inbox}a.ics" if method == "PUT" else inbox, body).status_code == status, name
    assert phone.send("GET", f"{inbox}a%00b.ics").status_code == 400
    assert titles(ann, status="all") == []


@pytest.mark.parametrize("ending", ["empty_trash", "delete_account"])
def test_extras_are_private_counted_and_go_with_their_todo_or_account(stack, ann, phone, new_user, ending, monkeypatch):
    def stored():
        with psycopg.connect(stack.superuser_url) as db:
            return db.execute("select count(*) from duebook.caldav_extras where user_id = %s", [ann.id]).fetchone()[0]

    def used():
        return ann.sql("select coalesce(sum(bytes), 0) from duebook.usage where list_id = ''")[0][0]

    share(ann, "Home", ben := new_user())
    path = phone.add(phone.calendars()["Home"], "a", "SUMMARY:Call", "LOCATION:The clinic")
    assert "clinic" in phone.get(path) and "clinic" not in Client(stack, ben).get(path)
    assert ben.sql("select 1 from duebook.caldav_extras") == ben.sql("select 1 from duebook.caldav_versions") == []
    assert new_user().sql("select 1 from duebook.caldav_resources") == [] and stored() == 1 and used() > 250
    with monkeypatch.context() as patched:
        patched.setattr(limits, "BYTES_PER_USER", 5_000)
        assert phone.send("PUT", path, changed(phone.get(path), "X-BLOB:" + "x" * 6_000)).status_code == 507
    if ending == "empty_trash":
        phone.delete(path)
        ann.call("empty_trash", list_id=path.split("/")[-2])
        assert used() == 0
    else:
        ann.sql("select duebook.delete_account('{}')")
        assert parsed(Client(stack, ben).get(path))["SUMMARY"] == "Call"
    assert stored() == 0
