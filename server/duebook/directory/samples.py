"""A believable week of todos, which the review cases rely on."""

from collections.abc import Awaitable, Callable
from typing import Any

from duebook.domain.errors import Refused

Json = dict[str, Any]
CallTool = Callable[[str, Json], Awaitable[Json]]

SAMPLE_TODOS: list[Json] = [
    {"title": "Send the signed lease to the agency", "due": "-1d", "priority": "high", "list": "Home"},
    {"title": "Team stand-up notes", "due": "todayT14:30", "list": "Work", "repeat": "FREQ=DAILY", "minutes": 15},
    {
        "title": "Pack for Lisbon",
        "due": "today",
        "priority": "medium",
        "list": "Travel",
        "notes": "Cabin bag only. Mild, with some rain on Thursday.",
        "subtasks": ["Passport and tickets", "Chargers", "Rain jacket"],
    },
    {"title": "Water the plants", "due": "today", "repeat": "FREQ=WEEKLY", "list": "Home"},
    {"title": "Call Mum", "due": "todayT18:00", "tags": ["family"]},
    {"title": "Dentist", "due": "tomorrowT09:00", "remind": 60, "tags": ["health"]},
    {"title": "Draft the quarterly report", "due": "+3d", "deadline": "+6d", "priority": "high", "list": "Work"},
    {"title": "Book the airport train", "due": "+3d", "list": "Travel"},
    {"title": "Pay the rent", "due": "+12d", "repeat": "FREQ=MONTHLY", "list": "Home", "tags": ["money"]},
    {"title": "Find a piano teacher", "priority": "low"},
    *({"title": title, "list": "Groceries"} for title in ["Oat milk", "Lemons", "Sourdough", "Coffee beans"]),
]


async def _data_of(call_tool: CallTool, name: str, arguments: Json) -> Json:
    result = await call_tool(name, arguments)
    if result.get("isError"):
        raise Refused(result["content"][0]["text"])
    data: Json = result["structuredContent"]
    return data


async def missing_samples(call_tool: CallTool) -> list[Json]:
    """Those for which the account has no open todo of that title."""
    missing = []
    for sample in SAMPLE_TODOS:
        found = await _data_of(call_tool, "list_todos", {"query": sample["title"], "status": "open", "limit": 200})
        if all(task["title"] != sample["title"] for task in found["tasks"]):
            missing.append(sample)
    return missing


async def add_samples(call_tool: CallTool) -> str:
    """Adds what is missing, as one change, and says what it did. No todo of the account's is altered."""
    missing = await missing_samples(call_tool)
    if not missing or not (change := (await _data_of(call_tool, "add_todos", {"todos": missing})).get("change")):
        return "The sample todos are there already."
    return (
        f"Added {len(missing)} of the {len(SAMPLE_TODOS)} sample todos, with their subtasks. "
        f"To take them back, ask your assistant to undo change {change}."
    )
