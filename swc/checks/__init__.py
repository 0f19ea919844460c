"""One module for each diagnostic. Its docstring is the explanation that users read."""
