"""CalDAV's HTTP methods, for a caller who has signed in."""

from collections.abc import Awaitable, Callable, Iterator
from typing import NamedTuple
from urllib.parse import urlsplit
from xml.etree.ElementTree import Element

from anyio import to_thread
from starlette.datastructures import Headers
from starlette.responses import Response

from duebook.caldav import ROOT, calendars, dav_xml, properties, todos
from duebook.caldav.calendars import HOME, NAME, OWN_PROPERTIES, PRINCIPAL, Account, Calendar, steps_of
from duebook.caldav.dav_xml import CALDAV, DAV, DavError, multistatus, propstats, response, status_line, tag
from duebook.caldav.filters import Filter
from duebook.caldav.properties import Asked
from duebook.caldav.rendering import Shown
from duebook.domain.errors import Refused

(_PRINCIPAL,), (_HOME,) = steps_of(PRINCIPAL), steps_of(HOME)


class DavRequest(NamedTuple):
    account: Account
    steps: list[str]  # of its path, under the root
    headers: Headers
    body: bytes

    def calendar(self, status: int = 404) -> Calendar:
        return self.account.calendar(
            self.steps[1] if self.steps[:1] == [_HOME] and 1 < len(self.steps) < 4 else "", status
        )

    @property
    def name(self) -> str | None:
        """Of the todo that it is about."""
        return self.steps[2] if len(self.steps) == 3 else None

    @property
    def conditions(self) -> todos.Conditions:
        return todos.Conditions(self.headers.get("if-match", ""), self.headers.get("if-none-match", ""))

    async def read_todo(self) -> Shown:
        if not self.name:
            raise DavError(405, "This address is for a CalDAV client, which finds your todos under it.")
        shown, _ = await todos.read(self.account.repository, self.calendar(), [self.name])
        if not shown:
            raise DavError(404, "There is no such todo.")
        return shown[0]


async def _answers(request: DavRequest, asked: Asked, shown: list[Shown]) -> list[str]:
    calendar = request.calendar()
    answers = await to_thread.run_sync(
        lambda: [asked.answer_todo(calendar.path(each.resource.name), each) for each in shown]
    )
    if asked.has_data:
        await todos.note_sent(request.account.repository, calendar, shown)
    return answers


async def _propfind(request: DavRequest) -> Response:
    account, asked = request.account, Asked(dav_xml.parse(request.body))
    with_children = request.headers.get("depth") != "0"
    if request.name:
        return multistatus(await _answers(request, asked, [await request.read_todo()]))
    if not request.steps:
        found = [(ROOT, properties.of_root(account))]
    elif request.steps == [_PRINCIPAL]:
        found = [(PRINCIPAL, properties.of_principal(account))]
    elif request.steps == [_HOME]:
        listed = account.calendars.values() if with_children else ()
        found = [(HOME, properties.of_home(account)), *((each.path(), properties.of_calendar(each)) for each in listed)]
    else:
        calendar = request.calendar()
        shown = (await todos.read(account.repository, calendar))[0] if with_children else []
        own = asked.answer(calendar.path(), properties.of_calendar(calendar))
        return multistatus([own, *(await _answers(request, asked, shown) if shown else ())])
    return multistatus(asked.answer(*each) for each in found)


async def _report(request: DavRequest) -> Response:
    report = dav_xml.parse(request.body)
    if report.tag not in (properties.QUERY, properties.MULTIGET, properties.SYNC) or len(request.steps) < 2:
        raise DavError(403, "There is no such report here.", DAV + "supported-report")
    calendar, repository, asked = request.calendar(), request.account.repository, Asked(report)
    shown: list[Shown] = []
    missing: list[str] = []
    if report.tag == properties.QUERY:
        wanted = Filter(report, calendar.workspace)
        every, _ = await todos.read(repository, calendar, [request.name] if request.name else None)
        shown = await to_thread.run_sync(lambda: list(filter(wanted.matches, every)))
    elif report.tag == properties.MULTIGET:
        paths = {_name_in(calendar, path): path for path in _hrefs(report)}
        shown, _ = await todos.read(repository, calendar, list(paths))
        missing = [paths[name] for name in paths.keys() - {each.resource.name for each in shown}]
    else:
        token = report.findtext(DAV + "sync-token", "").strip()
        if (since := calendar.revision_of(token)) is None and token:
            raise todos.stale_token()
        if since != calendar.todo_list.revision:
            shown, gone = await todos.read(repository, calendar, since=since)
            missing = [calendar.path(name) for name in gone]
    parts = await _answers(request, asked, shown) if shown else []
    parts += [response(path, status_line(404)) for path in missing]
    # The token was read before the todos, so a change in between is sent twice, and never missed.
    return multistatus(
        [*parts, tag(DAV + "sync-token", calendar.sync_token)] if report.tag == properties.SYNC else parts
    )


