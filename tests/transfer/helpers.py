def added(user, text, **arguments):
    """The titles of the todos that importing it adds."""
    return [task["title"] for task in user.call("import_todos", text=text, **arguments).tasks]
