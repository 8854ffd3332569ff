"""The stated limits. Past one, the answer is a quick refusal that names it."""

from datetime import timedelta

TITLE_CHARACTERS = 500
NOTES_CHARACTERS = 20_000
NAME_CHARACTERS = 100
TAGS = 50
REMINDERS = 5
BLOCKERS = 50
ROTATION = 50
FORMER_ZONES = 3  # that a series remembers
SKIP_DATES = 100
COMMENTS = 500
SECTIONS = 500
LINKS_IN_A_CALL = 20
SAVED_FILTERS = 100
PLANNED_TODOS = 200
TIMER_HOURS = 12  # a timer that ran longer was probably forgotten
CLAIM_MINUTES = 7 * 24 * 60
BATCH_ITEMS = 200
TODOS_UNDER_FILTER = 5_000
TODOS_UNDER_ALL_FILTERS = 50_000
TODOS_MADE_IN_A_CALL = 50_000
NOTES_CHARACTERS_IN_A_CALL = 10_000_000
SUBTASK_DEPTH = 5
MINUTES = 527_040  # a leap year, for `minutes`, `remind` and a todo's `spent`
SHOWN_NOTES_CHARACTERS = 200
REPLY_TOKENS = 20_000
PAGE_ITEMS = 200
APP_PAGE_ITEMS = 1_000
AGENDA_DAYS = 366
REQUEST_BYTES = 2 * 1024 * 1024
JSON_DEPTH = 32
BACKUP_BYTES = 600 * 1024 * 1024  # a full account as JSON, where a line break takes two bytes
IMPORT_BYTES = 20 * 1024 * 1024
IMPORT_TODOS = 50_000
TODOS_PER_USER = 200_000
BYTES_PER_USER = 250_000_000
BYTES_OF_A_ROW = 250  # what a todo, a comment or a change counts as, besides its text
LISTS_PER_USER = 1_000

RETRY_WINDOW = timedelta(minutes=10)
BARE_UNDO_WINDOW = timedelta(hours=1)
HISTORY = timedelta(days=30)
