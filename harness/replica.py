"""The `duebook` command, but for a guarded client that reaches only loopback and trusts the CA in TEST_CA.

It also signs each push with its process id, so that a test knows which replica sent what.
"""

import os

from duebook.cli import main
from duebook.network import guarded_client


async def _resolve(host):
    return ["127.0.0.1"] if host.endswith(".test") else []


class _LoopbackClient(guarded_client.GuardedClient):
    def __init__(self):
        super().__init__(resolver=_resolve, ca=os.environ["TEST_CA"], address_rule=lambda address: address.is_loopback)

    async def request(self, method, url, *, headers, **rest):
        return await super().request(method, url, headers={**headers, "X-Replica": str(os.getpid())}, **rest)


guarded_client.GuardedClient = _LoopbackClient
main()
