"""A believable week, and a month around it, for pictures and for checks of how things look."""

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


_BRIEF = """Relaunch for **Acme** by 29 January. Contact: dana@example.com
- Designs are in [the shared folder](https://example.com/acme)
- Deploy with `make release`"""
_WEBSITE = [
    ("Next", "Write the pricing page", {"due": "+4d", "minutes": 120, "assignee": "me"}),
    ("Next", "Redirect the old addresses", {"due": "+10d", "tags": ["seo"]}),
    ("Next", "Launch", {"deadline": "2027-01-29", "priority": "high"}),
    ("Doing", "Build the homepage", {"due": "today", "minutes": 90, "assignee": "me", "notes": _BRIEF}),
    ("Doing", "Choose the photos", {"due": "today", "assignee": "Ben"}),
    ("Review", "Check the contact form", {"due": "+2d", "assignee": "Ben", "minutes": 15}),
]
_MONTH = [
    {"title": "Swimming lesson", "due": "+4dT16:30", "repeat": "FREQ=WEEKLY", "tags": ["family"]},
    {"title": "Put the bins out", "due": "+2d", "repeat": "FREQ=WEEKLY;INTERVAL=2", "list": "Home", "minutes": 5},
    {"title": "Tax return", "start": "+9d", "deadline": "2027-01-31", "tags": ["money"]},
    {"title": "Parents’ evening", "due": "+18dT18:30", "tags": ["family"]},
    {"title": "Service the car", "due": "+20d", "list": "Home"},
    {"title": "Build a bookshelf", "start": "someday", "list": "Home"},
    {"title": "Walk the coast path", "start": "someday"},
    {"title": "Learn the past tense", "list": "🍝 Italian"},
]
_DONE = ["Agree the brief", "Audit the old site", "Draw the site map", "Pick the fonts", "Sketch the homepage"]


def add_month(user, partner):
    """On top of the household: a project with its board and hours, folders, a list on hold and a filter."""
    user.call("add_todos", todos=_MONTH)
    user.call("save_list", list="🚀 Website", notes=_BRIEF, folder="Clients")
    user.call("save_list", list="🍝 Italian", start="2027-03-01")
    user.call("save_list", list="Work", folder="Clients")
    share(user, partner, "🚀 Website")
    todos = [{"section": section, "title": title, **more} for section, title, more in _WEBSITE]
    user.call(
        "add_todos", todos=[todo | {"list": "🚀 Website"} for todo in todos + [{"title": each} for each in _DONE]]
    )
    for number, title in enumerate(_DONE):
        (user, partner)[number % 2].call(
            "complete_todo", title=title, on=f"-{(5, 4, 4, 2, 1)[number]}d", spent=45 + 30 * number
        )
    change(user, "quarterly report", spent=150, on="-3d")
    change(user, "Build the homepage", spent=50)
    change(partner, "Build the homepage", comment="@Ana the **hero** text is final: https://example.com/copy")
    change(partner, "Check the contact form", due="+5d")
    user.call("save_filter", name="Quick wins", where={"max_minutes": 15})
