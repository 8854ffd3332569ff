"""`duebook backup`"""

from pathlib import Path
from typing import Annotated

import typer


def command(
    file: Annotated[Path | None, typer.Argument(help="Default: a dated name in this folder.", dir_okay=False)] = None,
) -> None:
    """Save all local accounts and todos to one file. Safe while Duebook is running."""
    from duebook.domain.errors import Refused
    from duebook.local.backups import back_up, backup_name
    from duebook.local.folders import data_folder
    from duebook.local.setup import local_database

    folder = data_folder()
    if not (folder / "postgres").is_dir():
        raise Refused(f"There is no data in {folder} to back up. DUEBOOK_DATA_DIR names another folder.")
    file = file or Path(backup_name())
    with local_database(folder) as postgres:
        back_up(postgres, file)
    print(f"Saved {file}")
