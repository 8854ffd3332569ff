"""One user's generated bad requests. Each public method sends one, and gives the response."""

import base64
import json
from collections import defaultdict
from urllib.parse import quote, urlencode

from msgspec import msgpack

from duebook.mcp_server.catalogue import TOOLS
from duebook.web.pages.web_app import PROTOCOL
from tests.mcp.wire import ERAS, post, request, tool_call
from tests.operations import bad_values as bad
from tests.web.visitor import Visitor, own_network

_DAY_FIELDS = ("due", "deadline", "start", "since", "due_from", "due_to", "completed_from", "completed_to")
_PAGED_TOOLS = ("list_todos", "show_todos", "get_agenda", "list_changes")
_METHODS = {
    "initialize": {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "a", "version": "1"}},
    "tools/call": {"name": "list_todos", "arguments": {"limit": 1}, "_meta": {"openai/userLocation": {"timezone": ""}}},
    "resources/read": {"uri": "duebook://agenda"},
    "prompts/get": {"name": "capture", "arguments": {"text": bad.PRIVATE}},
    "completion/complete": {"ref": {"type": "ref/prompt", "name": "capture"}, "argument": {"name": "a", "value": ""}},
    "subscriptions/listen": {"notifications": {"toolsListChanged": True}},
    "notifications/cancelled": {"requestId": 7},
    "logging/setLevel": {"level": "debug"},
    **{method: {} for method in ("server/discover", "ping", "tools/list", "resources/list", "prompts/list")},
}
_HEADERS = ("authorization", "accept", "content-type", "mcp-protocol-version", "mcp-method", "mcp-name", "origin")
_FORMS = {
    "/sign-in": ("email", "password", "next", "timezone"),
    "/sign-up": ("email", "next", "timezone"),
    "/check-email": ("email", "code", "form", "next", "flash"),
    "/signed-in": ("next", "elsewhere"),
    "/account/calendar/link": ("flash",),
    "/sign-in/link": ("email", "next"),
    "/sign-in/provider": ("provider", "next"),
    "/forgot-password": ("email", "next"),
    "/new-password": ("next",),  # a new password would end the sessions
    "/auth/callback": ("code", "error_code"),
    "/auth/confirm": ("token_hash", "type", "email", "next"),
    "/oauth/authorize": ("client_id", "redirect_uri", "state"),
    "/oauth/consent": ("request", "client_id", "redirect_uri", "action"),
    "/oauth/register": ("redirect_uris",),
    "/oauth/token": ("grant_type", "client_id", "code", "refresh_token"),
    "/account": (),
    "/account/profile": ("timezone", "display_name"),
    "/account/disconnect": ("id",),
    "/account/invite": ("list_id", "role", "display_name"),
    "/account/cancel-invitation": ("list_id", "link_id"),
    "/account/role": ("list_id", "member_id", "role"),
    "/account/leave": ("list_id",),
    "/account/remove": ("list_id", "member_id"),
    "/account/delete": ("confirmation",),
    "/account/import": ("carried", "name", "format", "list"),
    "/account/import/undo": ("change",),
    "/account/export": ("format",),
    "/app/call": (),
    "/app/files/{}": ("v",),
    "/join/{}": ("action", "display_name"),
    "/calendar/{}.ics": (),
    "/static/{}": (),
}


