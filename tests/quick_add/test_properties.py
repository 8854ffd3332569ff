"""What holds of every line, on seeded random ones."""

import random
import re
from datetime import date, datetime, timedelta

import pytest

from duebook.domain import limits
from duebook.domain.repeats.recurrence import days_from
from duebook.domain.repeats.rule import parse_rule

pytestmark = pytest.mark.interop

WEEKDAYS = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]
# N stands for a number, W for a weekday and Z for a Chinese one.
REPEATS = (
    "every N days|every! N weeks|every N months on the Nth|every W|every other W|every W and W|every W-W|every Nth"
    "|every Nth W|every last W of feb|every feb N|on the last day of every month|N years after completion|quarterly"
    "|每N天|每隔N周|每周Z|每周Z到Z|每月N号|每年N月N日|每月最后一个周Z|完成后N天"
)
TIMES = "at N|Npm|N-Npm|N点到N点|N:N|at midnight|tonight|morning|in N hours|N点|晚上N点半|凌晨N点|N分钟后"
DAYS = "today|W|next W|feb N|N/N|N/N/N|on the Nth|in N years|明天|下周Z|N月N日|下个月N号|starting W|until N/N|N times"
OTHERS = '#Work|#garden plans|#tagN|@café|+Ana|+|#|pN|{W}|{N/N}|{|}|(|)|,|，|.|-|"|Buy|milk|the|for|买菜|🎂|İ|\t|\ud83d'


def fill(chance, choices):
    slots = {
        "N": lambda: str(chance.choice([0, 1, 2, 3, 5, 7, 12, 24, 29, 30, 31, 32, 999])),
        "W": lambda: chance.choice(WEEKDAYS),
        "Z": lambda: chance.choice("一二三四五六日"),
    }
    template = chance.choice(choices.split("|"))
    return template if template == "#Work" else "".join(slots[c]() if c in slots else c for c in template)


def some_time(chance):
    return datetime(2027, 1, 1) + timedelta(minutes=chance.randrange(2 * 366 * 1440))


def request(text, now):
    return {"text": text, "now": now.isoformat(timespec="minutes")}


@pytest.fixture(scope="module")
def parsed(parse_all):
    chance = random.Random(1)
    requests = []
    for _ in range(3000):
        kinds = chance.choices([REPEATS, TIMES, DAYS, OTHERS], [1, 1, 1, 3], k=chance.randint(1, 7))
        text = "".join(fill(chance, kind) + chance.choice([" ", " ", " ", "  ", ""]) for kind in kinds)
        requests.append(request(text, some_time(chance)))
    return list(zip(requests, parse_all(requests), strict=True))


def cut(text, start, end=None):
    """Chips count in UTF-16, as JavaScript does."""
    units = text.encode("utf-16-le", "surrogatepass")
    return units[start * 2 : None if end is None else end * 2].decode("utf-16-le", "surrogatepass")


def test_the_title_is_the_line_without_its_chips(parsed):
    assert sum(bool(result["chips"]) for _, result in parsed) > 1000
    for sent, result in parsed:
        text, kept, position = sent["text"], "", 0
        for chip in result["chips"]:
            assert position <= chip["start"] < chip["end"], text
            assert cut(text, chip["start"], chip["end"]) == chip["text"]
            kept, position = kept + cut(text, position, chip["start"]), chip["end"]
        bullet = re.match(r"(\s*[-+]\s+)?", text).end()
        assert "".join((kept + cut(text, position))[bullet:].split()) == "".join(result["title"].split())
        assert result["title"].strip() if result["chips"] else result["title"] == text[bullet:]


def test_every_field_has_a_chip_and_every_chip_a_field(parsed):
    names = {"list": "list_id", "tag": "tags"}
    for sent, result in parsed:
        shown = {names.get(chip["kind"], chip["kind"]) for chip in result["chips"]}
        implied = {"due", "repeat_from"} if "repeat" in shown else set()
        implied |= {"minutes"} if "due" in result["fields"] else set()
        assert shown <= result["fields"].keys() <= shown | implied, sent["text"]


def test_a_chip_taken_back_stays_in_the_title(parsed, parse_all):
    requests = [sent | {"ignored": [chip["text"]]} for sent, result in parsed[:800] for chip in result["chips"]]
    for sent, result in zip(requests, parse_all(requests), strict=True):
        assert sent["ignored"][0].strip(" ,，()-\t") in result["title"], sent


def test_the_server_takes_every_repeat_and_agrees_on_its_first_day(parsed):
    repeating = [(sent, result["fields"]) for sent, result in parsed if "repeat" in result["fields"]]
    assert len(repeating) > 300
    for sent, fields in repeating:
        rule, first = parse_rule(fields["repeat"]), date.fromisoformat(fields["due"][:10])
        assert next(days_from(rule.pattern, rule.interval, first, first), None) == first, sent
        assert fields["due"] >= sent["now"][: len(fields["due"])], sent
        assert rule.until is None or rule.until >= first, sent


def test_a_repeat_starts_on_its_first_day_that_is_not_past(parse_all):
    chance = random.Random(2)
    cases = [(fill(chance, REPEATS), some_time(chance)) for _ in range(300)]
    results = parse_all([request(f"Task 9am {repeat}", now) for repeat, now in cases])
    read = [
        (now, result["fields"]) for (_, now), result in zip(cases, results, strict=True) if result["title"] == "Task"
    ]
    assert len(read) > 200
    for now, fields in read:
        earliest = now.date() + timedelta(now.hour >= 9)
        assert fields["due"] == f"{next(days_from(parse_rule(fields['repeat']).pattern, 1, earliest, earliest))}T09:00"


def test_weekdays_and_hours_on_any_day(parse_all):
    chance = random.Random(3)
    requests, dues = [], []
    for _ in range(100):
        now, weekday, hour = some_time(chance), chance.randrange(7), chance.randint(1, 12)
        coming = next(day for ahead in range(1, 8) if (day := now.date() + timedelta(ahead)).weekday() == weekday)
        in_next_week = date.fromisocalendar(*(now + timedelta(7)).isocalendar()[:2], weekday + 1)
        at = now.replace(hour=hour + 12 if hour <= 7 else hour, minute=0)
        at = (at + timedelta(at <= now)).isoformat(timespec="minutes")
        name, chinese = WEEKDAYS[weekday], "一二三四五六日"[weekday]
        this = now.date() if now.weekday() == weekday else coming
        expected = {name: coming, f"this {name}": this, f"周{chinese}": coming, f"at {hour}": at, f"{hour}点": at}
        for words, due in (expected | {f"next {name}": in_next_week, f"下周{chinese}": in_next_week}).items():
            requests.append(request(f"Task {words}", now))
            dues.append(str(due))
    assert [result["fields"].get("due") for result in parse_all(requests)] == dues


def test_tags_past_the_servers_limits_stay_in_the_title(parse_all):
    many = " ".join(f"@tag{number}" for number in range(limits.TAGS + 1))
    long = "Task @" + "x" * (limits.NAME_CHARACTERS + 1)
    too_many, too_long = parse_all([{"text": f"Task {many}"}, {"text": long}])
    assert (too_many["title"], len(too_many["fields"]["tags"])) == ("Task @tag0", limits.TAGS)
    assert too_long["title"] == long


def test_the_parser_is_within_its_size(bundle):
    assert len(bundle.encode()) <= 32_000
