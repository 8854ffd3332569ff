"""`duebook claim`"""

import os
from typing import Annotated

import typer

from duebook.cli.options import AgentOption, CommentOption, JsonOption, ListOption, SectionOption, TagsOption
from duebook.cli.tool_client import Exit, run_tool


def command(
    todo: Annotated[str | None, typer.Argument(help="Its id, or words of its title. Default: the next one.")] = None,
    agent: AgentOption = None,
    in_list: ListOption = None,
    section: SectionOption = None,
    tags: TagsOption = None,
    minutes: Annotated[int | None, typer.Option(help="How long the claim lasts. Default: 60.")] = None,
    release: Annotated[bool, typer.Option("--release", help="Give it back.")] = False,
    comment: CommentOption = None,
    as_json: JsonOption = False,
) -> None:
    """Take the next ready todo, so that no other agent gets it.

    Exits with 3 if none is ready. Claiming again under the same label renews the claim. Without a label, each claim
    gets a new one.
    """
    if release and not agent:
        raise typer.BadParameter("--release needs the --agent that holds the claim.")
    which = {"id": todo, "list": in_list, "section": section, "tags": tags}
    how = {"minutes": minutes, "release": release, "comment": comment}
    data = run_tool("claim_todo", {"agent": agent or f"agent-{os.urandom(3).hex()}", **which, **how}, as_json)
    if not (release or data["tasks"]):
        raise typer.Exit(Exit.NOTHING)
