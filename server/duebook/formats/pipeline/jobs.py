"""Whole jobs that take bytes and send pieces, so that a worker process can run them with nothing but this package."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from io import BytesIO
from itertools import islice
from typing import TypeVar

from msgspec import json
from msgspec.structs import replace

from duebook.domain.file_formats import ExportFormat
from duebook.domain.import_types import ImportOptions
from duebook.domain.repeats.hashing import tree_hash
from duebook.domain.todo import Comment, Todo
from duebook.domain.workspace import Workspace
from duebook.formats.apps import format_module
from duebook.formats.pipeline.export_context import ExportContext
from duebook.formats.pipeline.file_reader import read_file
from duebook.formats.pipeline.worker_process import Send

T = TypeVar("T")

# Whoever receives a piece does nothing else while decoding it.
_ITEMS_IN_A_PIECE = 500


def read_upload(source: ImportOptions, workspace: Workspace, content: bytes, send: Send) -> None:
    """Sends its progress, then the file without its todos and comments, then those, a few at a time."""
    imported = read_file(content, source, workspace, lambda *step: send(step))
    send(replace(imported, todos=[], comments=[]))
    for items in (*batched(imported.todos), *batched(imported.comments)):
        send(items)


def write_account(workspace: Workspace, name: ExportFormat, pages: bytes, send: Send) -> None:
    decoder = json.Decoder(list[tuple[Todo, list[Comment] | None]])
    rows = [row for page in BytesIO(pages) for row in decoder.decode(page)]
    todos, comments = [todo for todo, _ in rows], [comment for _, found in rows for comment in found or ()]
    context = ExportContext(workspace, todos, comments, _with_changed_successor(todos) if name == "json" else set())
    for pieces in batched(format_module(name).write(context)):
        send("".join(pieces).encode())


def _with_changed_successor(todos: list[Todo]) -> set[str]:
    by_id = {todo.id: todo for todo in todos}
    subtasks: defaultdict[str | None, list[Todo]] = defaultdict(list)
    for todo in todos:
        subtasks[todo.parent_id].append(todo)

    def tree(top: Todo) -> list[Todo]:
        return [top, *(todo for subtask in subtasks.get(top.id, ()) for todo in tree(subtask))]

    followed = ((todo, by_id[todo.next_id]) for todo in todos if todo.next_id in by_id)
    return {todo.id for todo, later in followed if not later.is_open or tree_hash(tree(later)) != todo.next_digest}


def batched(items: Iterable[T]) -> Iterator[list[T]]:
    rest = iter(items)
    while few := list(islice(rest, _ITEMS_IN_A_PIECE)):
        yield few
