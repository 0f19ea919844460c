"""Driving Claude Code or Codex through a run, with the model that each state wants."""
