"""Todoist's dates, as people type them in five languages. Today is Saturday 2027-01-02."""

import pytest

from tests.formats.helpers import Read

WORKDAYS = "BYDAY=MO,TU,WE,TH,FR"
LANGUAGES = ("en", "de", "fr", "es", "zh_CN")
# Each row says the same in each language. These are model-written.
PHRASES = [
    ("today|heute|aujourd’hui|hoy|今天", "2027-01-02", None),
    ("tomorrow|morgen|demain|mañana|明天", "2027-01-03", None),
    ("in 2 days|übermorgen|après-demain|pasado mañana|后天", "2027-01-04", None),
    ("tom at 6pm|morgen um 18 Uhr|demain à 18h|mañana a las 6 de la tarde|明天下午6点", "2027-01-03T18:00", None),
    ("tomorrow 9:30|morgen 9:30|demain 9h30|mañana a las 9:30|明天早上九点半", "2027-01-03T09:30", None),
    ("tomorrow morning|morgen früh|demain matin|mañana por la mañana|明天早上", "2027-01-03T09:00", None),
    ("in 5 days|in 5 Tagen|dans 5 jours|en 5 días|5天后", "2027-01-07", None),
    ("in a week|in einer Woche|dans une semaine|dentro de una semana|一周后", "2027-01-09", None),
    ("+3 months|in drei Monaten|dans 3 mois|en tres meses|三个月后", "2027-04-02", None),
    ("wed|Mittwoch|mercredi|el miércoles|周三", "2027-01-06", None),
    ("sunday|So|dim.|domingo|星期日", "2027-01-03", None),
    ("next tuesday|nächsten Dienstag|mardi prochain|el próximo martes|下周二", "2027-01-05", None),
    ("next week|nächste Woche|la semaine prochaine|la semana que viene|下周", "2027-01-04", None),
    ("next month|nächsten Monat|le mois prochain|el próximo mes|下个月", "2027-02-02", None),
    ("end of month|Monatsende|fin du mois|fin de mes|月底", "2027-01-31", None),
    ("Mar 3|3. März|le 3 mars|3 mar|3月3日", "2027-03-03", None),
    ("Dec 28|28. Dez|28 déc.|28 dic|十二月二十八号", "2026-12-28", None),
    ("Aug 1 2028|1. August 2028|1er août 2028|1 de agosto de 2028|2028年8月1日", "2028-08-01", None),
    ("Feb 5 14:00|5 Feb 14:00|5 févr. 14:00|5 feb 14:00|2月5日 14:00", "2027-02-05T14:00", None),
    ("every day|täglich|tous les jours|todos los días|每天", "2027-01-02", "DAILY"),
    ("every morning|jeden Morgen|chaque matin|cada mañana|每天早上", "2027-01-02T09:00", "DAILY"),
    ("every day at 8pm|jeden Tag um 20|chaque jour à 20h|cada día a las 20|每天晚上8点", "2027-01-02T20:00", "DAILY"),
    ("every other day|jeden zweiten Tag|un jour sur deux|cada dos días|每隔一天", "2027-01-02", "DAILY;INTERVAL=2"),
    ("every monday|jeden Montag|tous les lundis|cada lunes|每周一", "2027-01-04", "WEEKLY;BYDAY=MO"),
    ("every sun|sonntags|chaque dimanche|todos los domingos|每周日", "2027-01-03", "WEEKLY;BYDAY=SU"),
    ("every mon, tue|jeden Mo, Di|chaque lun et mar|cada lun, mar|每周一、二", "2027-01-04", "WEEKLY;BYDAY=MO,TU"),
    ("every workday|werktags|chaque jour ouvrable|cada día laborable|每个工作日", "2027-01-04", f"WEEKLY;{WORKDAYS}"),
    ("every weekend|jedes Wochenende|chaque week-end|cada fin de semana|每周末", "2027-01-02", "WEEKLY;BYDAY=SA,SU"),
    ("every week|wöchentlich|chaque semaine|cada semana|每周", "2027-01-02", "WEEKLY"),
    ("every 2 weeks|alle 2 Wochen|toutes les 2 semaines|cada 2 semanas|每两周", "2027-01-02", "WEEKLY;INTERVAL=2"),
    ("every 6 months|alle 6 Monate|tous les 6 mois|cada 6 meses|每6个月", "2027-01-02", "MONTHLY;INTERVAL=6"),
    ("every 15th|jeden 15.|tous les 15 du mois|cada 15|每月15号", "2027-01-15", "MONTHLY;BYMONTHDAY=15"),
    (
        "every last day|jeden letzten Tag|chaque dernier jour|cada último día|每月最后一天",
        "2027-01-31",
        "MONTHLY;BYMONTHDAY=-1",
    ),
    (
        "every 3rd friday|jeden 3. Freitag|chaque 3e vendredi|cada tercer viernes|每月第三个周五",
        "2027-01-15",
        "MONTHLY;BYDAY=3FR",
    ),
    (
        "every last workday|jeden letzten Werktag|chaque dernier jour ouvré|cada último día hábil|每月最后一个工作日",
        "2027-01-29",
        f"MONTHLY;{WORKDAYS};BYSETPOS=-1",
    ),
    ("yearly|jährlich|tous les ans|cada año|每年", "2027-01-02", "YEARLY"),
    (
        "every jan 27|jeden 27. Januar|chaque 27 janvier|cada 27 de enero|每年1月27日",
        "2027-01-27",
        "YEARLY;BYMONTH=1;BYMONTHDAY=27",
    ),
    (
        "every day starting Feb 3|jeden Tag ab 3. Feb|tous les jours à partir du 3 février|"
        "cada día desde el 3 de febrero|每天从2月3日开始",
        "2027-02-03",
        "DAILY",
    ),
    (
        "daily until Feb 3|täglich bis 3. Februar|chaque jour jusqu'au 3 fév|cada día hasta el 3 feb|每天直到2月3日",
        "2027-01-02",
        "DAILY;UNTIL=20270203",
    ),
]


