"""Sending reminders: the sender, what a message says, and one file a channel. The database decides what is due."""
