"""The canonical JSON: the automaton written as it, its shape and schema, and the way back to a tree."""
