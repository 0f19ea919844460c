"""How large and how deep a file may be. Past these it is `too-large`."""

MAX_CHARACTERS = 20_000_000
MAX_TOKENS = 2_000_000
"""Names, strings, numbers, signs, comments and line breaks. A state takes about 40."""

MAX_DEPTH = 64
"""Brackets and `not`, one inside another."""

MAX_DIGITS = 400

MAX_INSTRUCTIONS = 200_000
"""Characters that one state tells the agent."""
