"""What refute can be asked to do. The CLI, the language server and MCP are adapters over these.

Nothing is imported here, so that a front end loads only the command that runs.
"""
