"""/api: the tools over plain HTTP, for scripts that hold a personal token."""
