"""`duebook doctor`"""

import typer


def command() -> None:
    """Check a deployment as a client would meet it, and say how to mend each fault.

    Reads the server's settings. With DUEBOOK_ADMIN_DATABASE_URL it also checks the migrations, and signs in as a
    throwaway user and client, which it then deletes.
    """
    from rich.console import Console
    from rich.text import Text

    from duebook.doctor import run_checks
    from duebook.doctor.findings import DoctorSettings, Fault, Passed, Skipped

    marks = {Passed: ("ok    ", "green"), Fault: ("FAULT ", "bold red"), Skipped: ("skip  ", "yellow")}
    console = Console(highlight=False)
    kinds = []
    for finding in run_checks(DoctorSettings.load()):
        kinds.append(type(finding))
        console.print(Text.assemble(marks[type(finding)], finding.text), soft_wrap=True)
        if isinstance(finding, Fault):
            console.print(Text(f"      To mend: {finding.fix}"), soft_wrap=True)
    console.print(
        "\nAuth does not show its email templates: sign up once, and open the email on another device.", soft_wrap=True
    )
    console.print(f"{kinds.count(Passed)} passed, {kinds.count(Fault)} to mend, {kinds.count(Skipped)} skipped.")
    raise typer.Exit(Fault in kinds)
