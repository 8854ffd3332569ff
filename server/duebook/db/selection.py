"""What a change asks to have loaded, and what comes back."""

from datetime import datetime
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from duebook.db.filters import DefaultStatus
from duebook.domain.edits.draft import Draft, Extra
from duebook.domain.history.record import UndoTarget
from duebook.domain.requests import Filter, ListRef

LATEST_CHANGE: Literal[""] = ""


class Search(Struct, frozen=True):
    """Its words must be whole words. Open todos come first, then equal titles, then the newest."""

    filter: Filter
    default_status: DefaultStatus = "open"
    title: str | None = None  # words of the title alone
    limit: int | None = None  # load only so many
    most: int | None = None  # with more matches than this, load nothing and refuse
    in_plan_order: bool = False


class Selection(Struct, frozen=True):
    """Each todo comes with its parents, its subtasks, its next occurrence and its blockers."""

    ids: tuple[str, ...] = ()
    searches: tuple[Search, ...] = ()
    lists: tuple[ListRef, ...] = ()  # that it may put todos in
    extras: frozenset[Extra] = frozenset()  # for those lists, and the loaded todos' own
    adding: tuple[str, ...] = ()  # titles: for spotting retries, and todos that resemble them
    fingerprint: str | None = (
        None  # of a recent change that this one may repeat: the caller's, or else a fellow member's
    )
    undo: str | None = None  # a change's id, or LATEST_CHANGE

    def including(self, other: "Selection") -> "Selection":
        """With the todos and lists that the other asks for."""
        return replace(
            self,
            ids=tuple(dict.fromkeys(self.ids + other.ids)),
            searches=tuple(dict.fromkeys(self.searches + other.searches)),
            lists=tuple(dict.fromkeys(self.lists + other.lists)),
            extras=self.extras | other.extras,
            adding=self.adding + other.adding,
        )


class Found(Struct):
    ids: list[str]
    part_words: int  # how many more have the words only inside longer ones


class EarlierChange(Struct):
    id: str
    made_at: datetime
    author_id: str
    subject_id: str | None
    is_replay: bool = False  # it had this very request's key


class Loaded(Struct):
    draft: Draft
    found: dict[Search, Found]
    similar: list[tuple[str, str, str]]  # the id, list and title of open todos that may resemble those being added
    earlier: EarlierChange | None
    undo: UndoTarget | None
