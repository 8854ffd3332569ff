"""Writes docs/using/reference/tools.md from the catalogue: `uv run python scripts/tool_reference.py`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from duebook.mcp_server.arguments import Schema
from duebook.mcp_server.catalogue import INSTRUCTIONS, TOOLS
from duebook.mcp_server.definition import Tool
from duebook.mcp_server.prompts import PROMPTS
from duebook.mcp_server.resources import RESOURCES, TEMPLATES
from duebook.mcp_server.widget import URI_PREFIX

PAGE = Path(__file__).parent.parent / "docs/using/reference/tools.md"

_EFFECTS = {"reads": "Read-only.", "adds": "Only adds.", "alters": "Changes what is stored."}


def _type(schema: Schema) -> str:
    if "enum" in schema:
        return ", ".join(f"`{option}`" for option in schema["enum"])
    return f"array of {_type(schema['items'])}" if schema["type"] == "array" else str(schema["type"])


def _argument_rows(schema: Schema, prefix: str = "") -> Iterator[str]:
    for name, field in schema["properties"].items():
        required = " (required)" if name in schema.get("required", ()) else ""
        yield f"| `{prefix}{name}`{required} | {_type(field)} | {field['description']} |"
        # A `where` is the filter that list_todos spells out.
        if "properties" in field.get("items", {}):
            yield from _argument_rows(field["items"], f"{name}[].")


def _tool_section(tool: Tool[Any]) -> Iterator[str]:
    always = tool.output.get("required", ())
    fields = ", ".join(f"`{name}`" if name in always else f"`{name}?`" for name in tool.output["properties"])
    yield from (f"## {tool.name}", "", f"{tool.description} {_EFFECTS[tool.effect]}", "")
    yield from ("| Argument | Type | Description |", "|---|---|---|", *_argument_rows(tool.arguments.schema()))
    yield from ("", f"Replies with {fields}.", "")


def _lines() -> Iterator[str]:
    yield from ("# Tool reference", "")
    yield "What `tools/list` gives an assistant. `scripts/tool_reference.py` generates this page."
    yield "See also [fields](fields.md), [filters](filters.md), [changes](changes.md) and [limits](limits.md)."
    yield ""
    yield from (" · ".join(f"[{name}](#{name})" for name in TOOLS), "")
    for tool in TOOLS.values():
        yield from _tool_section(tool)
    yield from ("## Resources", "", "| URI | Type | Content |", "|---|---|---|")
    for resource in (*RESOURCES, *TEMPLATES):
        uri = resource.get("uri") or resource["uriTemplate"]
        shown = f"{URI_PREFIX}<hash>.html" if uri.startswith(URI_PREFIX) else uri
        yield f"| `{shown}` | `{resource['mimeType']}` | {resource['description']} |"
    yield from ("", "## Prompts", "", "| Name | Optional argument | Description |", "|---|---|---|")
    for prompt in PROMPTS.values():
        yield f"| `{prompt.name}` | `{prompt.argument}` | {prompt.description} |"
    yield from ("", "## Server instructions", "", "```text", INSTRUCTIONS, "```", "")


def render() -> str:
    return "\n".join(_lines())


if __name__ == "__main__":
    PAGE.write_text(render(), encoding="utf-8")
