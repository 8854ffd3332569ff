"""`duebook restore`"""

from pathlib import Path
from typing import Annotated

import typer


def command(
    file: Annotated[Path, typer.Argument(help="A file made by `duebook backup`.", exists=True, dir_okay=False)],
) -> None:
    """Replace all local accounts and todos with a backup's. What it replaces is backed up first."""
    from duebook.local.backups import restore
    from duebook.local.folders import data_folder
    from duebook.local.setup import local_database

    with local_database(data_folder()) as postgres:
        replaced = restore(postgres, file)
    print(f"Restored {file}\nThe data that it replaced is in {replaced}")
