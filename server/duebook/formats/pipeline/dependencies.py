"""How a file's todos refer to each other: what waits for what, and which occurrence follows which."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator

from duebook.domain import limits
from duebook.domain.todo import Todo
from duebook.formats.pipeline.import_context import Entry, ImportContext, with_plain_spaces

_Step = tuple[int, bool]  # an entry's index, and whether this is its end
_WALK_EFFORT = 20


class EntryIndex:
    """Finds the entry that another one names."""

    def __init__(self, entries: list[Entry]) -> None:
        self._entries = entries
        self._keys = {
            (entry.file, entry.key): index for index, entry in reversed(list(enumerate(entries))) if entry.key
        }
        self._aliases: defaultdict[tuple[int, str], list[int]] = defaultdict(list)
        if any(entry.parent_key or entry.blocked_by for entry in entries):
            for index, entry in enumerate(entries):
                if entry.alias:
                    self._aliases[entry.file, with_plain_spaces(entry.alias)].append(index)

    def find(self, name: str | None, asking: int) -> int | None:
        """Of several with that alias, the nearest above the one that asks, or else the nearest below."""
        if not name:
            return None
        wanted = (self._entries[asking].file, name)
        if wanted in self._keys:
            return self._keys[wanted]
        namesakes = self._aliases.get((wanted[0], with_plain_spaces(name)), [])
        place = bisect_left(namesakes, asking)
        return next((index for index in namesakes[max(0, place - 1) : place + 2] if index != asking), None)

    def find_all(self, text: str, asking: int) -> Iterator[tuple[str, int | None]]:
        """A text is one name, which may hold commas, or else names between commas."""
        names = [text] if self.find(text, asking) is not None else filter(None, map(str.strip, text.split(",")))
        return ((name, self.find(name, asking)) for name in names)


def link_blockers(
    context: ImportContext, names: EntryIndex, made: dict[int, Todo], parents: dict[int, int | None]
) -> None:
    entries = context.entries
    waits_for: defaultdict[int, list[int]] = defaultdict(list)
    latest_under: dict[int, int] = {}
    for index, parent in parents.items():
        if parent is not None and entries[parent].in_sequence:
            waits_for[index] += [latest_under[parent]] if parent in latest_under else []
            latest_under[parent] = index
        for text in entries[index].blocked_by:
            for name, blocker in names.find_all(text, index):
                if blocker is None:
                    context.add_note(entries[index], "Blocked by", name, "is not in the file")
                elif made[blocker].list_id != made[index].list_id:
                    context.add_note(entries[index], "Blocked by", entries[blocker].title, "is in another list")
                else:
                    waits_for[index].append(blocker)
    for index, blockers in waits_for.items():
        waits_for[index] = blockers = list(dict.fromkeys(blockers))
        while len(blockers) > limits.BLOCKERS:
            context.add_note(
                entries[index], "Blocked by", entries[blockers.pop()].title, f"is one of over {limits.BLOCKERS}"
            )
    _break_cycles(context, waits_for, parents)
    for index, blockers in waits_for.items():
        made[index].blocked_by = tuple(made[blocker].id for blocker in blockers)


def _break_cycles(context: ImportContext, waits_for: dict[int, list[int]], parents: dict[int, int | None]) -> None:
    """Takes out the links with which some todos could never start.

    Each todo is two steps. Its start needs its parent's start and its blockers' ends. Its end needs its start and its
    subtasks' ends. Only a step from a start to an end is a link, and every cycle has one.
    """
    subtasks: defaultdict[int | None, list[int]] = defaultdict(list)
    for index, parent in parents.items() if waits_for else ():
        subtasks[parent].append(index)

    def needs(index: int, is_end: bool) -> Iterator[_Step]:
        if is_end:
            return iter([(index, False), *((subtask, True) for subtask in subtasks.get(index, ()))])
        above = [] if (parent := parents[index]) is None else [(parent, False)]
        return iter([*above, *((blocker, True) for blocker in waits_for.get(index, ()))])

    sound: set[_Step] = set()
    for first in waits_for:
        path = {(first, False): needs(first, False)}
        while path:
            here = next(reversed(path))
            there = next(path[here], None)
            if there is None:
                sound.add(path.popitem()[0])
            elif there in path:
                while here[1] or not there[1]:  # back to the last link
                    context.count_work(_WALK_EFFORT * (1 + len(subtasks.get(here[0], ()))))
                    there, here = path.popitem()[0], next(reversed(path))
                waits_for[here[0]].remove(there[0])
                context.add_note(
                    context.entries[here[0]], "Blocked by", context.entries[there[0]].title, "would make a cycle"
                )
            elif there not in sound:
                path[there] = needs(*there)


def link_occurrences(entries: list[Entry], names: EntryIndex, made: dict[int, Todo]) -> None:
    """An occurrence follows at most one other. Walking each series from its first leaves out any that is a circle."""
    before = {names.find(entry.next_key, index): index for index, entry in enumerate(entries) if entry.next_key}
    after = {index: later for later, index in before.items() if later is not None}
    for index in after.keys() - before.keys():
        while index in after:
            made[index].next_id, index = made[after[index]].id, after[index]
