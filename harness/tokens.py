"""How much of a model's context the tools and their replies take."""

import json
import subprocess
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from harness.checks import expect
from harness.node_packages import node

_TOKENIZER = Path(__file__).with_name("tokenizer")
_TITLES = (
    *("Call the dentist", "Send the quarterly report to Maria", "Buy milk and eggs", "Renew the car insurance"),
    *("Water the plants", "Book flights for the Lisbon trip", "Review the pull request", "Pay the electricity bill"),
    *("Pick up the dry cleaning", "Prepare slides for Monday's meeting"),
)
_LISTED = 50


@dataclass(frozen=True)
class Spending:
    what: str
    tokens: float
    budget: int
    todoist: int  # @doist/todoist-mcp 11.0.0, against a mock of its API that held as many todos


def count_tokens(texts: Sequence[str]) -> list[int]:
    """In o200k, as npm's gpt-tokenizer counts."""
    command = [node(_TOKENIZER), _TOKENIZER / "count-tokens.mjs"]
    return list(json.loads(subprocess.check_output(command, input=json.dumps(texts).encode())))


def spendings(rpc: Callable[[str, dict[str, Any]], dict[str, Any]]) -> list[Spending]:
    """`rpc` gives the result of a request by a user who has no todos yet."""
    tool_list = rpc("tools/list", {})
    for_the_model = [{key: tool[key] for key in ("name", "description", "inputSchema")} for tool in tool_list["tools"]]
    rpc("tools/call", {"name": "update_settings", "arguments": {"timezone": "Europe/Berlin"}})
    rpc("tools/call", {"name": "add_todos", "arguments": {"todos": list(map(_typical_todo, range(_LISTED)))}})
    listing = rpc("tools/call", {"name": "list_todos", "arguments": {}})
    expect(len(listing["structuredContent"]["tasks"]) == _LISTED, listing)
    schemas, instructions, whole, text, structured = count_tokens(
        [
            _compact(for_the_model),
            rpc("server/discover", {})["instructions"],
            _compact(tool_list),
            listing["content"][0]["text"],
            _compact(listing["structuredContent"]),
        ]
    )
    return [
        Spending("names, descriptions and input schemas", schemas, 6_000, 12_009),
        Spending("server instructions", instructions, 350, 2_652),
        Spending("the whole `tools/list`", whole, 12_000, 32_917),
        Spending("a listed todo, as text", text / _LISTED, 30, 122),
        Spending("a listed todo, text and `structuredContent`", (text + structured) / _LISTED, 80, 215),
    ]


def _typical_todo(number: int) -> dict[str, Any]:
    """All have a list, a due and a priority. A third have tags, a fifth a time, and a sixth repeat."""
    return {
        "title": _TITLES[number % len(_TITLES)],
        "list": ("Work", "Home", "Errands")[number % 3],
        "due": f"+{number // 2}d" + ("" if number % 5 else "T09:30"),
        "priority": ("high", "medium", "low", "medium")[number % 4],
        "tags": [] if number % 3 else ["phone", "quick"][: number % 2 + 1],
        "repeat": "" if number % 6 != 1 else "FREQ=WEEKLY;BYDAY=MO",
    }


def _compact(value: object) -> str:
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False)
