"""Files as Windows, spreadsheets and assistants save them give the same todos."""

import csv
import io

import pytest

from duebook.domain.errors import Refused
from tests.formats import samples
from tests.formats.helpers import Read

TABLES = ("todoist", "ticktick", "outlook", "csv", "omnifocus", "asana", "notion")


def rewritten(text, change=lambda rows: rows, **dialect):
    out = io.StringIO()
    csv.writer(out, **dialect).writerows(change(list(csv.reader(io.StringIO(text)))))
    return out.getvalue()


def with_header(change):
    def apply(rows):
        header = next(row for row in rows if len(row) > 1)
        return [[change(cell) for cell in row] if row is header else row for row in rows]

    return apply


ANY_FILE = {
    "BOM": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "UTF-16 big-endian": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "no last line break": lambda text: text.rstrip("\n"),
    "fenced": lambda text: text if "```" in text else f"```text\n{text.rstrip()}\n```\n",
}
ANY_TABLE = {
    "semicolons": lambda text: rewritten(text, delimiter=";"),
    "tabs": lambda text: rewritten(text, delimiter="\t").encode("utf-16"),
    "sep line": lambda text: "sep=;\n" + rewritten(text, delimiter=";"),
    "title rows": lambda text: "Tasks,,\nExported on Friday,,\n,,\n" + text,
    "upper-case header": lambda text: rewritten(text, with_header(str.upper)),
    "padded header": lambda text: rewritten(text, with_header(lambda cell: f" {cell.lower()} ")),
    "columns reversed": lambda text: rewritten(text, lambda rows: [row[::-1] for row in rows]),
    "empty rows and columns": lambda text: rewritten(text, lambda rows: [*([*row, "", ""] for row in rows), [""] * 5]),
    "a line of dashes": lambda text: text + "-,-,-\n",
    "totals": lambda text: text + "Total,,,3\n",
}


def essence(read):
    """Labels in the notes follow the header's spelling."""
    return read.format, [todo | {"notes": todo.get("notes", "").lower()} for todo in read.todos]


@pytest.mark.parametrize("name", samples.BY_FORMAT)
@pytest.mark.parametrize("way", ANY_FILE)
def test_any_file(name, way):
    text = samples.BY_FORMAT[name]
    assert Read(ANY_FILE[way](text)).todos == Read(text).todos


@pytest.mark.parametrize("name", TABLES)
@pytest.mark.parametrize("way", ANY_TABLE)
def test_any_table(name, way):
    text = samples.BY_FORMAT[name]
    assert essence(Read(ANY_TABLE[way](text))) == essence(Read(text))


@pytest.mark.parametrize("name", ["todotxt", "org", "taskpaper"])
def test_no_break_spaces_set_off_marks_too(name):
    text = samples.BY_FORMAT[name]
    assert Read(text.replace(" ", "\xa0")).todos == Read(text).todos


@pytest.mark.parametrize("one", ["1.0", "1,00", "1E+00", "１"])
def test_a_code_however_a_spreadsheet_spells_it(one):
    assert Read(f"TYPE;CONTENT;PRIORITY;INDENT\ntask;a;{one};{one}\n").only == {"title": "a", "priority": "high"}


@pytest.mark.parametrize(
    ("titles", "encoding"),
    [
        (["买牛奶", "交房租"], "gb18030"),
        (["牛乳を買う"], "cp932"),
        (["Купить молоко"], "cp1251"),
        (["Zapłacić czynsz"], "cp1250"),
        (["Müll rausbringen", "Don’t pay €5"], "cp1252"),
    ],
)
def test_an_older_encoding_is_recognised_and_named(titles, encoding):
    read = Read(("Title,Due\n" + "".join(f"{title},2027-02-03\n" for title in titles)).encode(encoding))
    assert [todo["title"] for todo in read.todos] == titles
    assert "The encoding was guessed" in read.warnings


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("title", ["Plain", "€5", "é", "搬家 📌"])
def test_unicode_needs_no_guess(title, encoding):
    read = Read(f"title\n{title}\n".encode(encoding))
    assert (read.only["title"], read.warnings, read.imported.encoding) == (title, "", encoding.removesuffix("-sig"))


def test_the_user_can_name_the_encoding():
    content = "title\nSüt al, ağaç\n".encode("cp1254")
    read = Read(content, encoding="windows-1254")
    assert (read.only["title"], read.warnings, read.imported.encoding) == ("Süt al, ağaç", "", "cp1254")
    for encoding, cause in (("utf-8", "not in the encoding utf-8"), ("klingon", "no encoding"), ("zip", "no encoding")):
        with pytest.raises(Refused, match=cause):
            Read(content, encoding=encoding)
