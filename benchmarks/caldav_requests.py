"""Every CalDAV method, in the order of a phone that is set up and then used, with the time of each request noted."""

import re

import httpx

from benchmarks.client import expect
from benchmarks.pages import Note
from duebook.caldav import ALLOWED_METHODS
from duebook.caldav.calendars import HOME, PRINCIPAL

_NAMESPACES = 'xmlns="DAV:" xmlns:C="urn:ietf:params:xml:ns:caldav"'
_ETAGS, _DATA = "<prop><getetag/></prop>", "<prop><getetag/><C:calendar-data/></prop>"
_TODOS = '<C:filter><C:comp-filter name="VCALENDAR"><C:comp-filter name="VTODO"/></C:comp-filter></C:filter>'
_MULTIGET_SIZE = 10


def _xml(root: str, inside: str) -> str:
    return f"<{root} {_NAMESPACES}>{inside}</{root}>"


def _named(name: str, more: str = "") -> str:
    return f"<set><prop><displayname>{name}</displayname>{more}</prop></set>"


def every_method(note: Note, http: httpx.Client, tag: str) -> None:
    """It works in the Inbox. `tag` must be new to the account."""
    untimed = set(ALLOWED_METHODS)

    def request(method: str, detail: str, path: str, body: str = "", status: int = 207, **headers: str) -> str:
        response = http.request(method, path, content=body, headers=headers)
        expect(response.status_code == status, (method, detail, response.status_code, response.text[-800:]))
        note(f"{method} {detail}".strip(), response.elapsed.total_seconds())
        untimed.discard(method)
        return response.text

    def sync(detail: str, token: str) -> tuple[list[str], str]:
        asked = _xml("sync-collection", f"<sync-token>{token}</sync-token><sync-level>1</sync-level>{_ETAGS}")
        reply = request("REPORT", f"`sync-collection`, {detail}", inbox, asked)
        return re.findall(r"href>([^<]+\.ics)<", reply), re.findall(r"sync-token>([^<]+)<", reply)[0]

    def multiget(detail: str, paths: list[str]) -> None:
        asked = _xml("C:calendar-multiget", _DATA + "".join(f"<href>{path}</href>" for path in paths))
        reply = request("REPORT", f"`calendar-multiget`, {detail}", inbox, asked)
        expect(reply.count("BEGIN:VCALENDAR") == len(paths), "A multiget left todos out.")

    request("OPTIONS", "", HOME, status=200)
    request("PROPFIND", "of the user", PRINCIPAL, depth="0")
    inbox = re.findall(rf"{HOME}\w+/", request("PROPFIND", "of all lists", HOME, depth="1"))[0]
    request("PROPFIND", "of a list", inbox, depth="0")
    expect(".ics" in request("PROPFIND", "of a list's todos", inbox, _xml("propfind", _ETAGS), depth="1"), inbox)
    expect(".ics" in request("REPORT", "`calendar-query`", inbox, _xml("C:calendar-query", _ETAGS + _TODOS)), inbox)
    paths, token = sync("a first sync", "")
    multiget("of the whole list", paths)
    multiget(f"of up to {_MULTIGET_SIZE} todos", paths[:_MULTIGET_SIZE])
    expect(not sync("with no change", token)[0], "A sync found a change.")

    todo = f"BEGIN:VTODO\r\nUID:{tag}\r\nDTSTAMP:20270102T120000Z\r\nSUMMARY:Call Ann {tag}\r\nEND:VTODO\r\n"
    calendar = f"BEGIN:VCALENDAR\r\nVERSION:2.0\r\nPRODID:Benchmark\r\n{todo}END:VCALENDAR\r\n"
    request("PUT", "of a new todo", path := f"{inbox}{tag}.ics", calendar, 201)
    expect(sync("after a change", token)[0] == [path], "A sync missed the change.")
    request("HEAD", "", path, status=200)
    request("PUT", "of an edit", path, request("GET", "", path, status=200).replace("Call Ann", "Call Bob"), 204)

    made, also_made = f"{HOME}made-{tag}/", f"{HOME}also-made-{tag}/"
    request("MKCALENDAR", "", made, _xml("C:mkcalendar", _named(f"Made {tag}")), 201)
    kind = "<resourcetype><collection/><C:calendar/></resourcetype>"
    request("MKCOL", "", also_made, _xml("mkcol", _named(f"Also made {tag}", kind)), 201)
    expect(" 200 " in request("PROPPATCH", "", made, _xml("propertyupdate", _named(f"Renamed {tag}"))), made)
    request("MOVE", "", path, status=201, destination=f"{made}{tag}.ics")
    request("DELETE", "of a todo", f"{made}{tag}.ics", status=204)
    for each in (made, also_made):
        request("DELETE", "of a list", each, status=204)
    expect(not untimed, f"The requests leave out {sorted(untimed)}")
