"""Shell lines: parsed, expanded and followed, but never run."""
