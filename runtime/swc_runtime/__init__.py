"""Enforces compiled workflows."""
