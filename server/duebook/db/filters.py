"""A filter as the SQL functions `scope_for` and `matching_todos` take it."""

from collections.abc import Mapping
from datetime import UTC, date, datetime, timedelta
from typing import Any, Literal

from msgspec import to_builtins

from duebook.domain.dates import DaySpec, resolve_day
from duebook.domain.edits.claiming import agent_key
from duebook.domain.names import decorated_pattern, whole_word_patterns
from duebook.domain.requests import ById, Filter, ListRef
from duebook.domain.text import fold_name, query_words, searchable
from duebook.domain.workspace import ME

SqlFilter = dict[str, Any]
# `current` is open or completed today, and `any` reaches the trash too.
DefaultStatus = Literal["current", "open", "all", "trashed", "any"]

_DAYS = ("due_from", "due_to", "deadline_to", "dated_from", "dated_to", "completed_from", "completed_to")
_LIKE_ESCAPES = str.maketrans({"\\": r"\\", "%": r"\%", "_": r"\_"})


def sql_filter(
    given: Filter, default_status: DefaultStatus, now: datetime, user_id: str, *, whole_words: bool = False
) -> SqlFilter:
    sql: SqlFilter = to_builtins(given)
    sql.setdefault("status", "completed" if given.by_completion else "any" if given.ids else default_status)
    if len(sql) == 1:
        return sql
    if given.by_completion or given.ids or given.parent or given.zoned:
        sql["with_archived"] = True
    if days := {name: getattr(given, name) for name in _DAYS if sql.pop(name, None) is not None}:
        sql["days"] = days_by_today(days, now)
    if given.list:
        del sql["list"]
        sql |= list_filter(given.list)
    for name in ("section", "folder"):
        if name in sql:
            sql[name] = _name(sql[name])
    for name in ("tags", "without_tags"):
        if name in sql:
            sql[name] = [_name(tag) for tag in sql[name]]
    if sql.pop("assignee", None):
        sql["assignees"] = [user_id] if fold_name(given.assignee or "") == ME else given.assignees
    if sql.pop("completed_by", None):
        sql["completers"] = [user_id] if fold_name(given.completed_by or "") == ME else given.completers
    if given.lapsed_claim:
        sql["lapsed_claim"] = agent_key(user_id, given.lapsed_claim)
    if given.query is not None:
        sql |= _word_patterns(sql.pop("query"), whole_words)
    return sql


def title_filter(title: str) -> SqlFilter:
    """Whole words of the title alone; a title with no word must be given in full."""
    key = searchable(title)
    words = _word_patterns(title, True) if query_words(title) else {"patterns": [key.translate(_LIKE_ESCAPES)]}
    return {"title": key, **words}


def list_filter(wanted: ListRef) -> SqlFilter:
    return {"list_id": wanted.id} if isinstance(wanted, ById) else {"list": _name(wanted)}


def days_by_today(days: Mapping[str, DaySpec], now: datetime) -> dict[date, dict[str, date]]:
    """The user's zone is read in the same statement, so the days are worked out for each today that it could give."""
    todays = (now.astimezone(UTC).date() + timedelta(step) for step in (-1, 0, 1))
    return {today: {name: resolve_day(spec, today) for name, spec in days.items()} for today in todays}


def _name(name: str) -> dict[str, str]:
    return {"key": fold_name(name), "pattern": decorated_pattern([name])}


def _word_patterns(query: str, whole_words: bool) -> SqlFilter:
    words = [[f"%{spelling.translate(_LIKE_ESCAPES)}%" for spelling in word] for word in query_words(query)]
    if not words:
        return {"ids": []}
    patterns: SqlFilter = {"patterns": [joined for joined, spaced in words if joined == spaced]}
    if hyphenated := [word for word in words if word[0] != word[1]]:
        patterns["joined_patterns"], patterns["spaced_patterns"] = zip(*hyphenated, strict=True)
    if whole_words:
        patterns["whole_words"] = whole_word_patterns(query)
    return patterns
