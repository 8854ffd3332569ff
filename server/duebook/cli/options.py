"""Options that several commands share."""

from typing import Annotated

import typer

UserOption = Annotated[str, typer.Option("--user", metavar="EMAIL", help="The local account to act as.")]
ListOption = Annotated[
    str | None, typer.Option("--list", metavar="NAME", envvar="DUEBOOK_LIST", help="Default: DUEBOOK_LIST.")
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print the structured reply.")]
AgentOption = Annotated[
    str | None,
    typer.Option("--agent", metavar="LABEL", envvar="DUEBOOK_AGENT", help="Whose claim it is. Default: DUEBOOK_AGENT."),
]
TagsOption = Annotated[list[str] | None, typer.Option("--tag", metavar="TAG", help="Repeat it for several.")]
SectionOption = Annotated[str | None, typer.Option("--section", metavar="NAME", help="A section of the list.")]
CommentOption = Annotated[str | None, typer.Option("--comment", metavar="TEXT", help="Adds a comment.")]
ReviewAccountOption = Annotated[
    str | None,
    typer.Option(metavar="EMAIL", help="The reviewers' account at PUBLIC_URL. Its password is asked for, or piped in."),
]
