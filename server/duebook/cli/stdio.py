"""`duebook stdio`"""

from duebook.cli.options import UserOption
from duebook.local import LOCAL_USER


def command(user: UserOption = LOCAL_USER) -> None:
    """Serve the tools over stdio, for Claude Desktop, Cursor and VS Code. The todos are those of `duebook dev`."""
    import asyncio
    import signal

    from duebook.local.folders import data_folder
    from duebook.local.stdio_server import serve_stdio
    from duebook.logs import configure_logging

    # The SDK reads stdin on a thread that cannot be interrupted, so Python's own handler would wait for a line.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    configure_logging()
    asyncio.run(serve_stdio(data_folder(), user))
