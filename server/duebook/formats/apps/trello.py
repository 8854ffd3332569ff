"""Trello's JSON export of a board, or of one card."""

from collections import defaultdict
from datetime import UTC, datetime
from typing import Any

from msgspec import Struct, field

from duebook.domain.names import bare
from duebook.formats.pipeline.date_parser import day_of, parse_iso, read_iso
from duebook.formats.pipeline.field_parser import IS_DONE, read_assignee
from duebook.formats.pipeline.import_context import Entry, ImportContext, ParsedComment
from duebook.formats.pipeline.json_decoding import as_text, decode

_WHAT = "a Trello export"


class _Part(Struct, rename="camel", gc=False):
    """The files are mostly about Trello's own display, and that is passed over."""

    id: str = ""
    name: str | None = None
    pos: float | None = None
    closed: bool | None = None

    def place(self) -> float:
        return self.pos or 0


class _Label(_Part):
    color: str | None = None


class _Member(_Part):
    full_name: str | None = None


class _Attachment(_Part):
    url: str | None = None


class _Item(_Part):
    state: str = ""
    due: str | None = None
    due_reminder: int | None = None
    id_member: str | None = None


class _Checklist(_Part):
    id_card: str = ""
    check_items: list[_Item] = []


class _Data(Struct):
    text: str | None = None
    card: _Part = field(default_factory=_Part)
    board: _Part = field(default_factory=_Part)


class _Action(_Part):
    type: str = ""
    date: str = ""
    data: _Data = field(default_factory=_Data)
    member_creator: _Member | None = None


class _Value(_Part):
    id_custom_field: str = ""
    id_value: str | None = None
    value: dict[str, Any] | None = None


class _CustomField(_Part):
    options: list[_Value] = []


class _Badges(Struct):
    comments: int = 0


class _Card(_Item):
    desc: str | None = None
    id_list: str = ""
    start: str | None = None
    due_complete: bool | None = None
    date_completed: str | None = None
    date_closed: str | None = None
    date_last_activity: str | None = None
    labels: list[_Label] = []
    id_members: list[str] = []
    attachments: list[_Attachment] = []
    custom_field_items: list[_Value] = []
    location_name: str | None = None
    address: str | None = None
    recurrence_rule: Any = None
    badges: _Badges = field(default_factory=_Badges)


class _Export(_Card):
    """A card's own export is that card, with its checklists, actions and members."""

    cards: list[_Card] = []
    lists: list[_Part] = []
    checklists: list[_Checklist] = []
    actions: list[_Action] = []
    members: list[_Member] = []
    custom_fields: list[_CustomField] = []


def read(text: str, context: ImportContext) -> None:
    export = decode(text, _Export, _WHAT)
    is_board = not export.id_list
    board = (export.name if is_board else next((each.data.board.name for each in export.actions), "")) or ""
    if is_board and export.desc:
        context.add_list(board)
        context.add_list_note(board, export.desc)
    columns = {each.id: each for each in export.lists}
    in_use = {card.id_list for card in export.cards}
    for each in sorted(export.lists, key=lambda each: (each.place(), each.id)):
        if each.id in in_use or not each.closed:
            context.sections.append((board, each.name or ""))
    people = {each.id: each.full_name or each.id for each in export.members}
    fields = {each.id: each.name for each in export.custom_fields}
    options = {option.id: option.value for each in export.custom_fields for option in each.options}
    checklists: defaultdict[str, list[_Checklist]] = defaultdict(list)
    for checklist in sorted(export.checklists, key=_Part.place):
        checklists[checklist.id_card].append(checklist)
    comments: defaultdict[str, list[ParsedComment]] = defaultdict(list)
    for action in export.actions:
        if action.type == "commentCard" and action.data.text:
            by = (action.member_creator and action.member_creator.full_name) or ""
            comments[action.data.card.id].append(ParsedComment(action.data.text, parse_iso(action.date), by))

    cards = [(columns.get(card.id_list, _Part()), card) for card in (export.cards if is_board else [export])]
    for column, card in sorted(cards, key=lambda pair: (pair[0].place(), pair[1].id_list, pair[1].place())):
        entry = context.add(_card(card, column, context))
        entry.list_name, entry.comments = board, comments[card.id]
        if is_board and card.id_list not in columns:
            context.warn("A card whose list is not in the file has no section", entry.title)
        if card.badges.comments > len(entry.comments):
            context.warn(
                "Trello exports only a board's latest 1,000 events, so older comments are missing", entry.title
            )
        if card.id_members:
            read_assignee(entry, ", ".join(people.get(each, each) for each in card.id_members), context)
        for item in card.custom_field_items:
            value = item.value or options.get(item.id_value or "") or {}
            context.add_note(
                entry, fields.get(item.id_custom_field) or "Field", ", ".join(map(as_text, value.values()))
            )
        _add_checklists(entry, checklists[card.id], people, context)


def _entry(item: _Item, context: ImportContext) -> Entry:
    entry = Entry(title=item.name or "", key=item.id, source_id=item.id and f"trello:{item.id}", closes_subtasks=True)
    entry.due = read_iso(entry, "Due", item.due, context)
    entry.remind = max(item.due_reminder or 0, 0) if entry.due else None
    if len(item.id) == 24 and item.id.isascii() and not item.id[:8].strip("0123456789abcdef"):
        entry.added_at = datetime.fromtimestamp(int(item.id[:8], 16), UTC)  # an id starts with when it was made
    return entry


def _card(card: _Card, column: _Part, context: ImportContext) -> Entry:
    entry = _entry(card, context)
    entry.section = column.name
    entry.tags = [label.name or label.color or "" for label in card.labels]
    entry.notes[:0] = [text for text in (card.desc, *(each.url for each in card.attachments)) if text]
    if start := parse_iso(card.start or ""):
        entry.start = day_of(start, context.zone)  # Trello shows only the day
    for label, value in (("Place", card.location_name), ("Address", card.address), ("Repeat", card.recurrence_rule)):
        if value:
            context.add_note(entry, label, as_text(value))
    entry.done = bool(card.due_complete or card.date_completed)
    if not entry.done and (card.closed or column.closed or IS_DONE.get(bare(column.name or "").rstrip("!"))):
        entry.done = True
        context.warn("A card that is archived, or in a list such as Done, counts as completed", entry.title)
    if entry.done:
        entry.done_at = parse_iso(card.date_completed or card.date_closed or card.date_last_activity or "")
        if entry.done_at and not (card.date_completed or card.date_closed):
            context.warn("A completed card without that date gets the date of its last activity", entry.title)
    return entry


def _add_checklists(card: Entry, checklists: list[_Checklist], people: dict[str, str], context: ImportContext) -> None:
    """Items are subtasks. Where a card has several checklists, each is a subtask that holds its items."""
    for checklist in checklists:
        parent = card
        if len(checklists) > 1:
            parent = context.add(_entry(_Item(checklist.id, checklist.name), context))
            parent.parent_key = card.key
            parent.done = {item.state for item in checklist.check_items} == {"complete"}
        for item in sorted(checklist.check_items, key=_Part.place):
            entry = context.add(_entry(item, context))
            entry.parent_key, entry.done = parent.key, item.state == "complete"
            if item.id_member:
                read_assignee(entry, people.get(item.id_member, item.id_member), context)
