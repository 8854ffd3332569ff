"""Lines with the result that each should get. The files beside this one are model-written and model-labelled."""

import json
from pathlib import Path

import pytest

from duebook.domain.repeats.rule import parse_rule

pytestmark = pytest.mark.interop

SETS = sorted(Path(__file__).parent.glob("*.json"))
OPTIONS = ("text", "now", "ignored", "dayFirst")


def load(path, part):
    """A file's own `now` and `dayFirst` hold for each of its lines that gives none."""
    data = json.loads(path.read_text(encoding="utf-8"))
    shared = {name: data[name] for name in OPTIONS if name in data}
    return [shared | (line if isinstance(line, dict) else {"text": line}) for line in data[part]]


def comparable(fields):
    return fields | ({"repeat": parse_rule(fields["repeat"])._replace(text="")} if "repeat" in fields else {})


def flattened(result):
    return {name: result[name] for name in ("title", "completed") if name in result} | result["fields"]


def labelled(phrase):
    label = {name: value for name, value in phrase.items() if name not in (*OPTIONS, "optional")}
    if "list" in label:
        label["list_id"] = f"id of {label.pop('list')}"
    if "assignee" in label:
        label["assignee"] = f"id of {label['assignee']}"
    return comparable(label)


@pytest.mark.parametrize("path", SETS, ids=lambda path: path.stem)
def test_phrases_are_read_as_labelled(parse_all, path):
    """An `optional` phrase may be left alone instead, but never read in another way."""
    phrases = load(path, "phrases")
    results = parse_all([{name: phrase[name] for name in OPTIONS if name in phrase} for phrase in phrases])
    misread = [
        f"{phrase['text']}: {result['title']!r} {result['fields']}"
        for phrase, result in zip(phrases, results, strict=True)
        if not (phrase.get("optional") and flattened(result) == {"title": phrase["text"]})
        and comparable(flattened(result)) != labelled(phrase)
    ]
    assert not misread, "\n".join([f"{len(misread)} of {len(phrases)}", *misread])


@pytest.mark.parametrize("path", SETS, ids=lambda path: path.stem)
def test_plain_titles_are_left_alone(parse_all, path):
    titles = load(path, "plain")
    altered = [
        f"{line['text']}: {result['title']!r} {result['fields']}"
        for line, result in zip(titles, parse_all(titles), strict=True)
        if result != {"title": line["text"], "fields": {}, "chips": []}
    ]
    assert not altered, "\n".join([f"{len(altered)} of {len(titles)}", *altered])
