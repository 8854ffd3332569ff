"""Making, renaming, archiving and deleting lists."""

from duebook.db.repository import Repository
from duebook.db.saving import ChangeRecord
from duebook.db.selection import Loaded, Search, Selection
from duebook.domain.edits import sections
from duebook.domain.edits.draft import Draft
from duebook.domain.errors import Refused
from duebook.domain.permissions import require_owner
from duebook.domain.requests import ById, Filter, ListEdit, ListRef
from duebook.domain.todo import TodoList
from duebook.services.write import Outcome, Write, write


async def save_list(repository: Repository, given: ListEdit, *, must_exist: bool = False) -> Outcome:
    if not (wanted := given.list or given.name):
        raise Refused.of("list_required")
    if len(given.rename_section) not in (0, 2):
        raise Refused.of("rename_needs_two_names")
    is_rename = given.list and given.name not in (None, given.list)
    leaving = (*given.rename_section[:1], *given.remove_sections)
    must_exist = must_exist or bool(is_rename or leaving or given.muted is not None or (given.list and given.archived))
    only_makes = repository.request_context.from_app and given.archived is None and not given.sections

    def edit(loaded: Loaded, _: ChangeRecord) -> None:
        draft = loaded.draft
        home = (
            draft.workspace.require_list(wanted)
            if must_exist
            else _found_or_made(draft, wanted, may_exist=not only_makes)
        )
        if given.list and given.name and given.name != home.name:
            _rename(draft, home, given.name)
        if given.archived not in (None, home.archived):
            home.archived = not home.archived
            has_todos = home.archived and home.open
            draft.warn(
                "list_archived_with_todos" if has_todos else "list_archived" if home.archived else "list_unarchived",
                list=home,
                count=home.open,
            )
        if given.muted not in (None, home.muted):
            home.muted = not home.muted
            draft.warn("list_muted" if home.muted else "list_unmuted", list=home)
        _edit_sections(draft, home, given)

    searches = tuple(Search(Filter(list=wanted, section=name), "any") for name in leaving)
    return await write(repository, Write(Selection(searches=searches), edit))


def _edit_sections(draft: Draft, home: TodoList, given: ListEdit) -> None:
    """What is already so is no error, so that a retry succeeds."""
    before = home.sections
    for name in given.remove_sections:
        if section := sections.find_section(home, name):
            sections.rename_section(draft, home, section, None)
    if given.rename_section:
        old, new = given.rename_section
        if sections.find_section(home, old) or new not in home.sections:
            sections.rename_section(draft, home, sections.require_section(home, old), new)
    sections.put_first(home, given.sections)
    if home.sections != before or given.remove_sections:
        draft.warn("sections_now" if home.sections else "no_sections_now", list=home, sections=home.sections)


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


def _rename(draft: Draft, todo_list: TodoList, name: str) -> None:
    if (other := draft.workspace.list_called(name)) and other is not todo_list:
        raise Refused.of("list_name_taken", name=other.name)
    draft.warn("list_renamed", old=todo_list.name, name=name)
    todo_list.name = name
    draft.workspace.lists_changed()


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
