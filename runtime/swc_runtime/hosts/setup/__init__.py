"""Putting the gate into each host's settings, taking it out again, and finding why it does not work."""
