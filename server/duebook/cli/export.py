"""`duebook export`"""

from pathlib import Path
from typing import Annotated

import typer

from duebook.cli.options import UserOption
from duebook.domain.file_formats import EXPORT_FILE_TYPES, ExportFormat
from duebook.local import LOCAL_USER


def command(
    file: Annotated[Path | None, typer.Argument(help="Default: standard output.", dir_okay=False)] = None,
    named_format: Annotated[
        ExportFormat | None,
        typer.Option("--format", case_sensitive=False, help="Default: by the file's ending, or else json."),
    ] = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="The same as FILE.", dir_okay=False)] = None,
    user: UserOption = LOCAL_USER,
) -> None:
    """Export your todos. Only json holds everything: the trash, empty lists and settings too."""
    import asyncio
    import sys

    from duebook.domain.errors import Refused
    from duebook.local.local_user import local_repository
    from duebook.services.export_file import Export, export_todos

    file = file or output
    by_suffix = {f".{suffix}": name for name, (suffix, _) in EXPORT_FILE_TYPES.items()}
    name = named_format or by_suffix.get(file.suffix.lower() if file and file.suffix else ".json")
    if not name:
        raise Refused(f"No format is saved as {file}. End the name with {', '.join(by_suffix)}, or give --format.")

    async def run() -> Export:
        async with local_repository(user, must_exist=user != LOCAL_USER) as repository:
            return await export_todos(repository, name)

    pieces = asyncio.run(run()).pieces()
    if file is None or str(file) == "-":
        sys.stdout.buffer.writelines(pieces)
        return
    try:
        with file.open("wb") as out:
            out.writelines(pieces)
    except OSError as error:
        raise Refused(f"Cannot write {file}: {error.strerror}.") from None
    print(f"Saved {file}", file=sys.stderr)
