"""`duebook sample`"""

from typing import Any

from duebook.cli.options import ReviewAccountOption, UserOption
from duebook.domain.errors import SetupError
from duebook.local import LOCAL_USER


def command(review_account: ReviewAccountOption = None, user: UserOption = LOCAL_USER) -> None:
    """Add a week of sample todos to a local account, or to a deployment's review account. Safe to repeat."""
    import asyncio

    if review_account and user != LOCAL_USER:
        raise SetupError("--user names a local account and --review-account one at PUBLIC_URL. Give one of them.")
    print(asyncio.run(_on_deployment(review_account) if review_account else _locally(user)))


async def _on_deployment(email: str) -> str:
    from duebook.directory.review_client import ask_password, open_review_client
    from duebook.directory.samples import add_samples
    from duebook.settings import EnvironmentSettings, PublicUrl

    class SampleSettings(EnvironmentSettings):
        public_url: PublicUrl

    async with (
        open_review_client(SampleSettings.load().public_url) as reviewer,
        reviewer.signed_in(email, ask_password(email)),
    ):
        return await add_samples(reviewer.call_tool)


async def _locally(email: str) -> str:
    from duebook.directory.samples import add_samples
    from duebook.local.local_user import local_repository
    from duebook.mcp_server.catalogue import call_tool
    from duebook.mcp_server.context import ToolContext

    async with local_repository(email) as repository:

        async def call(name: str, arguments: dict[str, Any]) -> dict[str, Any]:
            return await call_tool(name, arguments, ToolContext(repository, public_url=""))

        return await add_samples(call)
