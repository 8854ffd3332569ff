"""An account with a synchronous, thread-safe MCP client that speaks 2026-07-28 over HTTP."""

import itertools
import json
from dataclasses import dataclass

import jwt
from jsonschema import Draft202012Validator
from mcp.shared.inbound import NAME_BEARING_METHODS, encode_header_value

from duebook.auth.tokens import session_id_of
from tests.support.connections import reused_connection

PROTOCOL = "2026-07-28"

_ENVELOPE = {
    "io.modelcontextprotocol/protocolVersion": PROTOCOL,
    "io.modelcontextprotocol/clientCapabilities": {},
    "io.modelcontextprotocol/clientInfo": {"name": "duebook-tests", "version": "1"},
}
_request_ids = itertools.count(1)
_output_validators = {}


class RpcError(AssertionError):
    """The server answered with a JSON-RPC error."""

    def __init__(self, error):
        super().__init__(error)
        self.code, self.message = error["code"], error["message"]


@dataclass(frozen=True)
class Reply:
    data: dict
    text: str
    meta: dict

    @property
    def tasks(self):
        return self.data["tasks"]


class User:
    def __init__(self, http, mcp_url, token, server_url=None):
        """`server_url` is the login role's, which only `sql` needs."""
        self._http, self._mcp_url, self._server_url = http, mcp_url, server_url
        claims = jwt.decode(token, options={"verify_signature": False})
        self.token, self.id, self.email = token, claims["sub"], claims["email"]
        self.session_id = str(session_id_of(claims))

    def post(self, method, params=None):
        """The HTTP response to one request, whatever its status."""
        params = params or {}
        headers = {
            "Authorization": f"Bearer {self.token}",
            "Accept": "application/json, text/event-stream",
            "Content-Type": "application/json",
            "MCP-Protocol-Version": PROTOCOL,
            "Mcp-Method": method,
        }
        if name := params.get(NAME_BEARING_METHODS.get(method)):
            headers["Mcp-Name"] = encode_header_value(name)
        params = {**params, "_meta": {**_ENVELOPE, **params.get("_meta", {})}}
        body = {"jsonrpc": "2.0", "id": next(_request_ids), "method": method, "params": params}
        return self._http.post(self._mcp_url, content=json.dumps(body), headers=headers)

    def rpc(self, method, params=None):
        """The request's result; raises RpcError for a JSON-RPC error."""
        response = self.post(method, params)
        assert '"jsonrpc"' in response.text, f"HTTP {response.status_code}: {response.text}"
        message = response.json()
        if "error" in message:
            raise RpcError(message["error"])
        return message["result"]

    def call(self, tool, /, **arguments):
        """A call that must succeed, and match the tool's outputSchema."""
        result = self.rpc("tools/call", {"name": tool, "arguments": arguments})
        assert not result.get("isError"), f"{tool} failed: {_text(result)}"
        if not _output_validators:
            tools = self.rpc("tools/list")["tools"]
            _output_validators.update({each["name"]: Draft202012Validator(each["outputSchema"]) for each in tools})
        _output_validators[tool].validate(result["structuredContent"])
        return Reply(result["structuredContent"], _text(result), result.get("_meta", {}))

    def refused(self, tool, /, **arguments):
        """The text of a call that must fail."""
        result = self.rpc("tools/call", {"name": tool, "arguments": arguments})
        assert result.get("isError"), f"{tool} was not refused: {_text(result)}"
        return _text(result)

    def api(self, tool, /, **arguments):
        """The HTTP response of /api, whatever its status."""
        url = f"{self._mcp_url.removesuffix('/mcp')}/api/{tool}"
        return self._http.post(url, json=arguments, headers={"Authorization": f"Bearer {self.token}"})

    def sql(self, query, params=None):
        """Runs and commits as this user, under row-level security. Gives the rows, or the count of rows changed."""
        with reused_connection(self._server_url) as connection, connection.transaction():
            connection.execute("set local role authenticated")
            connection.execute("select set_config('request.jwt.claims', %s, true)", [json.dumps({"sub": self.id})])
            cursor = connection.execute(query, params)
            return cursor.fetchall() if cursor.description else cursor.rowcount


def _text(result):
    (block,) = result["content"]
    return block["text"]
