"""What the log may say: no hidden variable's value, and nothing as long as a file's contents."""

import os
import re
from collections.abc import Sequence
from functools import lru_cache

from swc_runtime.engine.automaton import State
from swc_runtime.engine.permissions import is_hidden, permissions_of
from swc_runtime.engine.wording import shortened

MASK = "[hidden]"
CREDENTIALS = ("SWC_STORE", "SWC_TOKEN")
"""swc's own secrets, which no process that it starts is given."""
_LONGEST_TEXT = 600
_LONGEST_LIST = 50
# Masking a value such as `1` or `on` would garble every line, and so give it away.
_SHORTEST_SECRET = 4
# The same goes for a password such as `postgres`, so a short one is masked only as a part of its URL.
_PASSWORD = r"(?:(?<=:)[^/@:]{9,}(?=@)|(?<=password=)[^&]{9,})"


class Secrets:
    """The values that variables matching `patterns`, and `CREDENTIALS`, have in this process."""

    def __init__(self, patterns: Sequence[str]) -> None:
        self._hider = State("", hide=tuple(patterns))
        names = _hidden_names(self._hider.hide, tuple(os.environ)) if patterns else ()
        values = {os.environ.get(name, "") for name in (*names, *CREDENTIALS)}
        if store := os.environ.get("SWC_STORE"):
            values.update(re.findall(_PASSWORD, store))
        self._values = sorted((each for each in values if len(each) >= _SHORTEST_SECRET), key=len)[::-1]

    def masked(self, text: str) -> str:
        """Replace each hidden value in `text`, and whatever it assigns to a hidden variable."""
        for value in self._values:
            text = text.replace(value, MASK)
        if self._hider.hide and "=" in text:
            text = re.sub(r"""\b(\w+)=(?:"[^"]*"|'[^']*'|[^\s`])+""", self._assignment, text)
        return text

    def brief(self, value: object) -> object:
        """Return a JSON value masked, and with long texts and lists cut short."""
        if isinstance(value, str):
            return shortened(self.masked(value), _LONGEST_TEXT)
        if isinstance(value, dict):
            return {self.brief(key): self.brief(value[key]) for key in list(value)[:_LONGEST_LIST]}
        if isinstance(value, list | tuple):
            return [self.brief(each) for each in value[:_LONGEST_LIST]]
        return value

    def _assignment(self, match: re.Match[str]) -> str:
        name = match[1]
        return f"{name}={MASK}" if is_hidden(self._hider, name) else match[0]


@lru_cache(16)
def _hidden_names(patterns: tuple[str, ...], names: tuple[str, ...]) -> list[str]:
    return list(filter(permissions_of(State("", hide=patterns)).hides, names))
