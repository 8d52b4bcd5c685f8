"""Serves the tools on standard input and output."""

import asyncio
import json
from pathlib import Path
from typing import Annotated, Any

from mcp import types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, create_model

from refute import __version__
from refute.commands.workers.pool import Listener, Pool
from refute.commands.workers.process import Choice
from refute.finding import RefuteError
from refute.mcp.tools import TOOLS, Tool, call

GUIDE = Path(__file__).parents[1] / "hooks" / "guide.md"
OUTPUT = {
    "type": "object",
    "properties": {"summary": {"type": "string"}, "truncated": {"type": "boolean"}},
    "required": ["summary", "truncated"],
}


class ToolServer:
    def __init__(self, choice: Choice, online: bool) -> None:
        self._choice, self._online = choice, online
        self._models = {name: _arguments_model(name, tool) for name, tool in TOOLS.items()}
        self._pool = Pool()
        self._turn = asyncio.Lock()
        """One call at a time, so that all use the one process whose answers are warm."""

    async def serve(self) -> None:
        server = Server(
            "refute",
            version=__version__,
            instructions=GUIDE.read_text(encoding="utf-8"),
            on_list_tools=self._list,
            on_call_tool=self._call,
        )
        try:
            async with stdio_server() as (reading, writing):
                await server.run(reading, writing, server.create_initialization_options())
        finally:
            self._pool.close()

    async def _list(self, *_: object) -> types.ListToolsResult:
        tools = [
            types.Tool(
                name=name,
                description=tool.description,
                input_schema=self._models[name].model_json_schema(),
                output_schema=OUTPUT,
                annotations=types.ToolAnnotations(
                    read_only_hint=not tool.runs_code,
                    destructive_hint=False,
                    open_world_hint=self._online and name == "check",
                ),
            )
            for name, tool in TOOLS.items()
        ]
        return types.ListToolsResult(tools=tools)

    async def _call(
        self, context: ServerRequestContext[Any], params: types.CallToolRequestParams
    ) -> types.CallToolResult:
        loop = asyncio.get_running_loop()
        listener = Listener(lambda *step: loop.create_task(context.session.report_progress(*step)))
        try:
            arguments = self._arguments(params.name, params.arguments or {})
            async with self._turn:
                result = await self._pool.run(
                    self._choice, listener, call, params.name, arguments, self._online
                )
        except RefuteError as error:
            return types.CallToolResult(content=[types.TextContent(text=str(error))], is_error=True)
        text = types.TextContent(text=json.dumps(result, ensure_ascii=False))
        return types.CallToolResult(content=[text], structured_content=result)

    def _arguments(self, name: str, sent: dict[str, Any]) -> dict[str, Any]:
        """Models send null or "" for what they mean to leave out."""
        if name not in TOOLS:
            raise RefuteError(f"there is no tool `{name}`; there are {', '.join(TOOLS)}")
        given = {key: value for key, value in sent.items() if value not in (None, "")}
        try:
            return self._models[name].model_validate(given).model_dump(exclude_unset=True)
        except ValidationError as error:
            faults = "; ".join(f"`{fault['loc'][0]}`: {fault['msg']}" for fault in error.errors())
            known = ", ".join(TOOLS[name].arguments)
            raise RefuteError(f"{faults}. The arguments of `{name}` are {known}.") from error


def _arguments_model(name: str, tool: Tool) -> type[BaseModel]:
    parameters = {parameter.name: parameter for parameter in tool.command.parameters()}
    fields: dict[str, Any] = {}
    for argument, help in tool.arguments.items():
        if argument in ("path", "code"):
            fields[argument] = (str, Field("", description=help))
            continue
        parameter = parameters[argument]
        kind: Any = parameter.type
        if parse := parameter.option.parse:
            kind = Annotated[kind, BeforeValidator(lambda value, parse=parse: parse(str(value)))]
        is_required = parameter.is_required or argument in tool.required
        default = ... if is_required else "" if parameter.default is None else parameter.default
        described = Field(default, description=help or parameter.option.help)
        fields[argument] = (list[kind] if parameter.is_repeated else kind, described)
    return create_model(name, __config__=ConfigDict(extra="forbid"), **fields)
