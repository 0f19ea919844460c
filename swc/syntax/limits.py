"""How large and how deep a file may be. Past these it is `too-large`."""

MAX_CHARACTERS = 20_000_000
MAX_TOKENS = 2_000_000
"""Names, strings, numbers, signs, comments and line breaks. A state takes about 40."""

MAX_DEPTH = 64
"""Brackets and `not`, one inside another."""

MAX_DIGITS = 400

MAX_COMPARISONS = 10_000
"""In one condition, with each guard written out."""

MAX_INSTRUCTIONS = 200_000
"""Characters that one state tells the agent."""

MAX_COMMAND = 200_000
"""Characters in one command. Linux starts no shell with a longer argument."""

MAX_MISTAKES = 50
"""Past so many, the text is not a workflow with mistakes in it, and reading stops."""