def todoist(phrase, language):
    return Read(f'TYPE,CONTENT,INDENT,DATE,DATE_LANG\ntask,a,1,"{phrase}",{language}\n').only


def expected(due, rule):
    return {"title": "a", "due": due} | ({"repeat": f"FREQ={rule}"} if rule else {})


@pytest.mark.parametrize(("phrases", "due", "rule"), PHRASES, ids=[row[0].partition("|")[0] for row in PHRASES])
def test_a_phrase_in_each_language(phrases, due, rule):
    for language, phrase in zip(LANGUAGES, phrases.split("|"), strict=True):
        assert todoist(phrase, language) == expected(due, rule), phrase
        assert todoist(phrase, "en") == expected(due, rule), f"{phrase}, marked as English"


@pytest.mark.parametrize(
    ("phrase", "due", "rule"),
    [
        ("tonight", "2027-01-02T19:00", None),
        ("6pm", "2027-01-02T18:00", None),
        ("in 2 hours", "2027-01-02T15:00", None),
        ("27th", "2027-01-27", None),
        ("1st", "2027-02-01", None),
        ("mid January", "2027-01-15", None),
        ("this weekend", "2027-01-02", None),
        ("next weekend", "2027-01-09", None),
        ("next year", "2028-01-01", None),
        ("3 days ago", "2026-12-30", None),
        ("fri at noon", "2027-01-08T12:00", None),
        ("1/27", "2027-01-27", None),
        ("every first workday", "2027-02-01", f"MONTHLY;{WORKDAYS};BYSETPOS=1"),
        ("every 2nd week", "2027-01-02", "WEEKLY;INTERVAL=2"),
        ("every 2 mondays", "2027-01-04", "WEEKLY;INTERVAL=2;BYDAY=MO"),
        ("every 2nd monday", "2027-01-11", "MONTHLY;BYDAY=2MO"),
        ("every 2nd day of the month", "2027-01-02", "MONTHLY;BYMONTHDAY=2"),
        ("every 2, 15, 27", "2027-01-02", "MONTHLY;BYMONTHDAY=2,15,27"),
        ("every 14 jan, 14 jul", "2027-01-14", "YEARLY;BYMONTH=1,7;BYMONTHDAY=14"),
        ("every friday evening", "2027-01-08T19:00", "WEEKLY;BYDAY=FR"),
        ("every day for 3 weeks", "2027-01-02", "DAILY;UNTIL=20270123"),
    ],
)
def test_an_english_phrase(phrase, due, rule):
    assert todoist(phrase, "en") == expected(due, rule)


@pytest.mark.parametrize("phrase", ["every! 3 days", "alle! 3 Tage", "tous les! 3 jours", "cada! 3 días", "每!3天"])
def test_a_repeat_from_completion(phrase):
    assert todoist(phrase, "") == expected("2027-01-02", "DAILY;INTERVAL=3") | {"repeat_from": "completion"}


def test_the_language_gives_the_order_of_a_numeric_date():
    assert [todoist("3/4/2027", language)["due"] for language in ("de", "fr", "es")] == ["2027-04-03"] * 3


@pytest.mark.parametrize(
    "phrase", ["jede Stunde", "cada luna llena", "每个节假日", "quand il pleut", "every 3 workdays"]
)
def test_a_phrase_that_is_not_wholly_understood_gives_no_date(phrase):
    assert todoist(phrase, "") == {"title": "a", "notes": f"Date: {phrase}"}
