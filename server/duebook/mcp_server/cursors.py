"""Cursors: where a page ended, and what was being listed, so that the cursor alone is enough."""

from base64 import urlsafe_b64decode, urlsafe_b64encode
from typing import Annotated, Any, TypeVar

from msgspec import Meta, Struct, msgpack
from msgspec.structs import replace

from duebook.domain import limits
from duebook.domain.errors import Refused
from duebook.domain.requests import Bookmark, Filter, Sort

T = TypeVar("T")

# Stands in for a filter's ids, which are too long to carry.
_SOME_IDS = ("",)
_NO_FILTER = Filter()
_COMMENTS = "c."


def pack(*values: Any) -> str:
    return urlsafe_b64encode(msgpack.encode(values)).rstrip(b"=").decode()


def unpack(cursor: str, shape: type[T]) -> T:
    try:
        return msgpack.decode(urlsafe_b64decode(cursor + "=="), type=shape)
    except (ValueError, RecursionError, OverflowError):
        raise Refused("`cursor` is not one that this tool gave. Copy next_cursor exactly, or leave it out.") from None


def cursor_for(listed: Filter, sort: Sort, bookmark: Bookmark) -> str:
    return pack(replace(listed, ids=_SOME_IDS if listed.ids else (), assignees=(), completers=()), sort, bookmark)


def resume(cursor: str | None, given: Filter, sort: Sort | None = None) -> tuple[Filter, Sort, Bookmark | None]:
    if not cursor:
        return given, sort or "due", None
    listed, its_sort, bookmark = unpack(cursor, tuple[Filter, Sort, Bookmark])
    if listed.ids and not given.ids:
        raise Refused("Send the same `ids` again along with this `cursor`.")
    if sort not in (None, its_sort):
        raise Refused(f'This `cursor` continues sort "{its_sort}". Leave out one of the two.')
    return (listed if given == _NO_FILTER else given), its_sort, bookmark


class CommentsCursor(Struct, array_like=True):
    """A page of whole todos may leave out their older comments. Those come next, a todo at a time."""

    unread: list[tuple[str, Annotated[int, Meta(ge=1, le=limits.COMMENTS)]]]  # ids, each with a count of comments
    onward: str | None  # the page's own cursor

    def packed(self) -> str | None:
        return _COMMENTS + pack(self) if self.unread else self.onward


def resume_comments(cursor: str | None) -> CommentsCursor | None:
    if cursor and cursor.startswith(_COMMENTS):
        (resumed,) = unpack(cursor.removeprefix(_COMMENTS), tuple[CommentsCursor])
        return resumed if resumed.unread else None
    return None
