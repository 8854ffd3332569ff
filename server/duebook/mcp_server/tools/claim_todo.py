from typing import Annotated

from msgspec import Struct

from duebook.domain import limits
from duebook.domain.requests import Filter, ListRef
from duebook.mcp_server.arguments import Field, Flag, Record, Whole
from duebook.mcp_server.context import ToolContext
from duebook.mcp_server.definition import Reply, Tool
from duebook.mcp_server.outputs import write_output
from duebook.mcp_server.replies import reply, write_parts, write_reply
from duebook.mcp_server.shared_arguments import LIST_ID, NAME, NOTES, TAGS, TODO_NAME
from duebook.services.claim import ClaimRequest, claim_todo, release_todos


class Arguments(Struct):
    agent: Annotated[str, Field(NAME, "Your label, with a random suffix; keep it")]
    list: Annotated[ListRef | None, Field(NAME, "From this list")] = None
    section: Annotated[str | None, Field(NAME, "From this section")] = None
    tags: Annotated[tuple[str, ...], Field(TAGS, "With all these tags")] = ()
    id: Annotated[str | None, Field(TODO_NAME, "This todo instead")] = None
    minutes: Annotated[int, Field(Whole(limits.CLAIM_MINUTES), "Default 60; claim again to renew")] = 60
    release: Annotated[bool, Field(Flag(), "Give it back")] = False
    comment: Annotated[str | None, Field(NOTES, "With release: why, or how far it got")] = None


async def _run(context: ToolContext, arguments: Arguments) -> Reply:
    within = Filter(list=arguments.list, section=arguments.section, tags=arguments.tags)
    wanted = ClaimRequest(arguments.agent, within, arguments.id, arguments.comment)
    if arguments.release:
        return write_reply(context, await release_todos(context.repository, wanted), "released")
    outcome = await claim_todo(context.repository, wanted, arguments.minutes)
    return reply(*write_parts(context, outcome, f"claimed for {arguments.minutes} minutes", in_full=True))


TOOL = Tool(
    name="claim_todo",
    title="Claim a todo",
    description="Take the first ready todo in plan order that is not tagged human, so that no other agent gets it. "
    "Closing it ends the claim.",
    arguments=Record.of(Arguments, list_id=LIST_ID),
    output=write_output(),
    effect="alters",
    idempotent=True,
    running="Claiming a todo",
    finished="Claimed a todo",
    run=_run,
)
