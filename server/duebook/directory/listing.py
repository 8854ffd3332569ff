"""The words of the listing, and the cases that reviewers try on an account with the sample todos."""

DISPLAY_NAME = "Duebook"
SHORT_DESCRIPTION = "Your todo list, in the chat"
LONG_DESCRIPTION = """\
Duebook keeps your todos, so that you can plan your day without leaving the conversation.

Add one todo or a whole project in a sentence, with dates, deadlines, priorities, tags, subtasks and repeats. Ask what \
is due, tick things off, or move everything overdue at once. Your todos appear in a card where you can tick, add and \
edit them yourself. Put today in order, save the filters you use, log the time you spend, and ask for a report of it.

Keep projects in lists, with sections, notes and folders. A todo can wait for others, and agents can claim the next \
one that is ready, so that no two do the same work.

A todo with a time reminds you: by a notification on each device where you allow it, or else by an email to your \
account's address, with Done and Snooze. You can turn the emails off.

You can see who changed what, and undo any change to your todos for 30 days. Share a list with the people you live or \
work with, who are told when you assign them a todo or comment on theirs. Bring your todos along from other apps, and \
see them in a calendar or in a reminder app that syncs by CalDAV.

Have ChatGPT act by itself when a todo is added, assigned, commented on, completed, ready or due. Your account page \
shows what it has subscribed to, and ends that.

You need a Duebook account, which you can make when you connect. You can export your data or delete your account at \
any time."""
# Each with the tools that provide it. `duebook package` refuses a tool that none covers.
CAPABILITIES = {
    "Add, change, complete and delete todos": (
        "add_todo", "add_todos", "complete_todo", "update_todos", "delete_todos", "empty_trash",
    ),
    "Search your todos, and show them in an interactive card": ("list_todos", "show_todos", "sync_todos"),
    "Remind you by notification or email": ("add_todo", "update_settings"),
    "Plan a day or review a week": ("get_agenda", "plan_day"),
    "See who changed what, and undo changes to todos for 30 days": ("list_changes", "undo"),
    "Organise todos in lists, sections and folders": ("list_lists", "save_list", "delete_list"),
    "Share lists, manage their members and assign todos": ("share_list", "join_list", "set_member"),
    "Import todos from other apps": ("import_todos",),
    "Save and delete filters": ("save_filter", "delete_filter"),
    "Log time and report on it": ("update_todos", "get_report"),
    "Let agents claim the next task of a plan": ("claim_todo",),
    "Set your time zone, display name and daily summary": ("update_settings",),
    "Act when a todo is added, commented on or due": (),  # events, which are no tool
}  # fmt: skip
# One for each screenshot, in their order.
STARTER_PROMPTS = [
    "Show my todos for today",
    "Show me what is coming up",
    "Add a todo to pack for Lisbon, with subtasks for passport, chargers and rain jacket",
]

# tests/directory/test_review_cases.py runs these. They hold in any order, and however old the sample todos are.
POSITIVE_CASES = [
    {
        "description": "Add a repeating todo with a time",
        "prompt": "Add a todo to take out the recycling every Tuesday at 7 pm",
        "tools_triggered": "add_todo",
        "expected_behavior": "One todo is added to the Inbox, due on the coming Tuesday at 19:00 and repeating weekly.",
    },
    {
        "description": "See the week, and put today in order",
        "prompt": "What is due or overdue in the next seven days? Then put the lease first in my day.",
        "tools_triggered": "get_agenda, plan_day",
        "expected_behavior": "Overdue and coming todos are listed, among them 'Send the signed lease to the agency' "
        "as overdue, and 'Dentist'. The lease then comes first in Today, and keeps its date.",
    },
    {
        "description": "Save a filter, and show it in the interactive card",
        "prompt": "Save a filter called Shopping for my Groceries list, and show it",
        "tools_triggered": "save_filter, show_todos",
        "expected_behavior": "The filter is saved, and a card shows its todos, among them 'Oat milk' and 'Lemons'. "
        "Ticking one completes it.",
    },
    {
        "description": "Complete a repeating todo by its words, log its time and report on it",
        "prompt": "I watered the plants, which took 10 minutes. "
        "Tick that off, and report the time that I logged today.",
        "tools_triggered": "complete_todo, get_report",
        "expected_behavior": "'Water the plants' is completed, and its next weekly occurrence is added. "
        "The report counts the 10 minutes under Home.",
    },
    {
        "description": "Change several todos at once, then take it back",
        "prompt": "Move all the todos in my Work list two days later. Then undo that.",
        "tools_triggered": "update_todos, undo",
        "expected_behavior": "The Work todos become due two days later, with deadlines unchanged, then get their "
        "earlier dates back.",
    },
]
NEGATIVE_CASES = [
    {
        "description": "General advice on productivity needs none of the user's todos, so Duebook is not called.",
        "prompt": "How does the Pomodoro technique work?",
    },
    {
        "description": "Duebook sends only its own reminders, and no email or invitation that a user writes, "
        "so it is not called.",
        "prompt": "Email my team a meeting invitation for Friday at 10",
    },
    {
        "description": "A programming question that only mentions todos is answered without calling Duebook.",
        "prompt": "Write a regular expression that finds TODO comments in Python code",
    },
]
