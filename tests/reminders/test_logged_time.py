"""A time entry is kept like a comment, but nobody is told of it."""

from tests.reminders.test_notifications import heard
from tests.support.calls import add, edit


def test_logging_time_notifies_nobody_and_makes_nobody_a_commenter(ringing, ann, ben, phone):
    edit(ben, add(ann, "Hers", list="Home", assignee="me"), spent=30, comment="With @Ann")
    edit(ann, his := add(ben, "His", list="Home"), spent=5)
    edit(ben, his, comment="A note to myself")
    assert heard(ringing, phone) == []
