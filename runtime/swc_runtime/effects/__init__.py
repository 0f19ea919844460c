"""From a tool call to what it would read, change and run."""
