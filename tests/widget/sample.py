"""A believable week, for pictures and for checks of how things look."""

from duebook.directory.samples import SAMPLE_TODOS
from tests.widget.hosts import change, share


def add_week(user):
    user.call("add_todos", todos=SAMPLE_TODOS)
    user.call("complete_todo", title="Passport and tickets")


def add_household(user, partner):
    """On top of the week: two shared lists, with sections, turns, a blocker, a claim and comments."""
    for name in ("Groceries", "Home"):
        share(user, partner, name)
    for title, section in (("Lemons", "Fruit and veg"), ("Oat milk", "Fridge"), ("Sourdough", "Bakery")):
        change(user, title, section=section)
    more = [
        {"title": "Spinach", "section": "Fruit and veg", "assignee": "me"},
        {"title": "Feta", "section": "Fridge", "notes": "The one in brine"},
    ]
    partner.call("add_todos", todos=[todo | {"list": "Groceries"} for todo in more])
    change(user, "Water the plants", rotate=["me", "Ben"])
    change(partner, "Water the plants", comment="The fern needs less in winter.")
    (report,) = user.call("list_todos", query="quarterly report").tasks
    user.call("add_todo", title="Send the report to the board", list="Work", blocked_by=[report["id"]])
    user.call("claim_todo", agent="Writer", id=report["id"])