class BadCaller:
    def __init__(self, random, server, stack):
        self._random, self._server = random, server
        user = stack.new_user(random.choice([None, *bad.ZONES[:6]]))
        self._token = user.token
        self._visitor = Visitor(server)
        self._visitor.submit(stack.sign_in_link(user.email).removeprefix(stack.url))
        self._feed = self._visitor.calendar_link().partition("/calendar/")[2].partition(".ics")[0]
        # Real ids and cursors from earlier replies, which let a call get past the first checks.
        self._seen = defaultdict(list, list=["Inbox", "Work"], type=["magiclink"], email=["a@example.com"])
        self._seen.update(format=["json", "csv", "ics", "markdown", "todotxt"])
        todos = [{"title": f"{bad.PRIVATE} {n}", "due": "todayT09:00", "subtasks": ["Part"]} for n in range(30)]
        self._call("add_todos", {"todos": [*todos, {"title": "Again", "repeat": "FREQ=DAILY", "list": "Work"}]})
        self._call("list_todos", {"limit": 1})

    def arguments(self):
        tool = self._random.choice(list(TOOLS))
        return self._call(tool, self._fitting(TOOLS[tool].arguments.schema()))

    def dates(self):
        random = self._random
        fields = {name: bad.moment(random) for name in random.sample(_DAY_FIELDS[:3], random.randrange(3))}
        if random.random() < 0.5:
            fields |= {"repeat": bad.rule(random), "repeat_from": random.choice(["due", "completion"])}
        todo = {"id": random.choice(self._seen["id"][-4:])}
        calls = [
            *[("add_todo", {"title": bad.PRIVATE, "subtasks": ["Part"]} | fields)] * 3,
            ("update_todos", {"changes": [todo | fields]}),
            ("update_todos", {"changes": [todo | {"shift_days": random.choice(bad.NUMBERS)}]}),
            ("update_todos", {"changes": [todo | {"status": random.choice(["completed", "skipped", "open"])}]}),
            ("list_todos", {random.choice(_DAY_FIELDS[4:]): bad.moment(random)}),
            ("get_agenda", {"days": random.choice(bad.NUMBERS), "review": True}),
            ("update_settings", {"timezone": random.choice(bad.ZONES)}),
        ]
        return self._call(*random.choice(calls))

    def cursor(self):
        tool, cursor = self._random.choice(self._seen["paged"])
        packed = base64.urlsafe_b64decode(cursor + "==")
        try:
            packed = msgpack.encode(bad.spoiled(self._random, msgpack.decode(packed)))
        except (OverflowError, UnicodeError):  # what MessagePack cannot hold
            packed = bad.damaged(self._random, packed)
        tool = self._random.choice([tool] * 12 + list(_PAGED_TOOLS))
        return self._call(tool, {"cursor": base64.urlsafe_b64encode(packed).decode()})

    def envelope(self):
        random = self._random
        headers, message = request(self._token, *random.choice(list(_METHODS.items())), random.choice(ERAS))
        match random.randrange(6):
            case 0:
                message = bad.damaged(random, json.dumps(message).encode())
            case 1:
                name = random.choice(_HEADERS)
                value = bad.damaged(random, headers.get(name, "").encode())[:2000]
                headers[name] = bytes(byte for byte in value if byte >= 32 and byte != 127).strip()
            case _:
                message = bad.spoiled(random, message)
        return post(self._server, headers, message)

    def resource(self):
        random = self._random
        start = random.choice(["duebook://lists/"] * 4 + ["duebook://agenda", "ui://duebook/widget-", "duebook:", ""])
        uri = start + random.choice([self._quoted_text(), bad.text(random)[:500].encode(errors="replace").decode()])
        return post(self._server, *request(self._token, "resources/read", {"uri": uri}, random.choice(ERAS)))

    def form(self):
        random = self._random
        path, names = random.choice(list(_FORMS.items()))
        values = {name: random.choice([*self._seen[name][-2:], bad.text(random), bad.text(random)]) for name in names}
        path = path.format(random.choice([self._quoted_text(), self._feed])) + "?"
        path += urlencode({name: value[:200] for name, value in values.items()}, errors="surrogatepass")
        if random.random() < 0.3:
            return self._visitor.get(path)
        csrf_token, media_type = self._visitor.csrf_token, "application/x-www-form-urlencoded"
        body = urlencode(values | {"csrf_token": csrf_token}, errors="surrogatepass").encode()
        if path.startswith("/app/call"):
            body = json.dumps(bad.spoiled(random, {"name": "add_todo", "arguments": {"title": "a"}, "timezone": ""}))
        elif random.random() < 0.2:
            body = bad.damaged(random, body)
            media_type = random.choice([media_type, "multipart/form-data", "multipart/form-data; boundary=a", "a/b"])
        headers = {
            "content-type": media_type,
            "x-csrf-token": csrf_token,
            "x-app-protocol": str(PROTOCOL),
        } | own_network()
        return self._visitor.post(path, content=body, headers=headers)

    def file(self):
        content = bad.file(self._random)
        match self._random.randrange(4):
            case 0:
                fields = {"csrf_token": self._visitor.csrf_token}
                return self._visitor.post(
                    "/account/import", data=fields, files={"file": (self._quoted_text(), content)}
                )
            case 1:
                return self._visitor.submit("/account/import", carried=bad.carried(content))
        return self._call("import_todos", {"text": content.decode(errors="replace")})

    def everything_stored(self):
        """Whatever got in must also come out."""
        yield self._call("get_agenda", {"days": 366, "review": True})
        yield self._call("list_todos", {"status": "all", "limit": 200})
        yield self._call("list_changes", {})
        yield self._visitor.get("/account")
        yield self._visitor.get(f"/calendar/{self._feed}.ics")
        for name in self._seen["format"]:
            yield self._visitor.get("/account/export", params={"format": name})

    def _quoted_text(self):
        return quote(bad.text(self._random)[:200], safe="", errors="surrogatepass")

    def _fitting(self, schema, name=""):
        """Mostly of the schema's type, so that the deeper checks are reached."""
        random = self._random
        if random.random() < 0.04:
            return bad.anything(random)
        match schema["type"]:
            case "object":
                # A saved filter's conditions are described as those of list_todos.
                properties = schema.get("properties") or TOOLS["list_todos"].arguments.schema()["properties"]
                names = [*schema.get("required", []), *random.choices(list(properties), k=random.randrange(1, 4))]
                names += ["id"] if "id" in properties and "where" not in names else []
                return {each: self._fitting(properties[each], each) for each in names}
            case "array":
                items = [self._fitting(schema["items"], name) for _ in range(random.randrange(1, 4))]
                return items * 70 if random.random() < 0.03 and len(str(items)) < 2000 else items
            case "boolean":
                return random.random() < 0.5
            case "integer":
                return random.choice(bad.NUMBERS)
        if known := schema.get("enum") or self._seen["id" if name in ("ids", "parent") else name][-20:]:
            return random.choice([*known, bad.text(random)])
        if name in _DAY_FIELDS:
            return bad.moment(random)
        return {"repeat": bad.rule(random), "timezone": random.choice(bad.ZONES)}.get(name) or bad.text(random)

    def _call(self, tool, arguments):
        response = post(self._server, *tool_call(self._token, tool, arguments, self._random.choice(ERAS)))
        data = response.json().get("result", {}).get("structuredContent", {}) if response.is_success else {}
        self._seen["id"] += [task["id"] for task in data.get("tasks", [])[:3]]
        self._seen["list"] += [task["list"] for task in data.get("tasks", [])[:1]]
        for name in {"change", "link"} & data.keys():
            self._seen[name].append(data[name])
        if "next_cursor" in data:
            self._seen["paged"].append((tool, data["next_cursor"]))
        return response
