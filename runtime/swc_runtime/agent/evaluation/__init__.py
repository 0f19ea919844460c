"""Measuring models with and without a workflow."""
