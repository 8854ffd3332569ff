"""The WebDAV properties of each kind of resource, as XML by their names."""

from xml.etree.ElementTree import Element

from duebook.caldav.calendars import HOME, NAME, PRINCIPAL, Account, Calendar
from duebook.caldav.dav_xml import CALDAV, CALENDAR_SERVER, DAV, DavError, href, propstats, response, tag, text
from duebook.caldav.parsing import RESOURCE_BYTES
from duebook.caldav.rendering import Shown

Properties = dict[str, str]

CONTENT_TYPE = "text/calendar; charset=utf-8; component=VTODO"
CALENDAR_DATA = CALDAV + "calendar-data"
QUERY, MULTIGET, SYNC = CALDAV + "calendar-query", CALDAV + "calendar-multiget", DAV + "sync-collection"
COMPONENTS = CALDAV + "supported-calendar-component-set"

_MOST_ASKED = 100
_MOST_ASKED_CHARACTERS = 8_000
_COLLECTION = tag(DAV + "collection")
_REPORTS = "".join(tag(DAV + "supported-report", tag(DAV + "report", tag(name))) for name in (QUERY, MULTIGET, SYNC))


def _privileges(*more: str) -> Properties:
    names = ("read", "read-current-user-privilege-set", *more)
    return {DAV + "current-user-privilege-set": "".join(tag(DAV + "privilege", tag(DAV + name)) for name in names)}


def of_root(account: Account) -> Properties:
    """Clients ask for the principal's properties wherever they start."""
    return {
        DAV + "resourcetype": _COLLECTION,
        DAV + "current-user-principal": href(PRINCIPAL),
        DAV + "principal-URL": href(PRINCIPAL),
        DAV + "owner": href(PRINCIPAL),
        CALDAV + "calendar-home-set": href(HOME),
        CALDAV + "calendar-user-address-set": href(f"mailto:{account.caller.email}"),
        NAME: "Duebook",
        **_privileges(),
    }


def of_principal(account: Account) -> Properties:
    return of_root(account) | {
        DAV + "resourcetype": _COLLECTION + tag(DAV + "principal"),
        NAME: text(account.caller.email),
    }


def of_home(account: Account) -> Properties:
    return of_root(account) | (_privileges("write", "bind", "unbind") if account.may_make_lists else {})


def of_calendar(calendar: Calendar) -> Properties:
    writing = ("write", "write-content", "write-properties", "bind", "unbind")
    return {
        DAV + "resourcetype": _COLLECTION + tag(CALDAV + "calendar"),
        NAME: text(calendar.todo_list.name),
        DAV + "current-user-principal": href(PRINCIPAL),
        DAV + "owner": href(PRINCIPAL),
        DAV + "supported-report-set": _REPORTS,
        DAV + "sync-token": calendar.sync_token,
        CALENDAR_SERVER + "getctag": calendar.sync_token,
        COMPONENTS: '<c:comp name="VTODO"/>',
        CALDAV + "max-resource-size": str(RESOURCE_BYTES),
        **_privileges(*(writing if calendar.is_writable else ())),
        **{name: text(value) for name, value in calendar.settings.properties.items()},
    }


class Asked:
    """The properties that a PROPFIND or a REPORT asks for."""

    def __init__(self, request: Element) -> None:
        prop = request.find(DAV + "prop")
        self._names = None if prop is None else list(dict.fromkeys(each.tag for each in prop))
        self._only_names = request.find(DAV + "propname") is not None
        if len(self._names or ()) > _MOST_ASKED or len("".join(self._names or ())) > _MOST_ASKED_CHARACTERS:
            raise DavError(413, f"Ask for at most {_MOST_ASKED} properties.")
        self.has_data = CALENDAR_DATA in (self._names or ())

    def answer(self, path: str, properties: Properties) -> str:
        names = properties if self._names is None else self._names
        found = (tag(name, "" if self._only_names else properties[name]) for name in names if name in properties)
        return response(path, propstats({200: found, 404: (tag(name) for name in names if name not in properties)}))

    def answer_todo(self, path: str, shown: Shown) -> str:
        properties = {DAV + "resourcetype": "", DAV + "getetag": shown.etag, DAV + "getcontenttype": CONTENT_TYPE}
        return self.answer(path, properties | {CALENDAR_DATA: text(shown.text)} if self.has_data else properties)
