"""A tool, and how `tools/list` shows it."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Generic, Literal, TypeVar

from duebook.mcp_server.arguments import Record, Schema
from duebook.mcp_server.context import ToolContext

Arguments = TypeVar("Arguments")
Reply = dict[str, Any]  # an MCP CallToolResult, as JSON

SECURITY_SCHEMES = [{"type": "oauth2", "scopes": []}]


@dataclass(frozen=True, kw_only=True)
class Tool(Generic[Arguments]):
    name: str
    title: str
    description: str
    arguments: Record[Arguments]
    output: Schema
    effect: Literal["reads", "adds", "alters"]
    idempotent: bool = False
    # What ChatGPT shows while it runs, and after.
    running: str
    finished: str
    run: Callable[[ToolContext, Arguments], Awaitable[Reply]]
    meta: Mapping[str, Any] = field(default_factory=dict)

    async def call(self, context: ToolContext, sent: Mapping[str, Any]) -> Reply:
        return await self.run(context, self.arguments.parse(sent))

    def listing(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "title": self.title,
            "description": self.description,
            "inputSchema": self.arguments.schema(),
            "outputSchema": self.output,
            "annotations": {
                "title": self.title,
                "readOnlyHint": self.effect == "reads",
                "destructiveHint": self.effect == "alters",
                "idempotentHint": self.idempotent or self.effect == "reads",
                "openWorldHint": False,
            },
            "_meta": {
                "securitySchemes": SECURITY_SCHEMES,
                "openai/toolInvocation/invoking": self.running,
                "openai/toolInvocation/invoked": self.finished,
                **self.meta,
            },
        }
