"""Importing a file: the one service behind `import_todos`, the upload and `duebook import`."""

import os
from collections import Counter
from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial
from typing import IO, Any

from anyio import to_thread
from msgspec.structs import replace

from duebook.db.failures import Conflict
from duebook.db.repository import Repository
from duebook.db.saving import ChangeRecord
from duebook.db.selection import Loaded, Search, Selection
from duebook.domain import limits
from duebook.domain.edits.draft import Draft, Extra
from duebook.domain.errors import Refused
from duebook.domain.file_formats import FORMAT_TITLES
from duebook.domain.import_types import SNIFF_BYTES, ImportOptions, ParsedFile, check_size, is_archive, is_duebook_json
from duebook.domain.permissions import require_writer
from duebook.domain.requests import Filter
from duebook.domain.text import count_of, one_line, quoted
from duebook.domain.todo import Comment, Todo
from duebook.formats.pipeline import jobs
from duebook.formats.pipeline.account_merge import Merge
from duebook.formats.pipeline.import_context import Progress
from duebook.services.change_settings import adopt_zone
from duebook.services.file_jobs import LARGE_BYTES, job_slot, run_job
from duebook.services.write import NotSearched, Outcome, Write, write

# More than any real file takes to read. A workbook with a stray cell in its far corner would take gigabytes.
_READING_MEMORY = 640 * 1024 * 1024
_READING_MEMORY_PER_BYTE = 8


@dataclass(frozen=True, slots=True, repr=False)  # `asyncio.run` takes the repr of its result, here of every todo
class ImportReport:
    outcome: Outcome
    new: list[Todo]
    already_there: list[Todo]
    warnings: list[str]
    file: ParsedFile

    @property
    def format_title(self) -> str:
        return FORMAT_TITLES[self.file.format]

    @staticmethod
    def state(todo: Todo) -> str:
        closed = "cancelled" if todo.cancelled else "completed"
        return "in the trash" if todo.trashed_at else "open" if todo.is_open else closed

    @property
    def counts(self) -> str:
        """Such as "9 open, 2 completed"."""
        states = Counter(map(self.state, self.new))
        order = ("open", "completed", "cancelled", "in the trash")
        return ", ".join(f"{states[state]:,} {state}" for state in order if states[state])

    @property
    def headline(self) -> str:
        if not self.new:
            return f"No new todos in the file from {self.format_title}."
        verb = "Would import" if self.outcome.preview else "Imported"
        return f"{verb} {count_of(len(self.new), 'todo')} from {self.format_title}: {self.counts}."


async def import_todos(
    repository: Repository,
    file: IO[bytes],
    source: ImportOptions,
    *,
    preview: bool = False,
    progress: Progress | None = None,
) -> ImportReport:
    """One transaction and one undo."""
    size, _, start = file.seek(0, os.SEEK_END), file.seek(0), file.read(SNIFF_BYTES)
    check_size(start, size)
    source = replace(source, into_list=one_line(source.into_list or "") or None)
    if len(source.into_list or "") > limits.NAME_CHARACTERS:
        raise Refused(f"A list's name has at most {limits.NAME_CHARACTERS} characters.")
    if source.format and source.format not in FORMAT_TITLES:
        raise Refused(f"There is no format {quoted(source.format, 40)}. Choose from {', '.join(FORMAT_TITLES)}.")
    workspace = await repository.read_settings()
    if workspace.profile.only_list and not source.into_list:  # a token for one list has no other place for them
        source = replace(source, into_list=(await repository.lists.read_workspace()).default_list.name)
    progress = progress or (lambda *_: None)

    # Unpacking, and the models that recognise an encoding, are kept out of the server's own memory.
    in_subprocess = size >= LARGE_BYTES or is_archive(start) or not source.encoding
    memory = _READING_MEMORY + size * (_READING_MEMORY_PER_BYTE if is_duebook_json(start) else 2)
    pieces: list[Any] = []

    def receive(piece: object) -> None:
        if isinstance(piece, tuple):
            progress(*piece)
        else:
            pieces.append(piece)

    async with job_slot(workspace.profile.user_id) if in_subprocess else nullcontext():
        job = partial(jobs.read_upload, source, workspace)
        await run_job(job, file, receive, in_subprocess=in_subprocess, most_memory=memory)
        imported: ParsedFile = pieces.pop(0)
        imported.todos = [item for piece in pieces for item in piece if isinstance(item, Todo)]
        imported.comments = [item for piece in pieces for item in piece if isinstance(item, Comment)]
        progress(f"{'Comparing' if preview else 'Saving'} {count_of(len(imported.todos), 'todo')}", 0, None)
        outcome, merge = await _store(repository, imported, source.into_list, preview)
    if merge.matched_rows and not preview:
        await repository.transfer.save_import_matches(merge.matched_rows)
    if outcome.change and imported.timezone and not outcome.workspace.profile.timezone:
        await adopt_zone(repository, imported.timezone)
        outcome.workspace.profile.timezone = imported.timezone
    # What was read of todos that do not come in is no concern of the user's.
    warnings = imported.warnings if merge.new or not merge.already_there else []
    return ImportReport(outcome, merge.new, merge.already_there, warnings, imported)


async def _store(
    repository: Repository, imported: ParsedFile, into_list: str | None, preview: bool
) -> tuple[Outcome, Merge]:
    merge: Merge

    async def compare(reader: Repository, draft: Draft) -> None:
        nonlocal merge
        merge = await to_thread.run_sync(Merge, imported, draft.workspace)
        known = await reader.transfer.find_import_matches(imported.todos, merge.stored_list_ids)
        if any(todo.list_id not in draft.workspace.lists for todo in known.todos):
            raise Conflict  # a list was made or joined between the two reads
        await to_thread.run_sync(merge.compare, known)

    def edit(loaded: Loaded, _: ChangeRecord) -> None:
        if into_list and (home := loaded.draft.workspace.find_list(into_list)):
            require_writer(home)  # only a list that the file itself names is passed over
        search = Search(Filter(ids=merge.stored_parent_ids, with_archived=True), "any")
        if merge.stored_parent_ids and search not in loaded.found:
            raise NotSearched(search)
        merge.add_to(loaded.draft)

    # The change would find out that it needs these, but only after doing most of its work.
    extras: set[Extra] = {"links"} if any(todo.blocked_by for todo in imported.todos) else set()
    if any(each.notes for each in imported.lists):
        extras.add("list_notes")
    if imported.personal:
        extras.add("personal")
    selection = Selection(lists=tuple(each.name for each in imported.lists), extras=frozenset(extras))
    return await write(repository, Write(selection, edit, "import", preview, is_large=True, read_more=compare)), merge
