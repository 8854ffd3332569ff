"""Every error that Duebook raises on purpose, by who can mend it."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Self


class DuebookError(Exception):
    """Its text is English, and safe to show to whoever made the request.

    A rule raises it with `of`, by a code. A parser or an interface may give its own sentence, and then the app, which
    needs the person's language, words only the code.
    """

    code = "refused"

    def __init__(self, text: str = "", code: str | None = None, /, **params: Any) -> None:
        from duebook.domain.messages import Message  # every command imports this file, and most raise nothing

        super().__init__(text)
        self.code = code or self.code
        self.message, self.for_model = Message(self.code, **params), text

    @classmethod
    def of(cls, code: str, /, **params: Any) -> Self:
        return cls().saying(code, **params)

    def saying(self, code: str, /, **params: Any) -> Self:
        from duebook.domain.messages import Message, templates

        self.code, self.message = code, Message(code, **params)
        self.for_model = self.message.words("model")
        self.args = (self.message.words("en") if code in templates("en") else self.for_model,)
        return self


class Refused(DuebookError):
    """The user or their assistant can mend this; nothing was changed."""


class BadDate(Refused):
    """Whoever sent it may first need to know today's date."""

    code = "bad_date"


class BadRepeat(Refused):
    code = "bad_repeat"


class SessionEnded(DuebookError):
    """The token is bad or its session is over: sign in again."""


class Unavailable(DuebookError):
    """Postgres or Auth did not answer in time: try again."""

    code = "unavailable"


class SetupError(DuebookError):
    """The operator can mend this."""


@contextmanager
def about_item(batch: str, index: int, size: int) -> Iterator[None]:
    """Make a refusal say which item of a batch it is about."""
    try:
        yield
    except Refused as refusal:
        if size > 1:
            refusal.for_model = f"Nothing was changed, because of {batch}[{index}]: {refusal.for_model}"
        raise
