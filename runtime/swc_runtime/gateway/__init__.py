"""The MCP gateway: swc's own tools, and other servers' as the current state allows."""
