"""Making, renaming, archiving and deleting lists."""

from msgspec.structs import replace

from duebook.db.repository import Repository
from duebook.db.saving import ChangeRecord
from duebook.db.selection import Loaded, Search, Selection
from duebook.domain import limits
from duebook.domain.edits.draft import Draft, Extra
from duebook.domain.edits.lists import apply_list_edit, copy_list
from duebook.domain.errors import Refused
from duebook.domain.permissions import require_owner
from duebook.domain.requests import ById, Filter, ListEdit, ListRef
from duebook.domain.todo import TodoList, new_id
from duebook.services.write import Outcome, Write, write


async def save_list(repository: Repository, given: ListEdit, *, must_exist: bool = False) -> Outcome:
    if not (wanted := given.list or given.name):
        raise Refused.of("list_required")
    if len(given.rename_section) not in (0, 2):
        raise Refused.of("rename_needs_two_names")
    if given.cancel_todos and given.move_todos_to:
        raise Refused.of("not_both", one="cancel_todos", other="move_todos_to")
    settles = given.cancel_todos or given.move_todos_to
    if settles and not (given.list and given.archived and not given.copy_of):
        raise Refused.of("only_when_archiving")
    if given.copy_of:
        return await _copy(repository, given, given.copy_of)
    is_rename = given.list and given.name not in (None, given.list)
    leaving = (*given.rename_section[:1], *given.remove_sections)
    # What makes sense only for a list that is there must not make one from a mistyped name.
    must_exist = must_exist or any(
        (
            is_rename,
            leaving,
            given.clear,
            given.muted is not None,
            given.list and given.archived,
            given.start is not None,
        )
    )
    only_makes = repository.request_context.from_app and given == ListEdit(list=given.list, name=given.name)

    def edit(loaded: Loaded, _: ChangeRecord) -> None:
        draft = loaded.draft
        home = (
            draft.workspace.require_list(wanted)
            if must_exist
            else _found_or_made(draft, wanted, may_exist=not only_makes)
        )
        apply_list_edit(draft, home, given)

    searches = tuple(Search(Filter(list=wanted, section=name), "any") for name in leaving)
    extras: set[Extra] = (
        {"list_notes", "repeats"} if given.start is not None or given.archived is not None else {"list_notes"}
    )
    selection = Selection(searches=searches, lists=(wanted,), extras=frozenset(extras))
    if settles:
        most = limits.TODOS_UNDER_FILTER
        still_open = Selection(searches=(Search(Filter(list=wanted), limit=most + 1, most=most),))
        selection = selection.including(still_open)
    if given.move_todos_to:
        selection = selection.including(Selection(lists=(given.move_todos_to,), extras=frozenset(("links",))))
    return await write(repository, Write(selection, edit))


async def _copy(repository: Repository, given: ListEdit, source: ListRef) -> Outcome:
    name = given.name or given.list
    everything = Search(Filter(list=source, status="all"), limit=limits.TODOS_MADE_IN_A_CALL + 1)

    def edit(loaded: Loaded, _: ChangeRecord) -> None:
        draft = loaded.draft
        original = draft.workspace.require_list(source)
        if not isinstance(name, str) or draft.workspace.list_called(name):
            raise Refused.of(
                "list_name_taken" if repository.request_context.from_app else "copy_needs_new_list",
                name=name if isinstance(name, str) else original.name,
            )
        draft.workspace.add_list(home := TodoList(new_id(), name))
        draft.warn("new_list", list=home)
        copy_list(draft, original, home)
        apply_list_edit(draft, home, replace(given, list=None))

    selection = Selection(
        searches=(everything,), lists=(source,), extras=frozenset(("list_notes", "whole_notes", "links"))
    )
    return await write(repository, Write(selection, edit, "add"))


def _found_or_made(draft: Draft, wanted: ListRef, *, may_exist: bool) -> TodoList:
    """A person who makes a list in the app means that very name; an assistant may mean one that is there."""
    if isinstance(wanted, ById):
        return draft.workspace.require_list(wanted)
    found = draft.workspace.find_list(wanted) if may_exist else draft.workspace.list_called(wanted)
    if found and not may_exist:
        raise Refused.of("list_name_taken", name=found.name)
    if found and found.name != wanted:
        draft.warn("list_is_there", list=found)
    return found or draft.make_list(wanted)


async def delete_list(repository: Repository, wanted: ListRef) -> Outcome:
    everything = Search(Filter(list=wanted, status="all"))

    def edit(loaded: Loaded, _: ChangeRecord) -> None:
        draft, workspace = loaded.draft, loaded.draft.workspace
        # Sent again, it must find the list that it deleted, not another with a like name.
        todo_list = workspace.require_list(wanted, or_deleted=True)
        require_owner(todo_list)
        if not todo_list.deleted_at:
            todo_list.deleted_at = workspace.now
            workspace.lists_changed()
            for todo_id in (ids := loaded.found[everything].ids):
                draft.todos[todo_id].trashed_at = workspace.now
            draft.warn("list_deleted_with_todos" if ids else "list_deleted", list=todo_list, count=len(ids))
            if len(todo_list.members) > 1:
                draft.warn("sharing_ended")

    return await write(repository, Write(Selection(searches=(everything,)), edit))
