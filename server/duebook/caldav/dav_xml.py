"""WebDAV's XML: reading a request within the limits, and writing a reply."""

from collections.abc import Iterable, Mapping
from http import HTTPStatus
from io import BytesIO
from xml.etree.ElementTree import Element, ParseError
from xml.sax.saxutils import escape, quoteattr

from defusedxml.ElementTree import iterparse
from starlette.responses import Response

from duebook.caldav.values import NOT_XML

# As ElementTree puts them before a name.
DAV, CALDAV = "{DAV:}", "{urn:ietf:params:xml:ns:caldav}"
CALENDAR_SERVER, APPLE = "{http://calendarserver.org/ns/}", "{http://apple.com/ns/ical/}"

DEEPEST = 16
MOST_ELEMENTS = 25_000

_PREFIXES = {DAV: "d", CALDAV: "c", CALENDAR_SERVER: "s", APPLE: "a"}
_DECLARATIONS = "".join(f' xmlns:{prefix}="{namespace[1:-1]}"' for namespace, prefix in _PREFIXES.items())


class DavError(Exception):
    """`condition` is the element by which a standard names the fault."""

    def __init__(self, status: int, message: str, condition: str | None = None) -> None:
        super().__init__(message)
        self.status, self.condition = status, condition

    def response(self) -> Response:
        if not self.condition:
            return Response(f"{self}\n", self.status, media_type="text/plain")
        return document("error", tag(self.condition) + tag(DAV + "responsedescription", text(str(self))), self.status)


def parse(body: bytes) -> Element:
    """An empty body is an element with no name."""
    root, depth, count = Element(""), 0, 0
    try:
        for event, element in iterparse(BytesIO(body), ("start", "end"), forbid_dtd=True) if body.strip() else ():
            root, count = element, count + 1
            depth += 1 if event == "start" else -1
            if depth > DEEPEST or count > 2 * MOST_ELEMENTS:
                raise DavError(413, f"XML may have at most {MOST_ELEMENTS:,} elements, nested {DEEPEST} deep.")
    except (ParseError, ValueError, LookupError):
        raise DavError(400, "The body must be well-formed XML, without a DTD.") from None
    return root


def text(value: str) -> str:
    return escape(NOT_XML.sub(" ", value))


def tag(name: str, content: str = "") -> str:
    """`content` is XML."""
    namespace, brace, local = name.rpartition("}")
    if prefix := _PREFIXES.get(namespace + brace):
        opening = closing = f"{prefix}:{local}"
    else:
        opening, closing = f"{local} xmlns={quoteattr(namespace[1:])}", local
    return f"<{opening}>{content}</{closing}>" if content else f"<{opening}/>"


def href(path: str) -> str:
    return f"<d:href>{escape(path)}</d:href>"


def status_line(status: int) -> str:
    return f"<d:status>HTTP/1.1 {status} {HTTPStatus(status).phrase}</d:status>"


def propstats(by_status: Mapping[int, Iterable[str]]) -> str:
    joined = {status: "".join(properties) for status, properties in by_status.items()}
    shown = {status: content for status, content in joined.items() if content} or {200: ""}
    return "".join(
        f"<d:propstat><d:prop>{xml}</d:prop>{status_line(status)}</d:propstat>" for status, xml in shown.items()
    )


def response(path: str, content: str) -> str:
    return f"<d:response>{href(path)}{content}</d:response>"


def document(root: str, content: str, status: int) -> Response:
    xml = f'<?xml version="1.0" encoding="utf-8"?>\n<d:{root}{_DECLARATIONS}>{content}</d:{root}>'
    return Response(xml, status, media_type="application/xml; charset=utf-8")


def multistatus(parts: Iterable[str]) -> Response:
    return document("multistatus", "".join(parts), 207)
