"""Users' text: what may be stored, and the folded form that matching uses."""

import hashlib
import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from json.encoder import encode_basestring

# Controls, lone surrogates and Unicode's own line separators: none may start a new line of a reply.
_LINE_BREAKERS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]+")
_RAW_BREAKS = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}  # JSON leaves these unescaped
_UNSTORABLE = re.compile(r"[\x00\ud800-\udfff]")
# Latin, Greek and Cyrillic accents, Hebrew points, Arabic vowel marks and emoji variation selectors.
# Other combining marks (Devanagari vowels, Japanese dakuten) make a different letter, so they stay.
_ACCENTS = re.compile(r"[\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u064b-\u0655\u0670\ufe0e\ufe0f]")
_PLAIN_FORMS = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ħ": "h", "ı": "i", "æ": "ae", "œ": "oe"}
    | dict.fromkeys("’‘‚‛", "'")
    | dict.fromkeys("“”„‟«»", '"')
    | dict.fromkeys("‐‑‒–—―", "-")
)
_PLAIN_NAME = re.compile(r"\w+( \w+)?( \(\d+\))?")
_HYPHENS = re.compile(r"[-\u00ad]")


def one_line(text: str) -> str:
    return _LINE_BREAKERS.sub(" ", text).strip()


def storable(text: str) -> str:
    """Multi-line text without the characters that Postgres cannot hold."""
    return _UNSTORABLE.sub("", text)


def fold(text: str) -> str:
    """The form in which two texts are equal when they differ only in case, accents and typographic punctuation."""
    if text.isascii():
        return text.lower()
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", text).casefold()))
    return unicodedata.normalize("NFC", bare.translate(_PLAIN_FORMS))


@lru_cache(4096)
def fold_name(name: str) -> str:
    """For tags and list names, which one batch folds over and over."""
    return fold(name)


def searchable(text: str) -> str:
    return _HYPHENS.sub("", fold(text))


def query_words(query: str) -> list[tuple[str, str]]:
    """Each word in its two spellings: `follow-up` finds both "followup" and "follow up"."""
    parts_of_words = ([part for part in _HYPHENS.split(word) if part] for word in fold(query).split())
    return list(dict.fromkeys(("".join(parts), " ".join(parts)) for parts in parts_of_words if parts))


def count_of(number: int, noun: str) -> str:
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"


def quoted(text: str, most: int = 100) -> str:
    """Users' text inside one of our sentences: shortened, and unable to close its own quotes."""
    literal = encode_basestring(text if len(text) <= most else f"{text[: most - 1]}…")
    return literal if literal.isascii() else literal.translate(_RAW_BREAKS)


def person(name: str) -> str:
    """A display name in a line of a reply: quoted, unless it is too plain to pass for more of that line."""
    return name if _PLAIN_NAME.fullmatch(name) else quoted(name)


def listed(names: Iterable[str], most: int = 10) -> str:
    """Quoted, and no more than a reader can take in."""
    names = list(names)
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(map(quoted, names[:most])) + more


def distinct_tags(tags: Iterable[str]) -> tuple[str, ...]:
    """The first spelling of each tag."""
    by_key: dict[str, str] = {}
    for tag in tags:
        by_key.setdefault(fold_name(tag), tag)
    return tuple(by_key.values())


def sha256_hex(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()
