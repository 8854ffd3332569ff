"""`duebook import` and `duebook export`."""

import json

from duebook.local.setup import local_database
from tests.formats import samples


def test_import_and_export(cli):
    (cli.folder / "House.csv").write_bytes(samples.TODOIST.encode("utf-16"))
    (cli.folder / "letter.doc").write_text("Dear Sam")
    with local_database(cli.data):  # so that the commands share one start of Postgres
        assert cli.run("import", "House.csv", "--preview").stdout.startswith("Would import 4 todos from Todoist")
        done = cli.run("import", "House.csv", PYTHONIOENCODING="ascii")
        assert done.stdout.startswith("Imported 4 todos from Todoist: 4 open.") and "Kim (8)" in done.stdout
        assert "Left out 4 todos that you already have" in cli.run("import", "House.csv").stdout
        (cli.folder / "days.csv").write_bytes("title,due\nSüt al ağaç,2/3/2027\n".encode("cp1254"))
        assert "--date-order dmy" in cli.refused("import", "days.csv")
        stated = cli.run("import", "days.csv", "--preview", "--date-order", "DMY", "--encoding", "cp1254").stdout
        assert "Encoding: Turkish" in stated and "Dates: day first" in stated
        (cli.folder / "pl.csv").write_text("Zadanie,Termin\nKup mleko,2027-02-03\n")
        assert "--column HEADER=FIELD" in cli.refused("import", "pl.csv")
        named = cli.run("import", "pl.csv", "--preview", "--column", "Zadanie=title", "--column", "Termin=due").stdout
        assert "Would import 1 todo" in named and 'Columns: "Zadanie"=title, "Termin"=due' in named
        assert "No todos were found" in cli.refused("import", "letter.doc")

        export = json.loads(cli.run("export").stdout)
        assert [todo["list"] for todo in export["todos"]] == ["House"] * 4
        cli.run("export", "out.md")
        assert "- [ ] Öl wechseln" in (cli.folder / "out.md").read_text(encoding="utf-8")
        assert "Cannot write" in cli.refused("export", "-o", "missing/out.json")

        assert "--format" in cli.refused("export", "out.xlsx")

        other = ("--user", "kim@example.com")
        assert "no account" in cli.refused("export", "out.md", *other)
        cli.run("import", "out.md", "--format", "markdown", "--list", "Hers", *other)
        lines = cli.run("export", "--format", "todotxt", *other).stdout.splitlines()
        assert len(lines) == 4 and all(" +Hers" in line for line in lines)
