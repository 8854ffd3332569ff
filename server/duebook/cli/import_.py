"""`duebook import`"""

from pathlib import Path
from typing import Annotated

import typer

from duebook.cli import terminal
from duebook.cli.options import UserOption
from duebook.domain.file_formats import COLUMN_TITLES, DATE_ORDER_TITLES, ENCODING_TITLES, DateOrder
from duebook.local import LOCAL_USER


def command(
    file: Annotated[typer.FileBinaryRead, typer.Argument(help="Another app's export, or - for standard input.")],
    named_format: Annotated[str, typer.Option("--format", help="Default: recognised from the content.")] = "",
    into_list: Annotated[str | None, typer.Option("--list", help="Put every todo in this list.")] = None,
    date_order: Annotated[
        DateOrder | None,
        typer.Option(case_sensitive=False, help="Of dates like 3/4/2031. Default: as the file's other dates show."),
    ] = None,
    encoding: Annotated[str | None, typer.Option(help="Such as cp1252 or gb18030. Default: recognised.")] = None,
    column: Annotated[
        list[str] | None,
        typer.Option(metavar="HEADER=FIELD", help="Say which field a table's column is. Repeat it for each."),
    ] = None,
    preview: Annotated[bool, typer.Option("--preview", help="Show what would be imported; change nothing.")] = False,
    user: UserOption = LOCAL_USER,
) -> None:
    """Import what is new in an export of Todoist, Trello, Google Tasks and more, as one change that can be undone."""
    import asyncio
    import io

    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    from duebook.domain import limits
    from duebook.domain.errors import Refused
    from duebook.domain.import_types import AmbiguousDates, ImportOptions, UnknownColumns
    from duebook.domain.messages import in_english
    from duebook.domain.text import quoted
    from duebook.local.local_user import local_repository
    from duebook.services.import_file import ImportReport, import_todos

    name = None if file.name == "<stdin>" else Path(file.name).name
    source = ImportOptions(name, named_format.lower(), into_list, date_order, encoding, tuple(column or ()))
    content = file if file.seekable() else io.BytesIO(file.read(limits.BACKUP_BYTES + 1))
    console = Console(stderr=True)
    columns = (TextColumn("{task.description}"), BarColumn(), TimeElapsedColumn())

    async def run() -> ImportReport:
        async with local_repository(user) as repository:
            with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bar:
                task = bar.add_task("Reading", total=None)

                def show(doing: str, done: int, total: int | None) -> None:
                    bar.tasks[0].total = total  # `update` cannot take a total back
                    bar.update(task, description=doing, completed=done)

                return await import_todos(repository, content, source, preview=preview, progress=show)

    try:
        report = asyncio.run(run())
    except AmbiguousDates as doubt:
        raise Refused(f"{doubt} Give --date-order dmy or --date-order mdy.") from None
    except UnknownColumns as doubt:
        raise Refused(f"{doubt} Give --column HEADER=FIELD for each. Fields: {', '.join(COLUMN_TITLES)}.") from None
    lines = [report.headline, *in_english(report.outcome.warnings)]
    if preview and report.file.encoding:
        lines.append(
            f"Encoding: {ENCODING_TITLES.get(report.file.encoding, report.file.encoding)}. --encoding changes it."
        )
    if preview and report.file.date_order:
        lines.append(f"Dates: {DATE_ORDER_TITLES[report.file.date_order]}. --date-order changes it.")
    if preview and report.file.columns:
        read_as = ", ".join(f"{quoted(each.header)}={each.field or 'other'}" for each in report.file.columns)
        lines.append(f"Columns: {read_as}. --column changes one.")
    lines += [f"Note: {warning}" for warning in report.warnings]
    if report.outcome.change:
        lines.append(f"To take it back, ask your assistant to undo change {report.outcome.change}.")
    terminal.show("\n".join(lines))
