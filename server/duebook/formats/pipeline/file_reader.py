"""An uploaded file, ZIP or workbook is decoded, and each part goes to its format's reader."""

import codecs
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import PurePosixPath
from typing import NamedTuple

from duebook.domain import limits
from duebook.domain.errors import Refused
from duebook.domain.file_formats import ENCODING_TITLES, FORMAT_TITLES, ImportFormat
from duebook.domain.import_types import (
    ImportOptions,
    ParsedFile,
    UnknownColumns,
    check_size,
    is_archive,
    is_duebook_json,
)
from duebook.domain.text import listed, quoted, storable
from duebook.domain.todo import INBOX
from duebook.domain.workspace import Workspace
from duebook.formats.apps import duebook_json, format_module, notion, spreadsheet
from duebook.formats.pipeline.archives import ArchiveReader, Member, is_workbook
from duebook.formats.pipeline.column_mapping import guess_columns, parse_mapping, with_mapping
from duebook.formats.pipeline.csv_table import find_header, header_key
from duebook.formats.pipeline.format_detection import (
    TABLE_ENDINGS,
    detect_format,
    detect_table_format,
    is_json_or_markup,
    unrecognised,
)
from duebook.formats.pipeline.import_context import Entry, ImportContext, Progress
from duebook.formats.pipeline.todo_builder import build_todos

_FENCED = re.compile(r"```[\w.]*\n(.*\n)```", re.DOTALL)  # as an assistant pastes a file
_TEXT_ENDINGS = {
    *(".csv", ".tsv", ".json", ".jsonl", ".ics"),
    *(".md", ".markdown", ".txt", ".taskpaper", ".org", ".org_archive"),
}
_WORKBOOK_ENDINGS = {".xlsx", ".xlsm", ".xls", ".ods"}
# Beside an app's own export, files of these formats are something else, such as an attachment or a list of contacts.
_GENERIC_FORMATS = {"csv", "markdown", "todotxt", "ics", "taskpaper"}
# In a ZIP, a file of these formats is the list of those of its todos that name none.
_LIST_PER_FILE = {*_GENERIC_FORMATS, "outlook", "asana"}


class _Part(NamedTuple):
    """A file, a file in a ZIP, or a sheet."""

    path: str
    text: str
    format: ImportFormat | None
    sheet: str = ""


def read_file(
    content: bytes, source: ImportOptions, workspace: Workspace, progress: Progress | None = None
) -> ParsedFile:
    check_size(content, len(content))
    context = ImportContext(workspace, source, progress)
    context.column_mapping = parse_mapping(source.columns, spreadsheet.COLUMNS.values())
    upload = _Upload(source, context)
    name = upload.read(content)
    for pair in source.columns:
        if header_key(header := pair.rpartition("=")[0]) not in context.columns:
            context.warn("A column that you named is not in the file", header, "column")
    imported = build_todos(context, name, source.into_list)
    if not imported.todos and not (name == "json" and imported.lists):
        raise Refused(
            " ".join([f"No todos were found in the file, read as {FORMAT_TITLES[name]}.", *context.warnings()])
        )
    imported.warnings, imported.timezone = context.warnings(), context.timezone
    imported.exported_at = context.exported_at
    imported.encoding, imported.date_order = upload.encoding, context.found_order
    imported.columns = list(context.columns.values()) if name == "csv" else []
    return imported


