"""Stored runs, and the one service through which they change."""
