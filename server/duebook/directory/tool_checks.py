"""The directories' rules for what the server lists: its tools and its widget."""

import re
from collections.abc import Iterator
from importlib.resources import files

from duebook.directory.listing import CAPABILITIES
from duebook.directory.samples import Json
from duebook.domain import limits
from duebook.mcp_server.catalogue import TOOLS
from duebook.mcp_server.definition import SECURITY_SCHEMES
from duebook.mcp_server.outputs import WHOLE_TASK

_CLAUDE_RESULT_TOKENS = 25_000
_HINTS = ("readOnlyHint", "destructiveHint", "openWorldHint")
_OPERATION_SWITCHES = ("action", "operation", "command", "method", "mode", "op")
_ADDITIVE_TOOLS = ("add_todo", "add_todos", "import_todos", "share_list", "join_list")


def check(tools: list[Json], widget: Json, privacy_policy: str) -> Iterator[str]:
    """Each broken rule, in a line. `widget` is its `_meta`."""
    for tool in tools:
        yield from (f"The tool {tool['name']} {fault}." for fault in _tool_faults(tool))
    # Each paragraph of the policy names the fields that it covers, and it lists a todo's from their schema.
    covered = [*" ".join(re.findall(r'data-fields="([^"]*)"', privacy_policy)).split(), *WHOLE_TASK["properties"]]
    for field in sorted({field for tool in tools for field in _fields(tool.get("outputSchema", {}))} - set(covered)):
        yield f"Tools return `{field}`, which the privacy policy does not cover."
    if not widget.get("openai/widgetDomain") or "domain" in widget["ui"]:
        yield "The widget must have `openai/widgetDomain` for ChatGPT, and no `ui.domain`, which Claude refuses."
    if "csp" not in widget["ui"]:
        yield "The widget must declare its content security policy."
    if limits.REPLY_TOKENS > _CLAUDE_RESULT_TOKENS:
        yield f"A reply may pass the {_CLAUDE_RESULT_TOKENS:,} tokens at which Claude Code cuts a result off."


def _tool_faults(tool: Json) -> Iterator[str]:
    hints, meta = tool.get("annotations", {}), tool.get("_meta", {})
    if len(tool["name"]) > 64:
        yield "has a name of over 64 characters"
    if not any(tool["name"] in tools for tools in CAPABILITIES.values()):
        yield "is under none of the listing's capabilities"
    for member in ("title", "description", "outputSchema", "securitySchemes"):
        if not tool.get(member):
            yield f"has no `{member}`"
    if meta.get("securitySchemes") != tool.get("securitySchemes"):
        yield "must repeat its `securitySchemes` in `_meta`"
    for hint in _HINTS:
        if not isinstance(hints.get(hint), bool):
            yield f"does not state `{hint}`"
    if hints.get("destructiveHint") == (hints.get("readOnlyHint") or tool["name"] in _ADDITIVE_TOOLS):
        yield "must have `destructiveHint` false exactly if it only reads or only adds"
    if any(name in _OPERATION_SWITCHES for name in tool.get("inputSchema", {}).get("properties", {})):
        yield "chooses its operation by an argument, where each operation must be a tool of its own"
    for text in ("openai/toolInvocation/invoking", "openai/toolInvocation/invoked"):
        if not 0 < len(meta.get(text, "")) <= 64:
            yield f"needs an `{text}` of at most 64 characters"


def _fields(schema: Json) -> Iterator[str]:
    for name, inner in schema.get("properties", {}).items():
        yield name
        yield from _fields(inner.get("items", inner))


def installed_tools() -> list[Json]:
    """As `tools/list` gives them."""
    return [tool.listing() | {"securitySchemes": SECURITY_SCHEMES} for tool in TOOLS.values()]


def installed_privacy_policy() -> str:
    return files("duebook").joinpath("web/templates/privacy.html").read_text(encoding="utf-8")
