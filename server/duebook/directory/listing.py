"""The words of the listing, and the cases that reviewers try on an account with the sample todos."""

DISPLAY_NAME = "Duebook"
SHORT_DESCRIPTION = "Your todo list, in the chat"
LONG_DESCRIPTION = """\
Duebook keeps your todos, so that you can plan your day without leaving the conversation.

Add one todo or a whole project in a sentence, with dates, deadlines, priorities, tags, subtasks and repeats. Ask what \
is due, tick things off, or move everything overdue at once. Your todos appear in a card where you can tick, add and \
edit them yourself. Put today in order, save the filters you use, log the time you spend, and ask for a report of it.

A todo with a time reminds you: by a notification on each device where you allow it, or else by an email to your \
account's address, with Done and Snooze. You can turn the emails off.

Every change to your todos can be undone for 30 days. Share a list with the people you live or work with, who are told \
when you assign them a todo or comment on theirs. Bring your todos along from other apps, and see them in a calendar.

Have ChatGPT act by itself when a todo is added, assigned, commented on, completed, ready or due. Your account page \
shows what it has subscribed to, and ends that.

You need a Duebook account, which you can make when you connect. You can export your data or delete your account at \
any time."""
CAPABILITIES = [
    "Add, change, complete and delete todos",
    "Remind you by notification or email",
    "Plan a day or review a week",
    "Undo changes to todos for 30 days",
    "Share lists and assign todos",
    "Import todos from other apps",
    "Save filters, log time and report on it",
    "Act when a todo is added, commented on or due",
]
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
        "description": "Plan the week",
        "prompt": "What is due or overdue in the next seven days?",
        "tools_triggered": "get_agenda",
        "expected_behavior": "Overdue and coming todos are listed, among them 'Send the signed lease to the agency' "
        "as overdue, and 'Dentist'. Nothing is changed.",
    },
    {
        "description": "Show a list in the interactive card",
        "prompt": "Show my Groceries list",
        "tools_triggered": "show_todos",
        "expected_behavior": "A card shows the Groceries list, with 'Oat milk' and 'Lemons'. Ticking one completes it.",
    },
    {
        "description": "Complete a repeating todo by its words",
        "prompt": "I watered the plants, tick that off my todo list",
        "tools_triggered": "complete_todo",
        "expected_behavior": "'Water the plants' is completed, and its next weekly occurrence is added.",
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
