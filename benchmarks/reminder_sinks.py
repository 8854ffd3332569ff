"""A push service and a mail server that only note when each message arrives, so that they cost the machine little.

They run in a process of their own, which prints a line for each message: its time of arrival, and whose it was.
"""

import asyncio
import re
import ssl
import sys
import time
from contextlib import suppress

import uvloop

_PUSH_ANSWER_SECONDS = 0.02  # as from a service nearby, so that many connections are in use
_ENDED = (asyncio.IncompleteReadError, OSError)


def _note(recipient: bytes) -> None:
    print("arrived", time.time(), re.findall(rb"\d+", recipient)[0].decode(), flush=True)


async def _take_pushes(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    with suppress(*_ENDED):
        while True:
            head = await reader.readuntil(b"\r\n\r\n")
            await reader.readexactly(int(re.findall(rb"(?i)content-length: (\d+)", head)[0]))
            _note(head)
            await asyncio.sleep(_PUSH_ANSWER_SECONDS)
            writer.write(b"HTTP/1.1 201 Created\r\nContent-Length: 0\r\n\r\n")
    writer.close()


async def _take_mail(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    recipient = b""
    writer.write(b"220 Ready\r\n")
    with suppress(*_ENDED):
        while not (line := await reader.readuntil(b"\r\n")).startswith(b"QUIT"):
            if line.startswith(b"RCPT"):
                recipient = line
            elif line.startswith(b"DATA"):
                writer.write(b"354 Go on\r\n")
                await reader.readuntil(b"\r\n.\r\n")
                _note(recipient)
            writer.write(b"250 OK\r\n")
    writer.close()


async def _serve(push_port: int, mail_port: int, certificate: str) -> None:
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate)
    await asyncio.start_server(_take_pushes, "127.0.0.1", push_port, ssl=tls)
    await (await asyncio.start_server(_take_mail, "127.0.0.1", mail_port)).serve_forever()


if __name__ == "__main__":
    uvloop.run(_serve(int(sys.argv[1]), int(sys.argv[2]), sys.argv[3]))
