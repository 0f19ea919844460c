"""The loop in which a local Ollama model works through a workflow."""
