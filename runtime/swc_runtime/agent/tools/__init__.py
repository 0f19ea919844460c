"""The six built-in tools, under the names and arguments that Claude Code gives them."""
