"""Repeat rules, and the dates that they give."""
