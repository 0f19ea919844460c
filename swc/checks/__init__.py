"""One module for each diagnostic of a resolved workflow. Its docstring is what users read."""
