import pytest

from duebook.domain.names import has_whole_words, key_meant, titles_alike
from duebook.domain.text import fold


@pytest.mark.parametrize(
    ("title", "query", "matches"),
    [
        ("Shampoo", "ham", False),
        ("Buy ham, eggs", "eggs HAM", True),
        ("Mom's gift", "mom", True),
        ("Dentist-appointment", "dentist", True),
        ("Follow-up call", "followup", True),
        ("Follow up call", "follow-up", True),
        ("Café", "cafe", True),
        ("Step 12", "2", False),
        ("Купить молоко", "мол", False),
        ("买牛奶和鸡蛋", "牛奶", True),
        ("买milk和鸡蛋", "milk", True),
        ("ซื้อนมสด", "นม", True),
        ("Learn C++", "c++", True),
        ("<3 party", "<3", True),
    ],
)
def test_whole_words(title, query, matches):
    assert has_whole_words(title, query) is matches


@pytest.mark.parametrize(
    ("typed", "names", "meant"),
    [
        ("Groceries", ["🛒 Groceries"], "🛒 Groceries"),
        ("🥕 groceries", ["Groceries 🛒"], "Groceries 🛒"),
        ("family", ["👨‍👩‍👧 Family"], "👨‍👩‍👧 Family"),
        ("@home", ["#home"], "#home"),
        ("Groceries", ["🛒 Groceries", "Groceries"], "Groceries"),
        ("Groceries", ["🛒 Groceries", "🥕 Groceries"], None),
        ("C", ["C#"], None),
        ("🛒", ["🥕"], None),
        ('Ana\'s "big" day - 2', ["Ana’s “big” day — 2"], "Ana’s “big” day — 2"),
    ],
)
def test_decoration_and_typography_do_not_count_unless_they_tell_two_apart(typed, names, meant):
    assert key_meant(typed, [fold(name) for name in names]) == (meant and fold(meant))


@pytest.mark.parametrize(
    ("one", "other", "alike"),
    [
        ("Milk", "Buy milk", True),
        ("egg", "Eggs!", True),
        ("Call", "Call mom about it", False),
        ("ham", "Shampoo", False),
    ],
)
def test_titles_that_resemble_each_other(one, other, alike):
    assert titles_alike(one, other) is titles_alike(other, one) is alike
