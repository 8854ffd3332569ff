"""A list's sections: headings that last, in an order of their own, which todos name."""

from collections.abc import Collection, Iterable, Iterator, Sequence

from msgspec import Struct

from duebook.domain import limits
from duebook.domain.edits.draft import Draft
from duebook.domain.errors import Refused
from duebook.domain.names import key_meant
from duebook.domain.text import fold_name
from duebook.domain.todo import Todo, TodoList


class SectionChange(Struct):
    list_id: str
    before: list[str]
    after: list[str]
    moves: list[tuple[str, str | None]]  # of todos, from one section to another


def former_names(changes: Iterable[SectionChange]) -> dict[str, dict[str, str | None]]:
    """By list, the name that each former section has after these changes, or None if it was removed."""
    by_list: dict[str, dict[str, str | None]] = {}
    for change in changes:
        names, moved = by_list.setdefault(change.list_id, {}), dict(change.moves)
        gone = [name for name in change.before if name not in change.after]
        made = [name for name in change.after if name not in change.before]
        # Its todos show where a section went. For an empty one, history shows only that another took its place.
        unclaimed = [name for name in made if name not in moved.values()]
        empty = [name for name in gone if name not in moved]
        fates = dict.fromkeys(gone) | {name: moved[name] for name in gone if moved.get(name) in made}
        if len(empty) == len(unclaimed) == 1:
            fates[empty[0]] = unclaimed[0]
        names |= {old: fates[new] for old, new in names.items() if new in fates} | fates
    return by_list


def present_name(draft: Draft, home: TodoList, name: str) -> str | None:
    """The app may name a section that was renamed or removed while it was offline. None if it was removed."""
    if name in home.sections:
        return name
    if draft.extras.from_app:
        draft.need("former_sections", home.id)
    return (draft.extras.former_sections or {}).get(home.id, {}).get(name, name)


def present_names(draft: Draft, home: TodoList, names: Sequence[str]) -> Iterator[str]:
    """The app sends all sections in order, with a new one last. That one may take up a name that is free again."""
    for name in names:
        present = present_name(draft, home, name)
        if name == names[-1] and (present is None or present in names):
            yield name
        elif present:
            yield present


def find_section(home: TodoList, name: str) -> str | None:
    if name in home.sections:
        return name
    by_key = {fold_name(section): section for section in home.sections}
    return by_key.get(key_meant(name, by_key) or "")


def require_section(home: TodoList, name: str) -> str:
    if section := find_section(home, name):
        return section
    raise Refused.of("no_such_section", list=home, name=name, sections=home.sections)


def ensure_section(home: TodoList, name: str, after: str | None = None) -> str:
    """As the list spells it. A new one goes `after` that one, or last."""
    if section := find_section(home, name):
        return section
    if len(home.sections) >= (most := limits.SECTIONS):
        raise Refused.of("too_many_sections", most=most, list=home)
    place = home.sections.index(after) + 1 if after in home.sections else len(home.sections)
    home.sections = (*home.sections[:place], name, *home.sections[place:])
    return name


def put_first(home: TodoList, names: Iterable[str]) -> None:
    first = [ensure_section(home, name) for name in names]
    home.sections = tuple(dict.fromkeys((*first, *home.sections)))


def rename_section(draft: Draft, home: TodoList, old: str, new: str | None) -> None:
    """Without a new name it is removed, and its todos stay in the list. The draft must hold them."""
    if new and any(fold_name(section) == fold_name(new) for section in home.sections if section != old):
        raise Refused.of("section_name_taken", list=home, name=new)
    home.sections = tuple(filter(None, (new if section == old else section for section in home.sections)))
    if new and new != old:
        draft.renamed_sections.append((home.id, old, new))
    for todo in draft.todos.values():
        if (todo.list_id, todo.section) == (home.id, old):
            todo.section = new


def reverted(
    now: Sequence[str], before: Sequence[str], after: Sequence[str], in_use: Collection[str]
) -> tuple[str, ...]:
    """The sections with one change to them taken back. Later changes stand, and so does a section that is in use."""
    kept = [name for name in now if name in before or name not in after or name in in_use]
    keys = set(map(fold_name, kept))
    for place, name in enumerate(before):
        if name not in after and fold_name(name) not in keys:
            kept.insert(place, name)
    if [name for name in now if name in after] == [name for name in after if name in now]:  # not reordered since
        in_old_order = iter([name for name in before if name in kept])
        kept = [next(in_old_order) if name in before else name for name in kept]
    return tuple(kept)


def fit_sections(draft: Draft, changed: list[Todo]) -> None:
    """Each todo outside the trash names a section of its list, and subtasks are in their parent's."""
    for todo in changed:
        if todo.section and not (todo.parent_id or todo.trashed_at):
            todo.section = ensure_section(draft.workspace.lists[todo.list_id], todo.section)
    for todo in changed:
        top = draft.ancestors(todo)[-1] if todo.parent_id else todo
        for each in (todo, *draft.descendants(todo)):
            each.section = top.section
