"""A call of one SQL function in `schema/`: JSON in, typed JSON out."""

from typing import Any, Generic, TypeVar

from msgspec import Raw, json

Result = TypeVar("Result")
# A function's name and its argument, encoded.
Call = tuple[str, Raw]
Rows = list[bytes | None]

# A little over the statement's timeout, so that Postgres gives up first when it can.
ANSWER_SECONDS = 11

encode = json.Encoder().encode


class Function(Generic[Result]):
    """Declared once, as `Function[Page]("read_page", Page)`. Only files in this package declare one."""

    def __init__(self, name: str, returns: Any = None) -> None:
        self.name, self._decode = name, json.Decoder(returns).decode

    def __call__(self, argument: object) -> Call:
        return self.name, Raw(encode(argument))

    def result(self, value: bytes | None) -> Result:
        result: Result = self._decode(value or b"null")
        return result