def _hrefs(report: Element) -> Iterator[str]:
    return ((each.text or "").strip() for each in report.findall(DAV + "href"))


def _steps_of_url(url: str) -> list[str]:
    try:
        return steps_of(urlsplit(url).path)
    except ValueError:
        raise DavError(400, f"{url[:40]!r} is not an address.") from None


def _name_in(calendar: Calendar, url: str) -> str:
    """Something that is no todo's name, if the address is outside the calendar."""
    steps = _steps_of_url(url)
    return steps[2] if len(steps) == 3 and steps[:2] == [_HOME, calendar.name] else f"\n{url}"


async def _get(request: DavRequest) -> Response:
    shown = await request.read_todo()
    if todos.matches(request.conditions.if_none_match, shown.etag):
        return Response(status_code=304, headers={"ETag": shown.etag})
    await todos.note_sent(request.account.repository, request.calendar(), [shown])
    return Response(shown.text, headers={"ETag": shown.etag}, media_type=properties.CONTENT_TYPE)


async def _head(request: DavRequest) -> Response:
    shown = await request.read_todo()
    return Response(shown.text, headers={"ETag": shown.etag}, media_type=properties.CONTENT_TYPE)


async def _put(request: DavRequest) -> Response:
    if not request.name:
        raise DavError(405, "A todo's address lies directly under its list's.")
    is_new = await todos.put(
        request.account.repository, request.calendar(409), request.name, request.body, request.conditions
    )
    return Response(status_code=201 if is_new else 204)  # with no ETag, as what is stored is not what was sent


async def _delete(request: DavRequest) -> Response:
    if len(request.steps) < 2:
        raise DavError(403, "Only a list or a todo can be deleted.")
    if request.name:
        await todos.delete(request.account.repository, request.calendar(), request.name, request.conditions)
    else:
        await calendars.delete_calendar(request.account, request.calendar())
    return Response(status_code=204)


async def _move(request: DavRequest) -> Response:
    """Writing a todo to another list moves it."""
    request.calendar().require_writable()
    shown = await request.read_todo()
    request.conditions.check(shown.resource, request.calendar())
    steps = _steps_of_url(request.headers.get("destination", ""))
    return await _put(DavRequest(request.account, steps, Headers({"if-none-match": "*"}), shown.text.encode()))


def _given_properties(body: Element) -> dict[str, str]:
    """One that is removed is empty."""
    return {each.tag: (each.text or "").strip() for each in body.findall(f"*/{DAV}prop/*")}


async def _make_calendar(request: DavRequest) -> Response:
    body = dav_xml.parse(request.body)
    if len(request.steps) != 2 or request.steps[0] != _HOME:
        raise DavError(403, f"A list's address lies directly under {HOME}.", CALDAV + "calendar-collection-location-ok")
    kinds = [each.get("name", "").upper() for each in body.findall(f".//{properties.COMPONENTS}/*")]
    if kinds and "VTODO" not in kinds:
        raise DavError(403, "Duebook keeps only todos.", CALDAV + "supported-calendar-component")
    await calendars.make_calendar(request.account, request.steps[1], _given_properties(body))
    return Response(status_code=201)


async def _make_collection(request: DavRequest) -> Response:
    if dav_xml.parse(request.body).find(f".//{DAV}resourcetype/{CALDAV}calendar") is None:
        raise DavError(403, "Only a calendar can be made.", DAV + "valid-resourcetype")
    return await _make_calendar(request)


async def _proppatch(request: DavRequest) -> Response:
    """What can be set is set, though the standard says all or nothing: clients send their own properties along."""
    given = _given_properties(dav_xml.parse(request.body))
    calendar = request.calendar() if len(request.steps) == 2 else None
    saved = {name: value for name, value in given.items() if calendar and name in (NAME, *OWN_PROPERTIES)}
    try:
        if calendar:
            await calendars.change_calendar(request.account, calendar, saved)
    except (DavError, Refused):
        saved = {}
    by_status = {200: map(tag, saved), 403: (tag(name) for name in given if name not in saved)}
    return multistatus(
        [response(calendar.path() if calendar else ROOT + "/".join(request.steps[:1]), propstats(by_status))]
    )


METHODS: dict[str, Callable[[DavRequest], Awaitable[Response]]] = {
    "PROPFIND": _propfind,
    "REPORT": _report,
    "GET": _get,
    "HEAD": _head,
    "PUT": _put,
    "DELETE": _delete,
    "MOVE": _move,
    "MKCALENDAR": _make_calendar,
    "MKCOL": _make_collection,
    "PROPPATCH": _proppatch,
}
