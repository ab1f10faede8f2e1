"""A task as an MCP server."""
