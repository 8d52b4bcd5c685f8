"""The MCP server. It alone knows the official SDK, which is an optional dependency."""
