"""What a change asks to have locked and loaded, and what comes back."""

from datetime import datetime

from msgspec import Struct

from duebook.db.calls import Function
from duebook.db.filters import SqlFilter
from duebook.domain.history.difference import StoredPart
from duebook.domain.todo import Todo, TodoList


class Search(Struct, omit_defaults=True):
    filter: SqlFilter
    limit: int | None = None  # load only the newest so many
    most: int | None = None  # with more matches than this, load nothing and say so
    fallback: bool = False  # skip it if the search before found something
    unless_id: str | None = None  # skip it if a todo has this id


class Selection(Struct, omit_defaults=True):
    """Each todo comes with its parents, its subtasks and its next occurrence."""

    ids: list[str] = []
    searches: list[Search] = []
    most_matches: int | None = None  # over all searches
    only_lists: list[str] | None = None  # folded names, from a change that touches no other list
    # For spotting retries: the caller's open todos with these titles, and their change with this fingerprint.
    since: datetime | None = None
    added_titles: list[str] = []
    fingerprint: str | None = None
    by_anyone: bool = False  # failing one of the caller's, a fellow member's change with that fingerprint


class EarlierChange(Struct):
    id: str
    made_at: datetime
    author_id: str
    subject_id: str | None


class Loaded(Struct):
    lists: list[TodoList]
    todos: list[Todo] = []
    matches: list[list[str]] = []  # ids for each search, newest first
    too_many: bool = False
    earlier: EarlierChange | None = None  # only if it still stands


class LoadedChange(Loaded, kw_only=True):
    parts: list[StoredPart]
    altered: list[tuple[str, str]]
    lists_in_use: list[str]


LOAD_FOR_CHANGE = Function[Loaded]("load_for_change", Loaded)
LOAD_FOR_UNDO = Function[LoadedChange]("load_for_undo", LoadedChange)
