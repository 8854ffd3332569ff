"""What a file says about a project itself becomes the notes of its list."""

from collections import defaultdict
from datetime import date, datetime

from duebook.domain import limits
from duebook.domain.text import fold, one_line, storable
from duebook.formats.pipeline.date_parser import day_of
from duebook.formats.pipeline.import_context import Entry, ImportContext


def note_project(project: Entry, list_name: str, section: str, context: ImportContext) -> None:
    """A project's start puts its list on hold. A list has no other dates, so those are lines in its notes."""

    def shown(moment: date | None) -> object:
        if not isinstance(moment, datetime):
            return moment
        return f"{moment.astimezone(context.zone) if moment.tzinfo else moment:%Y-%m-%d %H:%M}"

    dates = {"Due": project.due, "Deadline": project.deadline, "Start": project.start}
    if project.start and not section:
        context.add_list(list_name).start = day_of(project.start, context.zone)
        del dates["Start"]
    for text in (*project.notes, *(f"{label}: {shown(moment)}" for label, moment in dates.items() if moment)):
        context.add_list_note(list_name, text, section)


def gather_list_notes(context: ImportContext, into_list: str | None) -> dict[str, str]:
    """By the list's name. Text alone makes no list, and what does not fit goes on in a todo."""
    names = {entry.list_name for entry in context.entries} - {""}
    names |= {each.name for each in context.lists} | {name for name, _ in context.sections}
    spellings = {fold(one_line(name)): name for name in sorted(names)}
    lines: defaultdict[str, list[str]] = defaultdict(list)
    for name, texts in context.list_notes.items():
        if into_list:
            lines[into_list] += [f"# {name}", *texts] if name and len(context.list_notes) > 1 else texts
        elif (key := fold(one_line(name))) in spellings:
            lines[spellings[key]] += texts
        else:
            context.warn("Text under a heading with no todos is left out", name or texts[0], "heading")
    notes, size = {name: storable("\n".join(texts)) for name, texts in lines.items()}, limits.NOTES_CHARACTERS
    for name, text in notes.items():
        if text[size:].strip():
            context.add(Entry(title="Notes of the list, continued", list_name=name, notes=[text[size:]]))
            context.warn(f"A list's notes of over {size:,} characters go on in a todo", name, "list")
    return {name: text[:size] for name, text in notes.items() if text.strip()}
