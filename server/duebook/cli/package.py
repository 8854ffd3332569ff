"""`duebook package`"""

from pathlib import Path
from typing import Annotated

import typer

from duebook.cli.options import ReviewAccountOption


def command(
    demo: Annotated[str, typer.Option(metavar="URL", help="A recording of the review cases that reviewers can open.")],
    review_account: ReviewAccountOption = None,
    offline: Annotated[bool, typer.Option("--offline", help="Do not check the deployment or the account.")] = False,
    release_notes: Annotated[str, typer.Option(help="What is new in this version.")] = "First release.",
    output: Annotated[Path, typer.Option(help="The ZIP to write.")] = Path("duebook-plugin.zip"),
) -> None:
    """Build the ChatGPT directory's submission, once it and the deployment keep the directory's rules.

    Reads PUBLIC_URL, DUEBOOK_OPERATOR, DUEBOOK_SUPPORT_EMAIL and DUEBOOK_OPENAI_CHALLENGE from the environment or .env.
    """
    import asyncio

    from duebook.directory import deployment_checks, manifest_checks, submission, tool_checks
    from duebook.directory.review_client import ask_password
    from duebook.domain.errors import SetupError
    from duebook.mcp_server.widget import widget_meta

    if offline == bool(review_account):
        raise SetupError("Give --review-account EMAIL to check the deployment too, or --offline to go without.")
    settings = submission.ListingSettings.load()
    built, tools = submission.build(settings, demo, release_notes), tool_checks.installed_tools()
    faults = [
        *manifest_checks.check(built, {tool["name"] for tool in tools}, submission.earlier_mcp_url(output)),
        *tool_checks.check(tools, widget_meta(settings.public_url), tool_checks.installed_privacy_policy()),
    ]
    if review_account:
        faults += asyncio.run(deployment_checks.check(settings, tools, review_account, ask_password(review_account)))
    if faults:
        raise SetupError("\n  ".join(["Nothing was written, because the directory would refuse this:", *faults]))
    built.write(output)
    print(f"Wrote {output}, for {built.mcp_url}.")
    if offline:
        print("The deployment and the review account were not checked.")
