"""The OpenAPI description, generated from the catalogue."""

from typing import Any

from duebook import __version__
from duebook.mcp_server.arguments import Schema
from duebook.mcp_server.catalogue import CLOSED_TO_TOKENS, TOOLS
from duebook.mcp_server.definition import Tool
from duebook.mcp_server.outputs import STRING, record

API_TOOLS = {name: tool for name, tool in TOOLS.items() if tool.meta.get("ui", {}).get("visibility") != ["app"]}

_REFUSALS = {
    "400": "The body is not JSON, or a value is not of its argument's type.",
    "401": "The token is missing, or has ended.",
    "403": "The token's limits or the user's role do not allow this.",
    "413": "The body is too large.",
    "422": "The call was refused, and nothing was changed. The message says why.",
    "429": "Over the rate limit. Wait as long as Retry-After says.",
    "503": "Duebook is busy. Try again, unless the code is outcome_unknown: then the change may have been made.",
}


def request_schema(tool: Tool[Any]) -> Schema:
    return _with_nulls(tool.arguments.schema())


def _with_nulls(schema: Schema) -> Schema:
    """Generated clients send null for an argument that is not given."""
    if "items" in schema:
        return schema | {"items": _with_nulls(schema["items"])}
    if "properties" not in schema:
        return schema
    properties = {name: _with_nulls(each) for name, each in schema["properties"].items()}
    for name in properties.keys() - schema.get("required", ()):
        each = properties[name]
        properties[name] = (
            each | {"type": [each["type"], "null"]} | ({"enum": [*each["enum"], None]} if "enum" in each else {})
        )
    return schema | {"properties": properties}


def _json(schema: Schema) -> dict[str, Any]:
    return {"content": {"application/json": {"schema": schema}}}


def _operation(tool: Tool[Any]) -> dict[str, Any]:
    refusals = {status: {"$ref": f"#/components/responses/{status}"} for status in _REFUSALS}
    schema = request_schema(tool)
    return {
        "operationId": tool.name,
        "summary": tool.title,
        "description": tool.description,
        "requestBody": {"required": "required" in schema, **_json(schema)},
        "responses": {"200": {"description": tool.finished, **_json(tool.output)}, **refusals},
    }


def openapi_document(public_url: str) -> dict[str, Any]:
    refusal = _json({"$ref": "#/components/schemas/Refusal"})
    return {
        "openapi": "3.1.0",
        "info": {"title": "Duebook", "version": __version__, "description": "Make a personal token on /account."},
        "servers": [{"url": public_url}],
        "security": [{"personalToken": []}],
        "paths": {
            f"/api/{name}": {"post": _operation(tool)}
            for name, tool in API_TOOLS.items()
            if name not in CLOSED_TO_TOKENS
        },
        "components": {
            "securitySchemes": {"personalToken": {"type": "http", "scheme": "bearer"}},
            "schemas": {"Refusal": record({"code": STRING, "message": STRING})},
            "responses": {status: {"description": text, **refusal} for status, text in _REFUSALS.items()},
        },
    }
