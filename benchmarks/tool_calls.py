"""Every tool, resource and prompt by one route, with the time of each request noted."""

from functools import partial
from typing import Any

import httpx

from benchmarks.client import Client, expect
from benchmarks.pages import Note
from duebook.api.openapi import API_TOOLS
from duebook.mcp_server.catalogue import CLOSED_TO_TOKENS, TOOLS
from harness.tour import tour

_OPEN_TO_API = API_TOOLS.keys() - CLOSED_TO_TOKENS
# The tour keeps to a list of its own, and these reach the whole account.
_READS: tuple[tuple[str, str, dict[str, Any]], ...] = (
    ("list_todos", "of all lists", {}),
    ("list_todos", "by `query`, of all open todos", {"query": "task"}),
    ("list_todos", "by `query`, with the completed", {"query": "task 1", "status": "all"}),
    ("list_todos", "by `query`, to find nothing", {"query": "zeppelin"}),
    ("list_todos", "by `tags`", {"tags": ["phone"]}),
    ("list_todos", "by a tag that is not in use", {"tags": ["zeppelin"]}),
    ("list_todos", "by `section`", {"section": "Walls"}),
    ("list_todos", "that are `overdue`", {"overdue": True}),
    ("list_todos", "that are `claimed`", {"claimed": True}),
    ("list_todos", "that are completed", {"status": "completed"}),
    ("list_todos", "completed in the last week", {"completed_from": "-7d"}),
    ("list_todos", "in the trash", {"status": "trashed"}),
    ("show_todos", "of Today", {"view": "today"}),
    ("show_todos", "of Upcoming", {"view": "upcoming"}),
    ("get_agenda", "of a week", {}),
    ("get_report", "of all lists for a year", {"from": "-1y"}),
    ("list_changes", "of all lists", {}),
    ("list_lists", "for the app", {"app": True}),
)


class ToolCalls:
    """Calls tools and notes their times. With `api`, it calls those that a script may call through /api."""

    def __init__(self, note: Note, client: Client, api: httpx.Client | None = None) -> None:
        self._note, self._client, self._api = note, client, api
        self._untimed = set(_OPEN_TO_API if api else TOOLS)

    def call(self, step: str, tool: str, arguments: dict[str, Any], by: Client | None = None) -> dict[str, Any]:
        client = by or self._client
        if not self._api:
            reply = client.call(tool, **arguments)
            self._note(step, client.seconds)
        elif tool in _OPEN_TO_API and "app" not in arguments:
            response = self._api.post(tool, json=arguments)
            expect(response.is_success, (step, response.text))
            reply = response.json()
            self._note(step, response.elapsed.total_seconds())
        else:
            return client.call(tool, **arguments)
        self._untimed.discard(tool)
        return reply

    def run_round(self, guest: Client, batch: int, name: str) -> None:
        tour(self.call, partial(self.call, by=guest), batch, name)
        for tool, variant, arguments in _READS:
            self.call(f"`{tool}` {variant}", tool, arguments)
        self._writes_beside_the_seed(batch, name)
        if not self._api:
            self._other_requests()
        expect(not self._untimed, f"The round leaves out {sorted(self._untimed)}")

    def _writes_beside_the_seed(self, batch: int, name: str) -> None:
        lists = self._client.attempt("show_todos")["_meta"]["duebook"]["lists"]
        revisions = {each["id"]: each["revision"] for each in lists}
        (errands,) = (each["id"] for each in lists if each["name"] == "Errands")
        todos = [{"title": f"Post letter {number} of {name}", "list": "Errands"} for number in range(batch)]
        ids = [task["id"] for task in self._client.call("add_todos", todos=todos)["tasks"]]
        self.call("`sync_todos` after a change", "sync_todos", {"revisions": revisions})
        self.call("`sync_todos` for the calendar", "sync_todos", {"calendar_from": "today"})
        expect(self.call("`list_changes` of a todo", "list_changes", {"id": ids[0]})["changes"], "It has no history.")
        self.call("`delete_todos` by id", "delete_todos", {"ids": ids})
        expect(self.call("`empty_trash`", "empty_trash", {"list_id": errands})["total"] == len(ids), "It left some.")
        (claimed,) = self.call("`claim_todo` from all lists", "claim_todo", {"agent": "tour"})["tasks"]
        self._client.call("claim_todo", agent="tour", id=claimed["title"], release=True)

    def _other_requests(self) -> None:
        def request(method: str, key: str, detail: str = "", /, **params: Any) -> Any:
            found = self._client.rpc(method, **params)[key]
            expect(found, method)
            self._note(f"`{method}` {detail}".strip(), self._client.seconds)
            return found

        request("tools/list", "tools")
        request("resources/templates/list", "resourceTemplates")
        for resource in request("resources/list", "resources"):
            request("resources/read", "contents", resource["name"], uri=resource["uri"])
        request("resources/read", "contents", "list", uri="duebook://lists/Work")
        for prompt in request("prompts/list", "prompts"):
            request("prompts/get", "messages", prompt["name"], name=prompt["name"])
