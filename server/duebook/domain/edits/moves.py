"""What follows when a todo changes lists, and with that its readers."""

from msgspec.structs import replace

from duebook.domain.edits.draft import Draft
from duebook.domain.fields import CLAIM_COLUMNS, COUNTED_COLUMNS, blank
from duebook.domain.todo import Todo, new_id


def follow_moves(draft: Draft, changed: list[Todo]) -> None:
    """Says who can newly see a todo, and leaves a copy in the trash for an author who no longer can."""
    workspace, caller = draft.workspace, draft.workspace.profile.user_id
    copies: dict[str, Todo] = {}
    copied = set(draft.trash_copies.values())  # by a redo
    moved = [todo for todo in changed if draft.stored_todos.get(todo.id, todo).list_id != todo.list_id]
    for todo in draft.parents_first(moved):
        stored = draft.stored_todos[todo.id]
        before, after = workspace.member_names(stored.list_id), workspace.member_names(todo.list_id)
        if newcomers := [name for user_id, name in after.items() if user_id not in before]:
            draft.warn("now_visible_to", list=workspace.lists[todo.list_id], names=newcomers)
        owners = (each.user_id for each in workspace.lists[stored.list_id].members if each.role == "owner")
        author = stored.owner_id if stored.owner_id in before else next(owners, caller)
        if todo.id not in copied and (author not in after or stored.parent_id in copies):
            draft.need_notes(todo)
            copies[todo.id] = replace(
                stored, id=new_id(), trashed_at=stored.trashed_at or workspace.now, rank=stored.order
            )
            draft.warn("copy_left_in_trash", list=workspace.lists[stored.list_id])

    def left_behind(todo_id: str | None) -> str | None:
        return copies[todo_id].id if todo_id in copies else None if todo_id in gone else todo_id

    gone = {todo.id for todo in moved}
    for original_id, copy in copies.items():
        blank(copy, ("position", "next_id", "next_digest", "source_id", *COUNTED_COLUMNS, *CLAIM_COLUMNS))
        copy.parent_id = left_behind(copy.parent_id)
        copy.blocked_by = tuple(filter(None, map(left_behind, copy.blocked_by)))
        draft.trash_copies[draft.add(copy).id] = original_id
