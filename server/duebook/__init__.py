"""Duebook: the todo list that lives inside ChatGPT, Claude and Cursor."""

__version__ = "0.3.0"
