"""What an assistant sees: the MCP server with its tools, resources and prompts, and /mcp."""
