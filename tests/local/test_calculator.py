import json
import sys

import pytest
from mcp import Client, StdioServerParameters

from tests.support import REPOSITORY, run_async

EXAMPLES = REPOSITORY / "examples"


@pytest.mark.slow
def test_the_calculator_answers_the_official_client():
    sample = json.loads((EXAMPLES / ".vscode/mcp.json").read_text())["servers"]["calculator"]
    server = StdioServerParameters(command=sys.executable, args=sample["args"][-1:], cwd=EXAMPLES)

    async def calculate():
        async with Client(server) as client:
            tools = [tool.name for tool in (await client.list_tools()).tools]
            results = {tool: (await client.call_tool(tool, {"a": 7, "b": 2})).structured_content for tool in tools}
            by_zero = await client.call_tool("divide", {"a": 1, "b": 0})
            overflow = await client.call_tool("multiply", {"a": 1e308, "b": 10})
            return results, by_zero, overflow

    results, by_zero, overflow = run_async(calculate())

    assert results == {
        "add": {"result": 9},
        "subtract": {"result": 5},
        "multiply": {"result": 14},
        "divide": {"result": 3.5},
    }
    assert by_zero.is_error and "Cannot divide by zero" in by_zero.content[0].text
    assert overflow.is_error and "too large" in overflow.content[0].text
