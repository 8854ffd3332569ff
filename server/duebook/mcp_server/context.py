"""What a tool is given besides its arguments."""

from dataclasses import dataclass

from duebook.db.repository import Repository


@dataclass(slots=True)
class ToolContext:
    repository: Repository  # already bound to the caller
    public_url: str
    zone_hint: str | None = None  # stored as the user's zone while they have none
