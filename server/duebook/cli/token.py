"""`duebook token`"""

from typing import Annotated

import typer


def command(emails: Annotated[list[str], typer.Argument(metavar="EMAIL...", help="The accounts.")]) -> None:
    """Print one bearer token a line for `duebook dev`'s /mcp, making the accounts if need be."""
    from duebook.local.auth.issuing import mint_token
    from duebook.local.auth.local_accounts import checked_email
    from duebook.local.folders import data_folder
    from duebook.local.setup import connect_as_auth, local_database

    addresses = [checked_email(email) for email in emails]
    folder = data_folder()
    with local_database(folder) as postgres, connect_as_auth(postgres) as auth:
        for address in addresses:
            print(mint_token(auth, folder, address))
