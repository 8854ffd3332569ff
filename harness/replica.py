"""The `duebook` command, but for a guarded client that reaches only loopback and trusts the CA in TEST_CA.

It also signs each push with its process id, so that a test knows which replica sent what.
"""

import os
from typing import Any

from duebook.cli import main
from duebook.network import guarded_client


async def _resolve(host: str) -> list[str]:
    return ["127.0.0.1"] if host.endswith(".test") else []


class _LoopbackClient(guarded_client.GuardedClient):
    def __init__(self) -> None:
        super().__init__(resolver=_resolve, ca=os.environ["TEST_CA"], address_rule=lambda address: address.is_loopback)

    async def request(self, method: str, url: str, **options: Any) -> guarded_client.Answer:
        options["headers"] = {**options.get("headers", {}), "X-Replica": str(os.getpid())}
        return await super().request(method, url, **options)


if __name__ == "__main__":
    guarded_client.GuardedClient = _LoopbackClient  # type: ignore[misc, assignment]
    main()
