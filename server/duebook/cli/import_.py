"""`duebook import`"""

from pathlib import Path
from typing import Annotated

import typer

from duebook.cli.options import UserOption
from duebook.domain.file_formats import ImportFormat
from duebook.local import LOCAL_USER


def command(
    file: Annotated[typer.FileBinaryRead, typer.Argument(help="Another app's export, or - for standard input.")],
    named_format: Annotated[
        ImportFormat | None,
        typer.Option("--format", case_sensitive=False, help="Default: recognised from the content."),
    ] = None,
    into_list: Annotated[str | None, typer.Option("--list", help="Put every todo in this list.")] = None,
    preview: Annotated[bool, typer.Option("--preview", help="Show what would be imported; change nothing.")] = False,
    user: UserOption = LOCAL_USER,
) -> None:
    """Import todos from Todoist, TickTick, Google Tasks, a spreadsheet and more, as one change that can be undone."""
    import asyncio
    import sys

    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    from duebook.domain import limits
    from duebook.domain.portable import Source
    from duebook.local.acting_user import local_repository
    from duebook.services.import_file import ImportReport, import_todos

    file_name = None if file.name == "<stdin>" else Path(file.name).name
    source = Source(file.read(limits.IMPORT_BYTES + 1), file_name, named_format, into_list)
    console = Console(stderr=True)
    columns = (TextColumn("{task.description}"), BarColumn(), TimeElapsedColumn())

    async def run() -> ImportReport:
        async with local_repository(user) as repository:
            with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bar:
                task = bar.add_task("Reading", total=None)

                def show(doing: str, done: int, total: int | None) -> None:
                    bar.update(task, description=doing, completed=done, total=total)

                return await import_todos(repository, source, preview=preview, progress=show)

    report = asyncio.run(run())
    lines = [report.headline, *report.outcome.remarks, *(f"Note: {warning}" for warning in report.warnings)]
    if report.outcome.change:
        lines.append(f"To take it back, ask your assistant to undo change {report.outcome.change}.")
    encoding = sys.stdout.encoding
    print("\n".join(lines).encode(encoding, "replace").decode(encoding))
