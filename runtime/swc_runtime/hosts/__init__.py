"""Adapters between each agent host and the runs."""
