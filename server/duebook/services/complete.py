"""Completing one todo by its title, safely when the same is sent again, or by a fellow member."""

from duebook.db.repository import Repository
from duebook.db.saving import ChangeRecord
from duebook.db.selection import Loaded, Selection
from duebook.domain.edits.editing import apply_edit
from duebook.domain.edits.lifecycle import warn_if_owed
from duebook.domain.requests import Edit
from duebook.domain.text import fold, sha256_hex
from duebook.domain.todo import Todo
from duebook.services.look_up import LookUp, Name, offering_near_titles
from duebook.services.write import Outcome, Write, write


async def complete_by_title(repository: Repository, title: str, completion: Edit) -> Outcome:
    """`completion` holds the status, and perhaps a day and a comment."""
    name = Name(title, may_be_id=False)
    # Ticking yesterday's and then today's are two requests.
    fingerprint = sha256_hex(f"complete {fold(title)}" + ("" if completion.on is None else f" on {completion.on}"))

    def edit(loaded: Loaded, record: ChangeRecord) -> None:
        draft, look_up = loaded.draft, LookUp(loaded)
        todo = _just_completed(loaded, look_up.best(name), look_up.stored(name)) or look_up.one(name)
        draft.feature(todo)
        if not todo.trashed_at and (successor := apply_edit(draft, todo, completion)):
            draft.feature(successor)
            for match in look_up.best(name):  # after a retry, its series may have gone further
                if match.repeat and match.title == todo.title:
                    warn_if_owed(draft, match)
        record.fingerprint = fingerprint

    async with offering_near_titles(repository):
        return await write(repository, Write(Selection(searches=(name.search,), fingerprint=fingerprint), edit))


def _just_completed(loaded: Loaded, best_matches: list[Todo], open_matches: list[Todo]) -> Todo | None:
    """The todo that the same request completed minutes ago, unless the user has shown that they mean another."""
    earlier, author = loaded.earlier, loaded.draft.workspace.profile.user_id
    todo = loaded.draft.todos.get(earlier.subject_id or "") if earlier else None
    if not earlier or not todo or not todo.completed_at or todo.cancelled:
        return None
    if earlier.author_id != author:
        # Two members who report the same chore must not complete its next occurrence too.
        return todo if all(match.id == todo.next_id for match in best_matches) else None
    added_since = any(
        new.added_by == author and new.added_at and new.added_at > earlier.made_at for new in open_matches
    )
    return None if added_since else todo
