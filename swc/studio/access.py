"""Whose token is whose."""

import secrets
import time

from swc_runtime.doorkeeper import sole_holder

_TICKET_SECONDS = 120


class Access:
    """One person's studio: a `token` that lasts as long as the process, and a `ticket` that works once.

    A browser is started with the ticket, because any program on the machine can read a command line.
    """

    def __init__(self, person: str) -> None:
        self.token = secrets.token_urlsafe(24)
        self.ticket = secrets.token_urlsafe(24)
        self._owner = sole_holder(self.token, person)
        self._unspent = {self.ticket: person}
        self._expiry = time.monotonic() + _TICKET_SECONDS

    def person(self, token: str) -> str | None:
        """Name the person whose token this is, for the log of their approvals."""
        if time.monotonic() > self._expiry:
            self._unspent.clear()
        return self._owner(token) or self._unspent.pop(token, None)
