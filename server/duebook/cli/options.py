"""Options that several commands share."""

from typing import Annotated

import typer

UserOption = Annotated[str, typer.Option("--user", metavar="EMAIL", help="The local account to act as.")]
ReviewAccountOption = Annotated[
    str | None,
    typer.Option(metavar="EMAIL", help="The reviewers' account at PUBLIC_URL. Its password is asked for, or piped in."),
]
