"""Importing a file: the one service behind `import_todos`, the upload and `duebook import`."""

from collections import Counter
from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial

from msgspec import json
from msgspec.structs import replace

from duebook.db.plans import ChangeRecord
from duebook.db.repository import Repository
from duebook.db.selection import Loaded, Selection
from duebook.domain import limits
from duebook.domain.edits.draft import Draft
from duebook.domain.edits.scheduling import pin_to_zone
from duebook.domain.errors import Refused
from duebook.domain.file_formats import FORMAT_TITLES
from duebook.domain.portable import Imported, Source, too_large
from duebook.domain.text import count_of, one_line, quoted
from duebook.domain.todo import TodoList
from duebook.formats.pipeline import jobs
from duebook.formats.pipeline.files import read_file
from duebook.formats.pipeline.reading import Progress
from duebook.services.change_settings import adopt_zone
from duebook.services.heavy_work import LARGE_BYTES, off_the_loop, turn
from duebook.services.write import Outcome, Write, write

_LISTS_NAMED = 10


@dataclass(frozen=True, slots=True)
class ImportReport:
    outcome: Outcome
    format_title: str
    counts: str  # such as "9 open, 2 completed"
    warnings: list[str]
    earlier_change: str | None  # set, with nothing imported, when this text was imported before

    @property
    def headline(self) -> str:
        if self.earlier_change:
            return "Nothing changed."
        verb = "Would import" if self.outcome.preview else "Imported"
        return f"{verb} {count_of(self.outcome.total, 'todo')} from {self.format_title}: {self.counts}."


async def import_todos(
    repository: Repository, source: Source, *, preview: bool = False, progress: Progress | None = None
) -> ImportReport:
    """One transaction and one undo. With `progress` the file is read in this thread: it is for the command line."""
    size = len(source.content)
    if size > limits.IMPORT_BYTES:
        raise too_large()
    source = replace(source, into_list=one_line(source.into_list or "") or None)
    if len(source.into_list or "") > limits.NAME_CHARACTERS:
        raise Refused(f"A list's name has at most {limits.NAME_CHARACTERS} characters.")
    workspace = await repository.read_settings()

    async with turn(workspace.profile.user_id) if size >= LARGE_BYTES else nullcontext():
        if progress:
            imported = read_file(source, workspace, progress)
            total = len(imported.todos)
            progress(f"Saving {count_of(total, 'todo')}", total, total + total // 2)  # it takes a third of the time
        else:
            job = partial(jobs.read_as_json, source, workspace)
            imported = json.decode(await off_the_loop(size, job), type=Imported)
        report = await _store(repository, imported, preview)
    if report.outcome.change and imported.timezone and not workspace.profile.timezone:
        await adopt_zone(repository, imported.timezone)
        report.outcome.workspace.profile.timezone = imported.timezone
    return report


async def _store(repository: Repository, imported: Imported, preview: bool) -> ImportReport:
    title, earlier = FORMAT_TITLES[imported.format], []

    def edit(loaded: Loaded, record: ChangeRecord) -> None:
        if loaded.earlier:
            earlier.append(loaded.earlier.id)
            loaded.draft.remark(
                f"It was already imported as change {loaded.earlier.id}. To import it afresh, undo that first."
            )
        else:
            _add(loaded.draft, imported)
            record.fingerprint = imported.fingerprint

    outcome = await write(
        repository, Write(Selection(fingerprint=imported.fingerprint), edit, "import", preview, is_large=True)
    )
    if earlier:
        return ImportReport(outcome, title, "", [], earlier[0])

    states = Counter(
        "in the trash" if todo.trashed_at else "completed" if todo.completed_at else "open" for todo in imported.todos
    )
    counts = ", ".join(f"{states[state]:,} {state}" for state in ("open", "completed", "in the trash") if states[state])
    return ImportReport(outcome, title, counts, imported.warnings, None)


def _add(draft: Draft, imported: Imported) -> None:
    workspace = draft.workspace
    home_ids = {each.id: _home(draft, each).id for each in imported.lists}
    for read in imported.todos:
        todo = replace(read, list_id=home_ids[read.list_id], added_at=read.added_at or workspace.now)
        if todo.floating_for:
            pin_to_zone(todo, workspace)  # the zone may have been set while the file was read
        draft.add(todo)
    new = [quoted(each.name) for each in workspace.live_lists() if each.id not in draft.stored_lists]
    if new:
        more = f" and {len(new) - _LISTS_NAMED:,} more" if len(new) > _LISTS_NAMED else ""
        draft.remark(f"New {'list' if len(new) == 1 else 'lists'}: {', '.join(new[:_LISTS_NAMED])}{more}.")


def _home(draft: Draft, wanted: TodoList) -> TodoList:
    """The user's list of that name, or else the file's."""
    if existing := draft.workspace.find_list(wanted.name):
        if len(existing.members) > 1:
            draft.remark(f"{quoted(existing.name)} is shared, so its members see the todos that go there.")
        else:
            draft.remark_if_archived(existing)
        return existing
    if wanted.deleted_at:
        draft.workspace.lists[wanted.id] = wanted
    else:
        draft.workspace.add_list(wanted)
    return wanted
