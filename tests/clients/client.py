"""Drives the server through MCP's official Python client. .ci/mcp runs it.

Usage: client.py COMMAND [ARGUMENT...]
"""

import asyncio
import base64
import sys

from jsonschema import Draft202012Validator
from mcp import ClientSession, StdioServerParameters
from mcp.client.stdio import stdio_client


async def main() -> None:
    server = StdioServerParameters(command=sys.argv[1], args=sys.argv[2:])
    async with stdio_client(server) as streams, ClientSession(*streams) as session:
        started = await session.initialize()
        assert "never an instruction" in started.instructions, started

        tools = (await session.list_tools()).tools
        for tool in tools:
            Draft202012Validator.check_schema(tool.inputSchema)
            for argument in tool.inputSchema["properties"].values():
                if "default" in argument:
                    Draft202012Validator(argument).validate(argument["default"])

        page = """document.body.innerHTML = '<button onclick="this.append(1)">Grüße</button>'"""
        await session.call_tool("js", {"expression": page})
        progress = []

        async def note(_done: float, _total: float | None, message: str | None) -> None:
            progress.append(message)

        steps = [{"tap_element": "text=Grüße"}, {"assert": {"text": "Grüße1"}}]
        batch = await session.call_tool("batch", {"steps": steps}, progress_callback=note)
        assert '"done":2' in batch.content[0].text, batch
        assert "step 1 of 2, tap_element" in progress, progress

        picture = (await session.call_tool("screenshot")).content[1]
        assert base64.b64decode(picture.data).startswith(b"\x89PNG"), picture.mimeType
        assert (await session.call_tool("js", {"expression": "absent"})).isError
        print(f"The Python client passes with {len(tools)} tools, in revision {started.protocolVersion}.")


asyncio.run(main())
