"""Agent hosts. An adapter turns a host's payload into a `Notice` and a `Reply` into the host's answer."""
