"""Changing todos in a draft."""