class _Upload:
    def __init__(self, source: ImportOptions, context: ImportContext) -> None:
        self._source, self._archives = source, ArchiveReader()
        self.context = context
        self.encoding: str | None = None
        self._is_zip = False
        self._known = with_mapping(spreadsheet.COLUMNS, context.column_mapping)

    def read(self, content: bytes) -> ImportFormat:
        source, path = self._source, self._source.file_name or ""
        if is_duebook_json(content) and len(content) > limits.IMPORT_BYTES:
            self.encoding = "utf-8"
            self.context.begin_file(path)
            duebook_json.read(content, self.context)
            return "json"
        if is_archive(content):
            if is_workbook(content):
                return self._read_all(self._sheets(path, content), "No sheet has a header row with a title column.")
            self._is_zip = True
            return self._read_zip(self._archives.members(content))
        text = self._text(content)
        if text is None:
            raise Refused("The file holds bytes that are not text, and it is no ZIP or spreadsheet.")
        if not text.strip():
            raise Refused("No todos were found: the file is empty.")
        part = self._part(path, text, detect_format(text, path))
        if not (source.format or part.format) or (
            (source.format or part.format) == "csv" and not find_header(text, self._known)
        ):
            if not is_json_or_markup(text):
                is_table = source.format == "csv" or path.lower().endswith(TABLE_ENDINGS)
                self.context.columns = guess_columns(text, self._known, is_table=is_table)
            raise self._ask_for_columns() or unrecognised(text)
        return self._read_part(part)

    def _part(self, path: str, text: str, detected: ImportFormat | None, sheet: str = "") -> _Part:
        """A table with a column that the user has named is a plain one, whatever else it looks like."""
        mapping = self.context.column_mapping
        header = find_header(text, self._known) if mapping else None
        is_named = header and not mapping.keys().isdisjoint(map(header_key, header.cells))
        return _Part(path, text, "csv" if is_named else detected, sheet)

    def _ask_for_columns(self) -> UnknownColumns | None:
        columns = self.context.columns.values()
        text = f"The title column was not recognised among {listed((each.header for each in columns), 50)}."
        return UnknownColumns(text, columns) if columns else None

    def _text(self, content: bytes | str) -> str | None:
        if isinstance(content, bytes):
            encoding = self._source.encoding or _detected_encoding(content)
            if not encoding:
                return None
            try:
                content = content.decode(encoding)
            except LookupError:
                raise Refused(f"There is no encoding {quoted(encoding, 40)}. Try utf-8, cp1252 or gb18030.") from None
            except UnicodeError:
                raise Refused(f"The file is not in the encoding {encoding}. Choose another.") from None
            self._note_encoding(encoding)
        text = storable(content).removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
        fenced = _FENCED.fullmatch(text.strip()) if "```" in text[:20] else None
        return fenced[1] if fenced and "\n```" not in fenced[1] else text

    def _note_encoding(self, encoding: str) -> None:
        name = codecs.lookup(encoding).name
        name = "utf-8" if name in ("ascii", "utf-8-sig") else name
        if not (self._source.encoding or name.startswith("utf")):
            title = ENCODING_TITLES.get(name, name)
            self.context.warn(f"The encoding was guessed as {title}; if letters look wrong, choose another", "", "file")
        self.encoding = name if self.encoding in (None, "utf-8") else self.encoding

    def _sheets(self, path: str, content: bytes) -> list[_Part]:
        parts = []
        for name, as_csv, is_hidden in self._archives.sheets(content):
            if as_csv.strip(',"\n') and (text := self._text(as_csv)):
                parts.append(
                    _Part(path, "", None, name)
                    if is_hidden
                    else self._part(path, text, detect_table_format(text, ""), name)
                )
        is_alone = sum(bool(part.format) for part in parts) == 1
        return [part._replace(sheet="") if part.format and is_alone else part for part in parts]

    def _read_zip(self, members: list[Member]) -> ImportFormat:
        if any(member.path.startswith("Takeout/") for member in members):
            # It may hold all of somebody's Google, in folders that are named in their language.
            members = [each for each in members if each.ending == ".json" and b'"tasks#' in each.start()]
        pages: defaultdict[str, list[Member]] = defaultdict(list)
        if databases := [each for each in members if each.ending == ".csv" and _notion_id(each)]:
            # The other CSVs are views of the same rows, and the pages that are no rows are documents.
            whole = [each for each in databases if each.path.endswith("_all.csv")] or databases
            for each in members:
                pages[str(PurePosixPath(each.path).parent)] += [each] if each.ending == ".md" else []
            members = list({_notion_id(each): each for each in whole}.values())
        parts: list[_Part] = []
        for member in members:
            with _errors_prefixed_with(member.path):
                parts += self._parts_in(member)
        if any(part.format and part.format not in _GENERIC_FORMATS for part in parts):
            parts = [part._replace(format=None) if part.format in _GENERIC_FORMATS else part for part in parts]
        name = self._read_all(parts, "The ZIP holds no file of todos in a format that Duebook knows.")
        if pages:
            self._read_notion_pages([part.path for part in parts if part.format], pages)
        return name

    def _parts_in(self, member: Member) -> list[_Part]:
        if member.ending in _WORKBOOK_ENDINGS and is_workbook(content := self._archives.read(member)):
            return self._sheets(member.path, content)
        text = (member.ending in _TEXT_ENDINGS and self._text(self._archives.read(member))) or ""
        found = detect_format(text, member.path) if text.strip() else None
        return [self._part(member.path, text, None if found == "notion" and not notion.holds_todos(text) else found)]

    def _read_notion_pages(self, databases: list[str], pages: dict[str, list[Member]]) -> None:
        rows: defaultdict[int, defaultdict[str, list[Entry]]] = defaultdict(lambda: defaultdict(list))
        for entry in self.context.entries:
            rows[entry.file][entry.title].append(entry)
        for file, path in enumerate(databases, 1):
            for page in (page for folder in notion.pages_folders(path) for page in pages.pop(folder, [])):
                if not notion.read_page(rows[file], page.path, self._text(self._archives.read(page)) or ""):
                    self.context.warn(
                        "A page that belongs to no row is left out", PurePosixPath(page.path).name, "page"
                    )
        lists, others = {entry.list_name for entry in self.context.entries} - self.context.stand_in_lists, 0
        for page in (page for folder in pages.values() for page in folder):
            if (name := notion.FILE_ID.sub("", PurePosixPath(page.path).stem)) not in lists:
                others += 1
            elif body := notion.title_and_body(self._text(self._archives.read(page)) or "")[1]:
                self.context.add_list_note(name, body)  # a project's own page
        if others:
            self.context.warn(
                "Pages that are not rows of a database of todos are left out", f"{others:,} pages", "export"
            )

    def _read_all(self, parts: list[_Part], if_none: str) -> ImportFormat:
        names = []
        for part in parts:
            where = part.sheet or PurePosixPath(part.path).name
            if part.format:
                with _errors_prefixed_with(where):
                    names.append(self._read_part(part))
            else:
                self.context.warn("Files and sheets that are hidden or hold no todos are left out", where, "item")
                if part.sheet or part.path.lower().endswith(TABLE_ENDINGS):
                    self.context.columns = guess_columns(part.text, self._known, is_table=True) | self.context.columns
        if not names:
            raise self._ask_for_columns() or Refused(f"No todos were found. {if_none}")
        return max(names, key=names.count) if len(set(names)) > 1 else names[0]

    def _read_part(self, part: _Part) -> ImportFormat:
        context, name = self.context, self._source.format or part.format
        assert name
        if part.format and part.format not in (name, "csv", "todotxt", "taskpaper"):
            context.warn(
                f"It is read as {FORMAT_TITLES[name]}, but looks like {FORMAT_TITLES[part.format]}", "", "file"
            )
        context.begin_file(part.path)
        first = len(context.entries)
        format_module(name).read(part.text, context)
        is_a_list = self._is_zip and name in _LIST_PER_FILE and context.file_stem.lower() not in ("todo", "done")
        if stand_in := part.sheet or (context.file_stem if is_a_list else ""):
            context.stand_in_lists.add(stand_in)
            for entry in context.entries[first:]:
                if not entry.list_name:
                    entry.list_name, entry.earlier_list = stand_in, None if part.sheet else INBOX
        return name


def _detected_encoding(content: bytes) -> str | None:
    import chardet

    era = chardet.EncodingEra.MODERN_WEB
    return chardet.detect(content, encoding_era=era, max_bytes=len(content) + 1, prefer_superset=False)["encoding"]


def _notion_id(member: Member) -> str | None:
    found = notion.FILE_ID.search(PurePosixPath(member.path).stem)
    return found[1] if found else None


@contextmanager
def _errors_prefixed_with(where: str) -> Iterator[None]:
    try:
        yield
    except Refused as refusal:
        raise type(refusal)(f"In {quoted(where, 60)}: {refusal}" if where else str(refusal)) from None
