"""Which todo is a subtask of which."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from duebook.domain import limits
from duebook.domain.todo import Todo
from duebook.formats.pipeline.dependencies import EntryIndex
from duebook.formats.pipeline.import_context import Entry, ImportContext


class Indentation:
    """Gives entries their keys in a format that nests by indenting."""

    def __init__(self) -> None:
        self._above: list[tuple[int, Entry]] = []

    def parent_at(self, indent: int) -> Entry | None:
        """What a line that is indented this far belongs to."""
        while self._above and self._above[-1][0] >= indent:
            self._above.pop()
        return self._above[-1][1] if self._above else None

    def place(self, entry: Entry, indent: int) -> None:
        parent = self.parent_at(indent)
        entry.key, entry.parent_key = f"entry {id(entry)}", parent.key if parent else None
        self._above.append((indent, entry))

    def reset(self) -> None:
        self._above.clear()


def indent_of(line: str) -> int:
    return len(line[: len(line) - len(line.lstrip(" \t\xa0"))].expandtabs(4))


def nest(context: ImportContext, names: EntryIndex) -> Iterator[tuple[int, int | None, int]]:
    """Each entry's index, its parent's and its depth: in the file's order, but no subtask before its parent."""
    parents, depths = _parents(context, names)
    placed: set[int] = set()
    waiting: defaultdict[int, list[int]] = defaultdict(list)
    for first, parent in enumerate(parents):
        if parent is not None and parent not in placed:
            waiting[parent].append(first)
            continue
        ready = [first]
        while ready:
            placed.add(index := ready.pop())
            yield index, parents[index], depths[index]
            ready += reversed(waiting.pop(index, []))


def _parents(context: ImportContext, names: EntryIndex) -> tuple[list[int | None], dict[int, int]]:
    """A missing parent, a cycle or a todo that lies too deep is mended, and noted."""
    entries = context.entries
    parents = [names.find(entry.parent_key, index) for index, entry in enumerate(entries)]
    depths: dict[int, int] = {}
    for first in range(len(entries)):
        chain: dict[int, None] = {}  # this entry and its ancestors that have no depth yet
        above: int | None = first
        while above is not None and above not in depths and above not in chain:
            chain[above] = None
            above = parents[above]
        for index in reversed(chain):
            entry, parent = entries[index], parents[index]
            if parent is None:
                if entry.parent_key:
                    context.add_note(entry, "Parent", entry.parent_key, "is not in the file")
            elif parent not in depths:
                context.add_note(entry, "Parent", entries[parent].title, "would make a cycle")
                parent = None
            elif depths[parent] == limits.SUBTASK_DEPTH:
                context.add_note(
                    entry, "Parent", entries[parent].title, f"lies over {limits.SUBTASK_DEPTH} levels deep"
                )
                parent = parents[parent]
            parents[index] = parent
            depths[index] = 0 if parent is None else depths[parent] + 1
    return parents, depths


def outline(top: Todo, subtasks: Mapping[str | None, list[Todo]], depth: int = 0) -> Iterator[tuple[Todo, int]]:
    """The todo and all below it, each with its depth."""
    yield top, depth
    for subtask in subtasks.get(top.id, ()):
        yield from outline(subtask, subtasks, depth + 1)
