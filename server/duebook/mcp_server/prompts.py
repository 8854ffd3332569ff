"""Prompts that users pick from their client's menu."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Prompt:
    name: str
    title: str
    description: str
    text: str
    # One optional argument, whose value follows the text under this label.
    argument: str
    argument_description: str

    def listing(self) -> dict[str, Any]:
        argument = {"name": self.argument, "description": self.argument_description, "required": False}
        return {"name": self.name, "title": self.title, "description": self.description, "arguments": [argument]}

    def render(self, arguments: Mapping[str, str]) -> dict[str, Any]:
        value = arguments.get(self.argument)
        text = f"{self.text}\n\n{self.argument_description}:\n{value}" if value else self.text
        return {
            "description": self.description,
            "messages": [{"role": "user", "content": {"type": "text", "text": text}}],
        }


_ALL = (
    Prompt(
        "plan_my_day",
        "Plan my day",
        "Turn what is overdue and due into a realistic plan for today.",
        "Help me plan today. Call get_agenda once. Propose a realistic order for today, weighing deadlines, priority "
        "and effort, and new days for what will not fit. When I agree, apply it all with one update_todos call.",
        "constraints",
        "My time and energy today",
    ),
    Prompt(
        "weekly_review",
        "Weekly review",
        "Look back on the week, and set up the next.",
        "Lead my weekly review. Call get_agenda once, with review: true. Sum up what I finished, then go through what "
        "is overdue, what is coming and what has no date, and suggest what to schedule or drop. Apply my decisions "
        "together at the end.",
        "focus",
        "What I want to focus on",
    ),
    Prompt(
        "capture",
        "Capture todos",
        "Turn notes or this conversation into todos.",
        "Find everything that I need to do in the text below, or in our conversation if there is none. Give each a "
        "short title that starts with a verb, with dates, lists and subtasks only where the text implies them. Add "
        "them all with one add_todos call, and tell me briefly what you added.",
        "text",
        "The text",
    ),
    Prompt(
        "work_the_plan",
        "Work the plan",
        "For a coding agent: keep the plan in Duebook, and work through it beside other agents.",
        "Work through this project's plan in Duebook. Choose an agent label with a random suffix, and keep it. Start "
        'with list_todos, sort "plan", on the project\'s list. If there is no plan, save one with a single add_todos '
        "call: a `section` for each phase, and `blocked_by` where a step needs others. Then repeat: claim_todo; do the "
        "work, claiming again if it takes over an hour; complete_todo with a `comment` that links the result. Add what "
        'you discover with `after` and `blocked_by`, and give a step that we drop status "cancelled" and a comment '
        "that says why. Before you stop, comment on what is unfinished, and release it.",
        "list",
        "The project's list",
    ),
)
PROMPTS = {prompt.name: prompt for prompt in _ALL}
