"""What `duebook package` and `duebook sample` need for a listing in the assistants' directories."""
