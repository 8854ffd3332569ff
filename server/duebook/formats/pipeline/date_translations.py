"""Dates and repeats in German, French, Spanish and Chinese, put into the English that the readers know.

A language is a table, from English to a pattern for what stands for it, in lower case and without accents. Where two
rows fit at one place, the earlier wins. Words that no row has stay as they are, and so make the phrase unreadable.
"""

import re
from collections.abc import Iterator
from functools import cache, lru_cache

from duebook.domain.text import fold

Table = dict[str, str]

WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)


def _calendar(weekdays: str, months: str) -> Table:
    return dict(zip((*WEEKDAYS, *MONTHS), (*weekdays.split(), *months.split()), strict=True))


def _numbers(words: str) -> Table:
    return {str(number): word for number, word in enumerate(words.split(), 1)}


_GERMAN = {
    "every morning": "jeden morgen",
    "today morning": "heute (?:morgen|fruh)",
    "tomorrow morning": "morgen fruh",
    "in 2 days": "ubermorgen",
    "end of month": "monatsende|ende des monats",
    r"at \1:00": r"(?:um )?(\d{1,2}) uhr",
    r"every \1 days": r"(\d+)-tagig",
    "every": "jede[nrs]?|alle",
    "every day": "taglich",
    "every workday": "werktags|wochentags|werktaglich",
    "every week": "wochentlich",
    "every 2 weeks": "zweiwochentlich",
    "every month": "monatlich",
    "every quarter": "vierteljahrlich",
    "every 6 months": "halbjahrlich",
    "every year": "jahrlich",
    **{
        f"every {english}": f"{german}tags" if german != "mittwoch" else "mittwochs"
        for english, german in zip(
            WEEKDAYS, ("mon", "diens", "mittwoch", "donners", "frei", "sams", "sonn"), strict=True
        )
    },
    "of month": "im monat|des monats",
    "other": r"zweite[nrs]?(?! \w+ (?:im|des) )",
    **{"first": "erste[nrs]?", "second": "zweite[nrs]?", "third": "dritte[nrs]?", "fourth": "vierte[nrs]?"},
    r"\1th": r"(?<![\d.])(\d{1,2})\.(?!\d)",
    **{"last": "letzte[nrs]?", "next": "nachste[nrs]?|kommende[nrs]?", "this": "diese[nrs]?"},
    **{"today": "heute", "tomorrow": "morgen", "yesterday": "gestern", "someday": "irgendwann"},
    **{"morning": "morgens|vormittags?", "noon": "mittags?", "afternoon": "nachmittags?", "evening": "abends?"},
    **{"night": "nachts?", "workday": "(?:werk|wochen|arbeits)tage?", "weekend": "wochenende"},
    **{"days": "tag(?:en?)?", "weeks": "wochen?", "months": "monat(?:en?)?", "years": "jahr(?:en?)?"},
    **{"quarter": "quartal", "hours": "stunden?", "minutes": "minuten", "mid": "mitte"},
    **{"at": "um", "and": "und", "starting": "ab|beginnend|von", "until": "bis|endend", "for": "fur", "after": "nach"},
    **_calendar(
        "montag|mo dienstag|di mittwoch|mi donnerstag|do freitag|fr samstag|sonnabend|sa sonntag|so",
        "januar|janner februar marz|mrz april mai juni juli august september oktober|okt november dezember|dez",
    ),
    **_numbers("eine[mnr]? zwei drei vier funf sechs sieben acht neun zehn"),
    "": "am|dem|den|zum|uhr",
}
_FRENCH = {
    "in 2 days": "apres[- ]demain",
    "end of month": "fin d[ue] mois",
    r"at \1:\2": r"(?:a )?(\d{1,2}) ?h ?(\d\d)",
    r"at \1:00": r"(?:a )?(\d{1,2}) ?h|a (\d{1,2}) heures?",
    "every 2 days": "un jour sur deux",
    "every 2 weeks": "une semaine sur deux",
    "every": "tou(?:te)?s les|chaque",
    "every day": "quotidien(?:nement)?",
    "every workday": "en semaine",
    "every week": "hebdomadaire(?:ment)?",
    "every month": "mensuel(?:lement)?",
    "every year": "annuel(?:lement)?",
    "of month": "du mois",
    **{"someday": "^un jour$", "starting": "a partir d[eu]|des|commencant", "until": "jusqu'au?|finissant"},
    **{"first": "premiere?s?", "second": "deuxiemes?", "third": "troisiemes?", "fourth": "quatriemes?"},
    r"\1th": r"(\d{1,2})(?:ers?|e|eme)",
    **{"last": "derniere?s?", "next": "prochaine?", "this": "ce|cet|cette"},
    **{"today": "aujourd'hui|auj", "tomorrow": "demain", "yesterday": "hier"},
    **{"morning": "matins?", "afternoon": "apres[- ]midis?", "noon": "midis?", "evening": "soirs?", "night": "nuits?"},
    **{"workday": "jours? (?:ouvrables?|ouvres?|de (?:la )?semaine)", "weekend": "week-?ends?"},
    **{"days": "jours?", "weeks": "semaines?", "months": "mois", "years": "ans?|annees?", "quarter": "trimestres?"},
    **{"hours": "heures?", "mid": "mi-?", "at": "a", "and": "et", "in": "dans", "for": "pendant", "after": "apres"},
    **_calendar(
        "lundis?|lun mardis?|mar mercredis?|mer jeudis?|jeu vendredis?|ven samedis?|sam dimanches?|dim",
        "janvier|janv fevrier|fevr? mars avril|avr mai juin juillet|juil aout septembre octobre novembre decembre",
    ),
    **_numbers("une? deux trois quatre cinq six"),
    "": "les?|la|l'",
}
_SPANISH = {
    "every morning": "cada manana|todas las mananas",
    "in 2 days": "pasado manana",
    "end of month": "fin(?:al)? del? mes",
    r"at \1am": r"a las? (\d{1,2}(?::\d\d)?) de la manana",
    r"at \1pm": r"a las? (\d{1,2}(?::\d\d)?) de la (?:tarde|noche)",
    "every day": "diari[oa](?:mente)?|a diario",
    "every workday": "entre semana",
    "every week": "semanal(?:mente)?",
    "every month": "mensual(?:mente)?",
    "every year": "anual(?:mente)?",
    "every": "cada|tod[oa]s l[oa]s",
    "of month": "del mes|de cada mes",
    **{"someday": "algun dia", "starting": "a partir del?|desde|empezando|comenzando", "until": "hasta|terminando"},
    **{"first": "primer[oa]?", "second": "segund[oa]", "third": "tercer[oa]?", "fourth": "cuart[oa]"},
    r"\1th": r"(\d{1,2})\.?(?:er|ro|do|o|a)",
    **{"last": "ultim[oa]", "next": "proxim[oa]|que viene", "this": "est[ea]"},
    **{"morning": "(?:por|en) la manana", "afternoon": "(?:por la )?tardes?", "night": "(?:por la )?noches?"},
    **{"noon": "(?:al? )?mediodia", "today": "hoy", "tomorrow": "manana", "yesterday": "ayer"},
    **{
        "workday": "dias? (?:laborables?|laboral(?:es)?|habil(?:es)?|de (?:la )?semana)",
        "weekend": "fin(?:es)? de semana",
    },
    **{"days": "dias?", "weeks": "semanas?", "months": "mes(?:es)?", "years": "anos?", "quarter": "trimestres?"},
    **{"hours": "horas?", "minutes": "minutos", "mid": "(?:a )?mediados de", "at": "a las?", "and": "y"},
    **{"in": "dentro de|en", "for": "durante", "after": "despues de"},
    # "mar" is March beside a number, and otherwise Tuesday.
    **_calendar(
        r"lunes|lun martes|(?<!\d\s)(?<!de\s)mar(?!\s\d{1,2}(?![\d:])) miercoles|mie jueves|jue viernes|vie "
        "sabados?|sab domingos?|dom",
        "enero|ene febrero marzo abril|abr mayo junio julio agosto|ago sep?tiembre octubre noviembre diciembre|dic",
    ),
    **_numbers("una? dos tres cuatro cinco seis siete ocho nueve diez"),
    "": "del?|el|la|los",
}
# A numeral after the word for week is a weekday, so those two are told apart in a table before the rest.
_DIGITS = "一二三四五六七八九"
_CHINESE_NUMERALS = {
    "": "一次",
    **{day: f"(?<=[周週期拜一二三四五六、,和]){digit}" for day, digit in zip(WEEKDAYS[:6], _DIGITS, strict=False)},
    "sunday": "(?<=[周週期拜、,和])[日天]|(?<=[周週期拜]六)日",
    **{
        str(number): ("", "十", "二十", "三十")[number // 10] + (_DIGITS[number % 10 - 1] if number % 10 else "")
        for number in range(31, 0, -1)
    },
    "2": "[二两兩]",
}
_WEEK, _EARLY, _LATE = "(?:[周週]|星期|[礼禮]拜)", "(?:[早上][上午晨]|凌晨)", "(?:下午|晚上|傍晚|中午)"
_CHINESE = {
    r"in \1 days": r"(\d+) ?[天日]以?[后後]",
    r"in \1 weeks": rf"(\d+) ?[个個]?{_WEEK}以?[后後]",
    r"in \1 months": r"(\d+) ?[个個]?月以?[后後]",
    r"in \1 years": r"(\d+) ?年以?[后後]",
    r"in \1 hours": r"(\d+) ?[个個]?小[时時]以?[后後]",
    **{
        f"at {clock}{half}": rf"{part} ?(\d{{1,2}}){minutes}"
        for half, part in (("am", _EARLY), ("pm", _LATE), ("", ""))
        for clock, minutes in (
            (r"\1:30", " ?[点點]半"),
            (r"\1:\2", r" ?[点點:] ?(\d\d) ?分?"),
            (r"\1:00", " ?[点點][钟整]?"),
        )
    },
    **{"every morning": "每天(?:早上|上午)(?! ?\\d)", "every evening": "每晚(?! ?\\d)", "end of month": "^月[底末]"},
    **{
        "in 2 days": "[后後]天",
        "today": "今[天日]",
        "tonight": "今晚",
        "tomorrow": "明[天日]",
        "yesterday": "昨[天日]",
    },
    **{"every other": "每隔(?: ?1)?(?! ?\\d)", "every": "每", "next": "下(?!午)1?[个個]?", "this": "[本这這][个個]?"},
    **{"next year": "明年", "last day": "最[后後] ?1 ?[天日]|[底末]$", "last": "最[后後] ?1 ?[个個]"},
    **{r"\1 months": r"(?<=[每!])\s?(\d+) ?[个個]?月(?! ?\d)|(\d+) ?[个個]月", r"\1": r"(\d{4}) ?年"},
    **{month: rf"(?<!\d)0?{number} ?月" for number, month in enumerate(MONTHS, 1)},
    r"\1th": r"第 ?(\d+) ?[个個]|(\d{1,2}) ?[日号號]",
    **{"workday": "工作日", "weekend": "[周週]末", "days": "[天日]", "months": "月", "years": "年", "quarter": "季度"},
    "weeks": f"{_WEEK}(?! [a-z])",
    "week": f"(?<=[下本这這]){_WEEK}",
    **{"morning": _EARLY, "noon": "中午", "afternoon": "下午", "evening": "晚上|傍晚"},
    **{"starting": "[从從]", "until": "直到|[到至]"},
    "": f"{_WEEK}|[的个個、和起]|[开開]始|[为為]止",
}
_LANGUAGES = {"de": (_GERMAN,), "fr": (_FRENCH,), "es": (_SPANISH,), "zh": (_CHINESE_NUMERALS, _CHINESE)}
_LANGUAGES["tw"] = _LANGUAGES["zh"]  # Todoist's code for traditional Chinese


def translations(text: str, language: str = "") -> Iterator[str]:
    """What the text would say in each language, the one that the file names first."""
    words = " ".join(fold(text).split())
    named = language[:2].lower()
    for each in dict.fromkeys([named if named in _LANGUAGES else "en", "en", *_LANGUAGES]):
        yield words if each == "en" else _translated(words, each)


@lru_cache(maxsize=4096)
def _translated(words: str, language: str) -> str:
    for pattern, rows in _compiled(language):

        def english(match: re.Match[str], rows: list[str] = rows) -> str:
            assert match.lastgroup and match.lastindex
            parts = [part for part in match.groups()[match.lastindex :] if part]
            row = rows[int(match.lastgroup[1:])]
            return " " + re.sub(r"\\(\d)", lambda place: parts[int(place[1]) - 1], row) + " "

        words = " ".join(pattern.sub(english, words).split())
    return words


@cache
def _compiled(language: str) -> list[tuple[re.Pattern[str], list[str]]]:
    """One pattern for each table, so that no row translates what another wrote."""
    compiled = []
    for table in _LANGUAGES[language]:
        rows = "|".join(f"(?P<r{number}>{pattern})" for number, pattern in enumerate(table.values()))
        compiled.append((re.compile(rf"(?<![a-z])(?:{rows})(?:(?<=['-])|\.?(?![a-z]))"), list(table)))
    return compiled
