"""`duebook token`"""

from typing import Annotated

import typer


def command(
    emails: Annotated[list[str], typer.Argument(metavar="EMAIL...", help="The accounts.")],
    personal: Annotated[
        bool, typer.Option("--personal", help="Make a personal token, which lasts, and also opens /api and /caldav.")
    ] = False,
    read_only: Annotated[bool, typer.Option("--read-only", help="With --personal: it changes nothing.")] = False,
    only_list: Annotated[
        str | None, typer.Option("--list", metavar="NAME", help="With --personal: it reaches only this list.")
    ] = None,
    name: Annotated[
        str | None, typer.Option(help="With --personal: what history and the account page call it.")
    ] = None,
) -> None:
    """Print one bearer token a line for `duebook dev`'s /mcp, making the accounts if need be."""
    import asyncio

    from duebook.local.auth.issuing import mint_token
    from duebook.local.auth.local_accounts import checked_email
    from duebook.local.folders import data_folder
    from duebook.local.setup import connect_as_auth, local_database

    if not personal and (read_only or only_list is not None or name is not None):
        raise typer.BadParameter("--read-only, --list and --name need --personal.")
    addresses = [checked_email(email) for email in emails]
    folder = data_folder()
    with local_database(folder) as postgres, connect_as_auth(postgres) as auth:
        for address in addresses:
            if personal:
                print(asyncio.run(_personal_token(address, name or "Command line", read_only, only_list)))
            else:
                print(mint_token(auth, folder, address))


async def _personal_token(email: str, name: str, read_only: bool, only_list: str | None) -> str:
    from duebook.local.local_user import local_repository
    from duebook.services.personal_tokens import create_token

    async with local_repository(email) as repository:
        return await create_token(repository, name, read_only=read_only, only_list=only_list)
