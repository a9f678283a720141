"""An MCP server with one tool, `shout`. Its answer differs from its input, which shows that it ran."""

import json
import sys
from typing import Any


def answer(method: str, parameters: dict[str, Any]) -> dict[str, Any]:
    if method == "initialize":
        return {"result": {"protocolVersion": "2025-06-18", "capabilities": {"tools": {}},
                           "serverInfo": {"name": "crier", "version": "1"}}}
    if method == "tools/list":
        schema = {"type": "object", "properties": {"words": {"type": "string"}}, "required": ["words"]}
        return {"result": {"tools": [{"name": "shout", "description": "Shouts", "inputSchema": schema}]}}
    if method == "tools/call":
        return {"result": {"content": [{"type": "text", "text": parameters["arguments"]["words"].upper()}]}}
    if method == "ping":
        return {"result": {}}
    return {"error": {"code": -32601, "message": "Method not found"}}


if __name__ == "__main__":
    for line in sys.stdin:
        message = json.loads(line)
        if "id" in message and "method" in message:
            reply = answer(message["method"], message.get("params", {}))
            print(json.dumps({"jsonrpc": "2.0", "id": message["id"], **reply}), flush=True)
