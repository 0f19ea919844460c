"""One module for each diagnostic that reading and resolving can give. Its docstring is what users read."""
