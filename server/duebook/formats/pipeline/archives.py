"""What is inside a ZIP or a workbook, within the limit on a file's size. Nothing is written to disk."""

import csv
import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, time, timedelta
from pathlib import PurePosixPath
from typing import TYPE_CHECKING, NamedTuple

from duebook.domain import limits
from duebook.domain.errors import Refused
from duebook.domain.import_types import OLD_EXCEL_START, ZIP_START, file_too_large

if TYPE_CHECKING:
    from python_calamine import CalamineWorkbook

_MOST_FILES = 50_000
# A cell takes some ten times its text as XML, and one of LibreOffice's more still.
_MOST_WORKBOOK_BYTES = 20 * limits.IMPORT_BYTES
_WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}
_UTF8_NAME = 0x800


class Member(NamedTuple):
    path: str
    archive: zipfile.ZipFile
    record: zipfile.ZipInfo

    @property
    def ending(self) -> str:
        return PurePosixPath(self.path).suffix.lower()

    def start(self) -> bytes:
        return _read(self, 200)


class ArchiveReader:
    """Counts all that comes out of one upload."""

    def __init__(self) -> None:
        self._room = limits.IMPORT_BYTES

    def _take(self, size: int) -> None:
        self._room -= size
        if self._room < 0:
            raise file_too_large()

    def members(self, content: bytes, *, is_inner: bool = False) -> list[Member]:
        """Notion puts its export in a ZIP within the ZIP, so that one level is opened too."""
        members: list[Member] = []
        with _refuse_if_corrupt():
            archive = zipfile.ZipFile(io.BytesIO(content))
        for record in archive.infolist():
            member = Member(_path_of(record), archive, record)
            parts = PurePosixPath(member.path).parts
            if record.is_dir() or any(part == "__MACOSX" or (part[0] == "." and part != "..") for part in parts):
                continue
            if member.ending == ".zip" and not is_inner and member.path.startswith("Export"):
                # It holds pictures too, and ZIPs do not shrink, so it may be as large as the one around it.
                self._take(max(0, record.file_size - record.compress_size * 11 // 10))
                members += self.members(_read(member, record.file_size), is_inner=True)
            else:
                members.append(member)
            if len(members) > _MOST_FILES:
                raise Refused(f"A ZIP may hold at most {_MOST_FILES:,} files. Unpack it, and import those with todos.")
        return members

    def read(self, member: Member) -> bytes:
        self._take(member.record.file_size)
        return _read(member, member.record.file_size)  # no more than it declared, which is what was counted

    def sheets(self, content: bytes) -> list[tuple[str, str, bool]]:
        """Each with its name, its cells as CSV, and whether it is hidden."""
        from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

        try:
            with CalamineWorkbook.from_filelike(io.BytesIO(content)) as workbook:
                return [
                    (each.name, self._as_csv(workbook, each.name), each.visible != SheetVisibleEnum.Visible)
                    for each in workbook.sheets_metadata
                    if each.typ == SheetTypeEnum.WorkSheet
                ]
        except PasswordError:
            raise Refused("The spreadsheet has a password. Save a copy without one.") from None
        except CalamineError:
            raise Refused(
                "The spreadsheet is damaged, or has a stray cell far from its table. Save it as CSV."
            ) from None

    def _as_csv(self, workbook: "CalamineWorkbook", name: str) -> str:
        out = io.StringIO()
        writer = csv.writer(out, lineterminator="\n")
        for row in workbook.get_sheet_by_name(name, load_merged_cells=False).iter_rows(preserve_errors=True):
            self._take(writer.writerow(map(_as_text, row)))
        return out.getvalue()


def is_workbook(content: bytes) -> bool:
    if not content.startswith(ZIP_START):
        return content.startswith(OLD_EXCEL_START)
    with _refuse_if_corrupt():
        parts = zipfile.ZipFile(io.BytesIO(content)).infolist()
    if _WORKBOOK_PARTS.isdisjoint(part.filename for part in parts):
        return False
    if sum(part.file_size for part in parts if part.filename.endswith((".xml", ".bin"))) > _MOST_WORKBOOK_BYTES:
        raise file_too_large()
    return True


def _path_of(record: zipfile.ZipInfo) -> str:
    """macOS writes names in UTF-8 without saying so, and zipfile then reads them as CP437."""
    if record.flag_bits & _UTF8_NAME:
        return record.filename
    return record.filename.encode("cp437", "replace").decode(errors="replace").replace("\\", "/")


def _read(member: Member, size: int) -> bytes:
    if member.record.flag_bits & 1:
        raise Refused("The ZIP has a password. Unpack it, and import the files in it.")
    with _refuse_if_corrupt(), member.archive.open(member.record) as file:
        return file.read(size)


@contextmanager
def _refuse_if_corrupt() -> Iterator[None]:
    try:
        yield
    except (zipfile.BadZipFile, zlib.error, NotImplementedError, EOFError, OSError, ValueError):
        raise Refused("The file is damaged, or did not arrive whole. Download it again.") from None


def _as_text(cell: object) -> str:
    if isinstance(cell, str):
        return cell
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    if isinstance(cell, date | time):
        return cell.isoformat()
    if isinstance(cell, timedelta):
        return "{}:{:02}".format(*divmod(cell // timedelta(minutes=1), 60))
    return str(getattr(cell, "value", cell))  # an error, such as #N/A, has one
