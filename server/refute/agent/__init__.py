"""The agents' door: the MCP server and hooks."""
