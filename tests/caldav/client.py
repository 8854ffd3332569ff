"""A bare CalDAV client, which sends exactly what a test gives it."""

import re
from urllib.parse import quote
from xml.etree import ElementTree

import httpx
from icalendar import Calendar

NAMESPACES = (
    'xmlns="DAV:" xmlns:C="urn:ietf:params:xml:ns:caldav" xmlns:S="http://calendarserver.org/ns/"'
    ' xmlns:A="http://apple.com/ns/ical/"'
)
HOME = "/caldav/lists/"
TASKS_ORG, APPLE = "+//IDN tasks.org//android-140800//EN", "-//Apple Inc.//iOS 26.1//EN"
_http = httpx.Client(timeout=60)


def vtodo(uid, *lines):
    return "\r\n".join(["BEGIN:VTODO", f"UID:{uid}", "DTSTAMP:20270102T120000Z", *lines, "END:VTODO"])


def ics(*components, product=TASKS_ORG):
    return "\r\n".join(["BEGIN:VCALENDAR", "VERSION:2.0", f"PRODID:{product}", *components, "END:VCALENDAR", ""])


def alarm(trigger, *lines):
    return "\r\n".join(["BEGIN:VALARM", "ACTION:DISPLAY", "DESCRIPTION:Reminder", trigger, *lines, "END:VALARM"])


def changed(text, *lines, without=()):
    """The resource with these lines in place of those of the same names, as an editing client leaves it."""
    head, todo = text.replace("\r\n", "\n").replace("\n ", "").split("BEGIN:VTODO\n")
    own, rest = re.split(r"(?=BEGIN:VALARM|END:VTODO)", todo, maxsplit=1)
    names = {re.split("[;:]", line)[0] for line in lines} | set(without)
    kept = [line for line in own.splitlines() if re.split("[;:]", line)[0] not in names]
    if "VALARM" in names:
        rest = rest[rest.index("END:VTODO") :]
    return "\n".join([f"{head}BEGIN:VTODO", *kept, *lines, rest])


def parsed(text):
    """The one VTODO, as another library reads it."""
    (todo,) = Calendar.from_ical(text).walk("VTODO")
    return todo


def responses(reply):
    """By path, the properties found by their local names, or None where the resource is gone."""
    assert reply.status_code == 207, reply.text
    found = {}
    for each in ElementTree.fromstring(reply.content).findall("{DAV:}response"):
        good = [stat for stat in each.findall("{DAV:}propstat") if " 200 " in stat.findtext("{DAV:}status")]
        properties = {prop.tag.rpartition("}")[2]: prop for stat in good for prop in stat.find("{DAV:}prop")}
        found[each.findtext("{DAV:}href")] = None if each.find("{DAV:}status") is not None else properties
    return found


class Client:
    def __init__(self, stack, user, name="Phone", **limits):
        self.url, self.user = stack.url, user
        self.auth = (user.email, stack.personal_token(user, name, **limits).token)

    def send(self, method, path, body="", **headers):
        headers = {name.replace("_", "-"): value for name, value in headers.items()}
        return _http.request(method, self.url + path, content=body, headers=headers, auth=self.auth)

    def propfind(self, path, properties, depth=0):
        body = f"<propfind {NAMESPACES}><prop>{properties}</prop></propfind>"
        return responses(self.send("PROPFIND", path, body, depth=str(depth)))

    def calendars(self):
        """Their paths by their names."""
        found = self.propfind(HOME, "<displayname/>", 1)
        return {each["displayname"].text: path for path, each in found.items() if path != HOME}

    def query(self, calendar, test=""):
        """The resources' texts by their paths."""
        body = f"""<C:calendar-query {NAMESPACES}><prop><getetag/><C:calendar-data/></prop><C:filter>
            <C:comp-filter name="VCALENDAR"><C:comp-filter name="VTODO">{test}</C:comp-filter></C:comp-filter>
            </C:filter></C:calendar-query>"""
        found = responses(self.send("REPORT", calendar, body, depth="1"))
        return {path: each["calendar-data"].text for path, each in found.items()}

    def multiget(self, calendar, paths):
        hrefs = "".join(f"<href>{path}</href>" for path in paths)
        body = (
            f"<C:calendar-multiget {NAMESPACES}><prop><getetag/><C:calendar-data/></prop>{hrefs}</C:calendar-multiget>"
        )
        return responses(self.send("REPORT", calendar, body))

    def ask_for_changes(self, calendar, token=""):
        body = f"""<sync-collection {NAMESPACES}><sync-token>{token}</sync-token><sync-level>1</sync-level>
            <prop><getetag/></prop></sync-collection>"""
        return self.send("REPORT", calendar, body)

    def sync(self, calendar, token=""):
        """The ETags by path, None for what has gone, and the next token."""
        reply = self.ask_for_changes(calendar, token)
        etags = {path: each and each["getetag"].text for path, each in responses(reply).items()}
        return etags, ElementTree.fromstring(reply.content).findtext("{DAV:}sync-token")

    def get(self, path):
        reply = self.send("GET", path)
        assert reply.status_code == 200, reply.text
        return reply.text

    def put(self, path, text, **headers):
        reply = self.send("PUT", path, text, **headers)
        assert reply.status_code in (201, 204) and "etag" not in reply.headers, reply.text
        return path

    def add(self, calendar, uid, *lines, product=TASKS_ORG):
        return self.put(f"{calendar}{quote(uid, safe='@')}.ics", ics(vtodo(uid, *lines), product=product))

    def edit(self, path, *lines, without=()):
        self.put(path, changed(self.get(path), *lines, without=without))

    def delete(self, path):
        assert self.send("DELETE", path).status_code == 204
