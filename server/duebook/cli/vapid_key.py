"""`duebook vapid-key`"""


def command() -> None:
    """Make the key that lets reminders ring on devices, as a line for .env.

    Make it once, and give every replica the same: with a new one, each device is silent until its owner opens /app.
    """
    from duebook.reminders.vapid import new_vapid_key

    print(f"DUEBOOK_VAPID_KEY={new_vapid_key()}")
