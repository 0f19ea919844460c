"""Names, types, libraries and defaults: a tree to the engine's automaton."""
