from typing import Annotated

from msgspec import Struct

from duebook.domain.requests import Filter
from duebook.mcp_server.arguments import Field, Record, Schema
from duebook.mcp_server.context import ToolContext
from duebook.mcp_server.definition import Reply, Tool
from duebook.mcp_server.outputs import write_output
from duebook.mcp_server.replies import write_reply
from duebook.mcp_server.shared_arguments import FILTER, NAME, Where, in_brief
from duebook.services.personal import save_filter


class _Conditions(Where):
    """Other tools spell the conditions out."""

    def schema(self) -> Schema:
        return {"type": "object"}


class Arguments(Struct):
    name: Annotated[str, Field(NAME, "Its name")]
    where: Annotated[Filter, Field(_Conditions(in_brief(FILTER), Filter, optional=True), "Conditions of list_todos")]


async def _run(context: ToolContext, arguments: Arguments) -> Reply:
    return write_reply(context, await save_filter(context.repository, arguments.name, arguments.where), "changed")


TOOL = Tool(
    name="save_filter",
    title="Save a filter",
    description="Keep a personal filter, to apply later as `filter`. Relative dates stay relative.",
    arguments=Record.of(Arguments),
    output=write_output(),
    effect="alters",
    idempotent=True,
    running="Saving the filter",
    finished="Saved the filter",
    run=_run,
)
