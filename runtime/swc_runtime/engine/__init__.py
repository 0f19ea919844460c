"""The automaton, one step and one decision. Pure, and cheap to import: hooks load it on every call."""
