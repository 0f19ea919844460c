"""Filling in what servers often leave out, so that one slip does not cost the whole server."""

import json

from swc_runtime.runs.types import Record


def mend(method: str, result: Record) -> Record:
    """Complete, in place, a server's `result` for `method`, and return it."""
    match method, result:
        case "tools/call", {"structuredContent": structured} if "content" not in result:
            result["content"] = [{"type": "text", "text": json.dumps(structured)}]
        case "tools/list", {"tools": list(tools)}:
            for tool in tools:
                if isinstance(tool, dict) and isinstance(schema := tool.get("inputSchema") or {}, dict):
                    tool["inputSchema"] = {"type": "object", **schema}
        case "initialize", _:
            # The gateway makes no use of what a server calls itself.
            result["serverInfo"] = {"name": "", "version": ""}
            result.setdefault("capabilities", {"tools": {}})
    return result
