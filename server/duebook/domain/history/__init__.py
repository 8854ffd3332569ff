"""What a draft changed: recorded, put in words, and undone."""
