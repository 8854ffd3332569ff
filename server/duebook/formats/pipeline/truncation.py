"""One entry becomes a todo within Duebook's limits. What exceeds a limit moves to the notes."""

from uuid import UUID

from duebook.domain import limits
from duebook.domain.dates import FIRST_DAY, LAST_DAY
from duebook.domain.import_types import FORMER_MEMBER
from duebook.domain.requests import EVERYONE
from duebook.domain.text import distinct_tags, one_line, sha256_hex, storable
from duebook.domain.todo import Comment, Todo, new_id
from duebook.domain.workspace import ME
from duebook.formats.pipeline.due_dates import past_instant, schedule
from duebook.formats.pipeline.field_parser import DECLARED_FIELDS, parse_minutes
from duebook.formats.pipeline.import_context import Entry, ImportContext, truncate

_UNTITLED = "(untitled)"
_NOBODY = str(UUID(int=0))  # as for a deleted account, so that others' work does not count as the importer's
_SOURCE_CHARACTERS = 200
_TEXT_LIMITS = {"name": limits.NAME_CHARACTERS, "title": limits.TITLE_CHARACTERS, "notes": limits.NOTES_CHARACTERS}


def build_todo(entry: Entry, list_id: str, context: ImportContext) -> Todo:
    todo = Todo(
        id=new_id(),
        list_id=list_id,
        title=_title(entry, context),
        priority=entry.priority,
        tags=_tags(entry, context) if entry.tags else (),
        remind=_minutes(entry, "Reminder", entry.remind, context),
        minutes=_minutes(entry, "Duration", entry.minutes, context),
        assignee_id=context.workspace.profile.user_id if entry.mine else None,
        added_by=context.workspace.profile.user_id,
        streak=entry.streak,
        source_id=entry.source_id and _source_id(entry.source_id),
    )
    todo.notify_everyone = EVERYONE in entry.notify
    todo.notify = (context.workspace.profile.user_id,) if ME in entry.notify else ()
    if others := [name for name in entry.notify if name not in (ME, EVERYONE, "")]:
        context.add_note(entry, "Also remind", ", ".join(others), "cannot be matched to people")
    for name, value in entry.extra_fields.items():
        setattr(todo, name, _within_limits(entry, name, value, context) if value and name in DECLARED_FIELDS else value)
    schedule(todo, entry, context)
    if entry.done_by and todo.completed_at:
        todo.completed_by = todo.added_by if entry.done_by == ME else _NOBODY
        if entry.done_by not in (ME, FORMER_MEMBER):
            context.add_note(entry, "Completed by", entry.done_by, "cannot be matched to a person")
    if len(entry.list_name) > limits.NAME_CHARACTERS:
        entry.notes.append(f"List: {entry.list_name[: limits.TITLE_CHARACTERS]}")
    return todo


def _within_limits(entry: Entry, name: str, value: object, context: ImportContext) -> object:
    takes, label = DECLARED_FIELDS[name], name.replace("_", " ").capitalize()
    if takes == "minutes":
        if (minutes := parse_minutes(str(value))) is None:
            context.note_unparsed(entry, label, value)
        return minutes or None
    text, most = storable(str(value)) if takes == "notes" else one_line(str(value)), _TEXT_LIMITS[takes]
    if len(text) > most:
        context.add_note(entry, label, text, f"is cut to {most:,} characters")
    return truncate(text, most) or None


def _source_id(text: str) -> str:
    return text if len(text) <= _SOURCE_CHARACTERS and text.isprintable() else sha256_hex(text)


def _title(entry: Entry, context: ImportContext) -> str:
    title = one_line(entry.title)
    if not title:
        first_line = next((one_line(note.strip().partition("\n")[0]) for note in entry.notes if note.strip()), "")
        title = truncate(first_line, limits.NAME_CHARACTERS) or _UNTITLED
        context.warn("A todo without a title is given one", title)
    elif len(title) > limits.TITLE_CHARACTERS:
        entry.notes.insert(0, entry.title)
        context.count_work(len(title))
        context.warn(f"A title is cut to {limits.TITLE_CHARACTERS} characters, and is whole in the notes", title)
        title = truncate(title, limits.TITLE_CHARACTERS)
    return title


