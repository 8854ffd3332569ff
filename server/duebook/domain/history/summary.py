"""One list's part of a change, as data and in words. It names nothing that lies outside that list."""

from collections.abc import Callable, Iterator

from duebook.domain.fields import PLAIN_FIELDS
from duebook.domain.history.kinds import COMMENTS, PERSONAL, TODOS, kind_of
from duebook.domain.history.record import Action, Event, Part, ValueChange, Values, Verb
from duebook.domain.requests import SOMEDAY
from duebook.domain.text import quoted

_TITLES_NAMED, _TITLE_CHARACTERS, _EVENTS_NAMED = 3, 60, 4
# The fields whose values are told, by column.
_SHORT_FIELDS = {
    **{column: column for column in ("title", "deadline", "start", "tags", "section", "repeat", "folder")},
    **{field.name: field.name for field in PLAIN_FIELDS if field.takes != "notes"},
    "due_on": "due",
    "assignee_id": "assignee",
}
_WORDING: dict[Verb, str] = {
    "changed": "changed {fields} of {titles}",
    "scheduled_next": "scheduled the next {titles}",
    "moved_in": "moved in {titles}",
    "moved_out": "moved out {titles}",
    "commented": "commented on {titles}",
    "uncommented": "took back a comment on {titles}",
    "logged_time": "logged time on {titles}",
    "unlogged_time": "took back time logged on {titles}",
    "planned_day": "changed the order of Today",
    "started_timer": "started a timer",
    "stopped_timer": "stopped the timer",
    "saved_filter": "saved the filter {titles}",
    "deleted_filter": "deleted the filter {titles}",
    "made_list": "made the list",
    "renamed_list": "renamed the list from {titles}",
    "archived_list": "archived the list",
    "unarchived_list": "unarchived the list",
    "deleted_list": "deleted the list",
    "restored_list": "restored the list",
    "changed_settings": "changed {fields}",
}


def summarize(part: Part, action: Action, title_of: Callable[[str], str]) -> None:
    """Sets the part's `outline` and `summary`."""
    events: dict[tuple[Verb, tuple[str, ...]], Event] = {}
    for key in {**part.before, **part.after}:
        kind, own_id = kind_of(key)
        for verb, fields, subject in kind.events(own_id, part.before.get(key), part.after.get(key), action):
            event = events.get((verb, fields)) or events.setdefault((verb, fields), Event(verb, 0, [], fields))
            event.count += 1
            if subject and event.count <= _TITLES_NAMED:
                event.titles.append(
                    subject
                    if verb == "renamed_list" or kind is PERSONAL
                    else title_of(subject)[: _TITLE_CHARACTERS + 1]
                )
                event.ids += [subject] if kind in (TODOS, COMMENTS) else []
                event.values += _value_changes(event.titles[-1], part.before.get(key), part.after.get(key))
    in_order = sorted(events.values(), key=lambda event: not event.verb.endswith(("_list", "_settings")))
    part.outline = in_order[: 2 * _EVENTS_NAMED]
    phrases = [*map(_in_words, in_order[:_EVENTS_NAMED]), *(["and more"] if len(in_order) > _EVENTS_NAMED else [])]
    part.summary = "; ".join(phrases) or "nothing was left to revert"


def _value_changes(title: str, before: Values | None, after: Values | None) -> Iterator[ValueChange]:
    """A todo that moved has only one side in each list, so no value from another list can be among them."""

    def value(side: Values, column: str) -> object:
        return (
            SOMEDAY
            if column == "start" and side.get("someday")
            else side[column] or (side.get("due_at") if column == "due_on" else None)
        )

    if not (before and after):
        return
    for column in after:
        if column in _SHORT_FIELDS and (old := value(before, column)) != (new := value(after, column)):
            yield ValueChange(title, _SHORT_FIELDS[column], old, new)


def _in_words(event: Event) -> str:
    titles = ", ".join(quoted(title, _TITLE_CHARACTERS) for title in event.titles)
    more = f" and {event.count - _TITLES_NAMED:,} more" if event.count > _TITLES_NAMED else ""
    fields = (
        " and ".join(event.fields).replace("_", " ") if event.verb == "changed_settings" else ", ".join(event.fields)
    )
    return _WORDING.get(event.verb, event.verb + " {titles}").format(titles=titles + more, fields=fields)
