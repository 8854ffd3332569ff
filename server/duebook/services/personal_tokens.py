"""Making a personal token."""

import secrets

from duebook.db.personal_tokens import NewToken
from duebook.db.repository import Repository
from duebook.domain import limits
from duebook.domain.errors import Refused
from duebook.domain.requests import ListRef
from duebook.domain.text import one_line, sha256_hex

# So that people and secret scanners recognise one.
TOKEN_PREFIX = "duebook_pat_"
MOST_TOKENS = 100


async def create_token(
    repository: Repository,
    name: str,
    *,
    read_only: bool = False,
    only_list: ListRef | None = None,
    days: int | None = None,
) -> str:
    """The secret, which cannot be had again: only its hash is stored."""
    if not 0 < len(name := one_line(name)) <= limits.NAME_CHARACTERS:
        raise Refused.of("token_needs_name", most=limits.NAME_CHARACTERS)
    list_id = None if only_list is None else (await repository.lists.read_workspace()).require_list(only_list).id
    secret = TOKEN_PREFIX + secrets.token_hex(24)
    if not await repository.personal_tokens.create(
        NewToken(name, sha256_hex(secret), read_only, list_id, days, MOST_TOKENS)
    ):
        raise Refused.of("too_many_tokens", most=MOST_TOKENS)
    return secret
