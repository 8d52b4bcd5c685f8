"""Puts the tools on a server."""

import inspect
from pathlib import Path

from mcp.server import MCPServer
from mcp.types import ToolAnnotations

from refute import __version__
from refute.mcp.code import CodeTools
from refute.mcp.review import ReviewTools
from refute.mcp.worker import Worker

GUIDE = Path(__file__).parents[1] / "hooks" / "guide.md"


def new_server(worker: Worker, online: bool) -> MCPServer:
    instructions = GUIDE.read_text(encoding="utf-8")
    server = MCPServer(
        "refute", instructions=instructions, version=__version__, log_level="WARNING"
    )
    code, review = CodeTools(worker, online), ReviewTools(worker)
    # Clients may call a read-only tool unasked, so one that runs the user's code is not marked so.
    running = (code.contracts, code.probe)
    reviewing = (review.claims, review.testlint, review.score, review.clones)
    for tool in (code.check, code.describe, *running, *reviewing):
        hints = ToolAnnotations(
            read_only_hint=tool not in running,
            destructive_hint=False,
            open_world_hint=online and tool == code.check,
        )
        server.add_tool(tool, description=inspect.getdoc(tool), annotations=hints)
    return server
