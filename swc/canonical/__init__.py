"""The canonical JSON: its shape, JSON to a tree, and an automaton to JSON."""
