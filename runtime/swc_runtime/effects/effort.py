"""A bound on the work of reading one call, so that no input can hold up the gate.

Loops, braces and globs multiply each other, so limits on each would not do. Everything that can repeat is
charged to one account, in steps of about the same time.
"""

MAX_STEPS = 1_000_000

COMMAND = 100
FILE = 20
"""To look at a file, list a folder or resolve a path."""
GIT = 4_000
"""To ask git for a listing."""
WORD = 5
"""For a word, a quote, an expansion, or one folder of a path."""
CHARACTERS_A_STEP = 10


class Effort:
    def __init__(self) -> None:
        self.spent = 0

    def spend(self, steps: int) -> None:
        self.spent += steps
        if self.spent > MAX_STEPS:
            raise ValueError(f"it takes more than {MAX_STEPS:,} steps to follow; split it up")
