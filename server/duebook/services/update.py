"""Changing, completing and deleting stored todos, named by id, by title or by filter."""

from collections.abc import Sequence

from msgspec.structs import replace

from duebook.db.filters import sql_filter
from duebook.db.repository import Repository
from duebook.db.selection import Loaded, Search, Selection
from duebook.domain import limits
from duebook.domain.edits import lifecycle
from duebook.domain.edits.draft import Draft
from duebook.domain.edits.editing import apply_edit, check_edit
from duebook.domain.errors import Refused, about_item
from duebook.domain.history.difference import require_writer
from duebook.domain.requests import Edit, Filter
from duebook.domain.text import digest, fold, quoted
from duebook.domain.todo import Todo
from duebook.services.find import check_list_exists, find_assignees
from duebook.services.titles import Titles, offering_near_titles
from duebook.services.write import Change, Outcome, begin_change


async def update_todos(repository: Repository, edits: Sequence[Edit], *, preview: bool = False) -> Outcome:
    for index, edit in enumerate(edits):
        with about_item("changes", index, len(edits)):
            check_edit(edit)
    ids = [todo_id for edit in edits for todo_id in (edit.id, edit.parent) if todo_id]
    titles = Titles((edit.find for edit in edits if not edit.id), parents=(edit.parent for edit in edits))
    filters = [edit.where for edit in edits if edit.where]
    selection = await _selection(repository, ids, filters)
    selection.searches[:0] = titles.searches
    async with offering_near_titles(repository), begin_change(repository, selection) as change:
        _check_size(change.loaded)
        matches = _matches(change.draft, filters, titles.read(change.draft, change.loaded.matches))
        _check_notes_size([edit for edit in edits if edit.where], matches)
        await change.work(lambda: _apply_edits(change.draft, edits, titles, matches))
        return await change.save(preview=preview)


def _apply_edits(draft: Draft, edits: Sequence[Edit], titles: Titles, matches: list[list[Todo]]) -> None:
    remaining_matches = iter(matches)
    for index, given in enumerate(edits):
        with about_item("changes", index, len(edits)):
            todo_id = given.id or (titles.only(given.find).id if given.find else None)
            edit = replace(given, id=todo_id, parent=titles.parent_id(given.parent))
            todos = [draft.require(edit.id)] if edit.id else draft.parents_first(next(remaining_matches))
            if not todos:
                draft.remark(f"The `where` of changes[{index}] matched no todo.")
            # Skipping a parent moves its subtasks too, unless they have already skipped.
            for todo in reversed(todos) if edit.status == "skipped" else todos:
                if todo.id not in draft.todos:  # a next occurrence that this call has just withdrawn
                    continue
                if edit.id:
                    require_writer(draft.workspace.lists[todo.list_id])
                    draft.feature(todo)
                successor = apply_edit(draft, todo, edit)
                if edit.id and successor:
                    draft.feature(successor)
    lifecycle.detach_strays(draft)


async def delete_todos(
    repository: Repository, ids: Sequence[str], where: Filter | None, *, preview: bool = False
) -> Outcome:
    if bool(ids) == bool(where):
        raise Refused("Give either `ids` or a `where` with at least one condition.")
    filters = [where] if where else []
    async with begin_change(repository, await _selection(repository, ids, filters)) as change:
        draft = change.draft
        _check_size(change.loaded)
        for todo in _matches(draft, filters, change.loaded.matches)[0] if where else map(draft.require, ids):
            if not where:
                draft.feature(todo)
            lifecycle.trash(draft, todo)
        return await change.save(preview=preview)


async def complete_by_title(repository: Repository, title: str) -> Outcome:
    fingerprint = digest(f"complete {fold(title)}")
    titles = Titles([title], all_matches=True)
    since = repository.clock() - limits.RETRY_WINDOW
    selection = Selection(searches=titles.searches, fingerprint=fingerprint, by_anyone=True, since=since)
    async with offering_near_titles(repository), begin_change(repository, selection) as change:
        draft = change.draft
        titles.read(draft, change.loaded.matches)
        todo = _just_completed(change, titles.best(title), titles.all(title)) or titles.only(title)
        draft.feature(todo)
        if not todo.trashed_at and (successor := lifecycle.complete(draft, todo)):
            draft.feature(successor)
        return await change.save(fingerprint=fingerprint, subject_id=todo.id)


def _just_completed(change: Change[Loaded], best_matches: list[Todo], open_matches: list[Todo]) -> Todo | None:
    """The todo that the same request completed minutes ago, unless the user has shown that they mean another."""
    earlier, author = change.loaded.earlier, change.draft.workspace.profile.user_id
    todo = change.draft.todos.get(earlier.subject_id or "") if earlier else None
    if not earlier or not todo or not todo.completed_at:
        return None
    if earlier.author_id != author:
        # Two members who report the same chore must not complete its next occurrence too.
        return todo if all(match.id == todo.next_id for match in best_matches) else None
    added_since = any(
        new.added_by == author and new.added_at and new.added_at > earlier.made_at for new in open_matches
    )
    return None if added_since else todo


async def _selection(repository: Repository, ids: Sequence[str], filters: Sequence[Filter]) -> Selection:
    most = limits.TODOS_UNDER_FILTER
    searches = [
        Search(sql_filter(where, "open", assignees), limit=most + 1, most=most)
        for where, assignees in zip(filters, await find_assignees(repository, filters), strict=True)
    ]
    return Selection(list(ids), searches, most_matches=limits.TODOS_UNDER_ALL_FILTERS)


def _check_size(loaded: Loaded) -> None:
    if loaded.too_many:
        raise Refused(
            f"One `where` may match at most {limits.TODOS_UNDER_FILTER:,} todos, and all of a call's together "
            f"{limits.TODOS_UNDER_ALL_FILTERS:,}. Narrow it, by list or dates for example."
        )


def _check_notes_size(edits: Sequence[Edit], matches: Sequence[list[Todo]]) -> None:
    """A filter copies its notes to every match, so a small request could otherwise fill gigabytes."""
    most = limits.NOTES_CHARACTERS_UNDER_ALL_FILTERS
    lengths = (len(edit.notes or "") + len(edit.append_notes or "") for edit in edits)
    if sum(length * len(todos) for length, todos in zip(lengths, matches, strict=True)) > most:
        raise Refused(
            f"One call may write at most {most:,} characters of notes over all its matches. Narrow the `where`."
        )


def _matches(draft: Draft, filters: Sequence[Filter], found: Sequence[list[str]]) -> list[list[Todo]]:
    """What each filter picked, as the todos stood before the call."""
    for where in filters:
        check_list_exists(draft.workspace, where)
    matches = ([draft.todos[todo_id] for todo_id in reversed(ids)] for ids in found)
    return [todos if where.ids else _writable(draft, todos) for where, todos in zip(filters, matches, strict=True)]


def _writable(draft: Draft, todos: list[Todo]) -> list[Todo]:
    """No filter can leave out a list, so one that the user only views must not block "all that is overdue"."""
    lists = draft.workspace.lists
    writable = [todo for todo in todos if lists[todo.list_id].role != "viewer"]
    if not writable:
        return todos  # to be refused, with the reason
    for name in sorted({lists[todo.list_id].name for todo in todos if lists[todo.list_id].role == "viewer"}):
        draft.remark(f"Todos in {quoted(name)} were left alone, as the user can only view it.")
    return writable
