"""Matching what people type to the names of lists, tags and sections, and to the words of titles.

The patterns here mean the same to Python and to Postgres, so each rule is written once. All work on folded text.
"""

import re
from collections.abc import Collection, Iterable
from functools import lru_cache
from itertools import takewhile
from operator import eq

from duebook.domain.text import fold, fold_name, query_words, searchable

# Spaces, emoji, arrows and other symbols, and what joins them.
_DECORATION = (
    r"\s\u200d\u20e3\u2190-\u21ff\u2300-\u23ff\u25a0-\u27bf\u2b00-\u2bff\U0001f000-\U0001faff\U000e0020-\U000e007f"
)
_BEFORE, _AFTER = f"^[#@{_DECORATION}]*", f"[{_DECORATION}]*$"
_DECORATED = re.compile(f"{_BEFORE}|{_AFTER}")
# Digits, and the letters of scripts that put spaces between words: not Chinese, Japanese, Thai, Lao, Khmer or Burmese.
_LETTER = r"[0-9a-z\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u0963\u0966-\u0dff\u10a0-\u135a\u1e00-\u1fff\uac00-\ud7af]"
_IS_LETTER = re.compile(_LETTER).match
_WORDS = re.compile(rf"{_LETTER}+|\w")

SHORTEST_MISSPELT = 4  # a shorter word is one letter from too many others


@lru_cache(4096)
def bare(name: str) -> str:
    """A name's key without what decorates it. One that is all decoration stays as it is."""
    return _DECORATED.sub("", fold_name(name)) or fold_name(name)


def decorated_pattern(names: Iterable[str]) -> str:
    """Matches the key of any name that differs from one of these only by decoration."""
    return f"{_BEFORE}(?:{'|'.join(re.escape(bare(name)) for name in names)}){_AFTER}"


def keys_meant(name: str, keys: Collection[str]) -> list[str]:
    """The name's own key if it is among them; or else all that differ from it only by decoration."""
    return [fold_name(name)] if fold_name(name) in keys else [key for key in keys if bare(key) == bare(name)]


def key_meant(name: str, keys: Collection[str]) -> str | None:
    """None also when decoration is all that tells two apart."""
    meant = keys_meant(name, keys)
    return meant[0] if len(meant) == 1 else None


def whole_word_patterns(query: str) -> list[str]:
    """One for each word. In a script without spaces, any run of characters is a whole word."""
    return ["|".join(map(_whole_word, dict.fromkeys(spellings))) for spellings in query_words(query)]


def _whole_word(word: str) -> str:
    before = f"(?<!{_LETTER})" if _IS_LETTER(word[0]) else ""
    after = f"(?!{_LETTER})" if _IS_LETTER(word[-1]) else ""
    return before + re.escape(word) + after


def has_whole_words(title: str, query: str) -> bool:
    forms = (searchable(title), fold(title))
    patterns = whole_word_patterns(query)
    return bool(patterns) and all(any(re.search(pattern, form) for form in forms) for pattern in patterns)


def has_nearly_words(title: str, words: Iterable[str]) -> bool:
    """Each word is in the title, or is one typing mistake from a word that is: "dentsit" for "dentist"."""
    text = searchable(title)
    own = _WORDS.findall(text)
    return all(
        word in text or (len(word) >= SHORTEST_MISSPELT and any(_one_mistake_apart(word, each) for each in own))
        for word in words
    )


def _one_mistake_apart(one: str, other: str) -> bool:
    """A letter is wrong, missing or extra, or two have changed places."""
    same = len(list(takewhile(bool, map(eq, one, other))))
    one, other = one[same:], other[same:]
    return one[1:] in (other[1:], other) or one == other[1:] or one[1::-1] + one[2:] == other


def names_alike(one: str, other: str) -> bool:
    """They differ only in decoration or their endings, or by a word: "Grocery", "Groceries" and "Grocery list"."""
    shorter, longer = sorted((bare(one), bare(other)), key=len)
    has_other_ending = len(longer) - len(shorter) <= 3 and longer.startswith(
        shorter[:-1] if len(shorter) > 3 else shorter
    )
    return has_other_ending or titles_alike(one, other)


def titles_alike(one: str, other: str) -> bool:
    """One has all the other's words, plurals aside, and at most as many again: "Milk" and "Buy milk"."""
    fewer, more = sorted(
        ({word.removesuffix("s") for word in _WORDS.findall(fold(title))} for title in (one, other)), key=len
    )
    return bool(fewer) and fewer <= more and len(more) <= 2 * len(fewer)