def _tags(entry: Entry, context: ImportContext) -> tuple[str, ...]:
    distinct = distinct_tags(filter(None, map(one_line, entry.tags)))
    kept = [tag for tag in distinct if len(tag) <= limits.NAME_CHARACTERS][: limits.TAGS]
    if len(kept) < len(distinct):
        left = ", ".join(tag for tag in distinct if tag not in kept)
        context.add_note(
            entry, "Tags", left, f"are over {limits.TAGS}, or one is over {limits.NAME_CHARACTERS} characters"
        )
    return tuple(kept)


def _minutes(entry: Entry, label: str, minutes: int | None, context: ImportContext) -> int | None:
    if minutes and not 0 < minutes <= limits.MINUTES:
        context.note_unparsed(entry, label, f"{minutes} minutes")
        return None
    return minutes or None


def build_comments(todo: Todo, entry: Entry, context: ImportContext) -> list[Comment]:
    """They become the importer's, so one by somebody else starts with that name. A long one becomes several."""
    comments, size = [], limits.NOTES_CHARACTERS
    for remark in entry.comments:
        if text := storable(remark.text).strip():
            text = f"{one_line(remark.by)}: {text}" if remark.by else text
            made_at = past_instant(remark.when, context) or todo.added_at or context.workspace.now
            comments += [
                Comment(new_id(), todo.id, part, todo.added_by, made_at, imported=True)
                for start in range(0, len(text), size)
                if (part := text[start : start + size].strip())
            ]
    comments.sort(key=lambda comment: comment.made_at)
    for old in comments[: -limits.COMMENTS]:
        context.add_note(entry, "Comment", old.text, f"is older than the last {limits.COMMENTS:,}")
    return comments[-limits.COMMENTS :]


def build_time_entries(todo: Todo, entry: Entry, context: ImportContext) -> list[Comment]:
    """They become the importer's, as comments do."""
    entries, total = [], 0
    for minutes, day, (text, when, by) in entry.time_entries:
        text = storable(f"{one_line(by)}: {text}".removesuffix(": ") if by else text)
        if not (minutes and abs(total + minutes) <= limits.MINUTES and FIRST_DAY <= day <= LAST_DAY):
            context.note_unparsed(entry, "Time entry", f"{minutes} minutes on {day} {text}".strip())
            continue
        if by:
            context.warn("Time that others logged now counts as yours, with their names", todo.title, "case")
        made_at, total = past_instant(when, context) or context.workspace.now, total + minutes
        text = truncate(text, limits.NOTES_CHARACTERS)
        entries.append(Comment(new_id(), todo.id, text, todo.added_by, made_at, True, minutes, day))
    return entries


def set_notes(todo: Todo, entry: Entry, depth: int, context: ImportContext) -> list[Todo]:
    """Gives the further todos that hold what does not fit."""
    notes, size = storable("\n".join(entry.notes)), limits.NOTES_CHARACTERS
    todo.notes = notes[:size] if notes.strip() else None
    if todo.notes is None or len(notes) <= size:
        return []
    context.warn(f"Notes of over {size:,} characters go on in subtasks", todo.title)
    return [
        Todo(
            id=new_id(),
            list_id=todo.list_id,
            title=f"Notes, part {part}: {truncate(todo.title, limits.NAME_CHARACTERS)}",
            notes=notes[start : start + size],
            parent_id=todo.id if depth < limits.SUBTASK_DEPTH else todo.parent_id,
            section=todo.section,
            completed_at=todo.completed_at,
            cancelled=todo.cancelled,
            trashed_at=todo.trashed_at,
            added_by=todo.added_by,
            added_at=todo.added_at,
        )
        for part, start in enumerate(range(size, len(notes), size), 2)
    ]
