"""The tokens of a team's people and agents. The store keeps only their hashes."""

import hashlib
import re
import secrets
import time
from typing import Literal, NamedTuple, TypeAlias

from swc_runtime.runs.store import Store
from swc_runtime.runs.types import RunError, UnclearRequest

Kind: TypeAlias = Literal["person", "agent"]

_AGENT_PREFIX = "swc_agent_"
_PREFIXES = ("swc_person_", _AGENT_PREFIX)
_NAME = re.compile(r"\w(?:[\w .@+'-]{0,98}[\w.])?")
_LOCK = "tokens"


class Holder(NamedTuple):
    """Whose a token is. Only a person may answer what waits for a person."""

    name: str
    is_person: bool


class Issued(NamedTuple):
    name: str
    kind: Kind
    created: float
    revoked: float | None


def is_issued(token: str) -> bool:
    """Tell whether `token` has the shape that `issue` gives, so that only the store may vouch for it."""
    return token.startswith(_PREFIXES)


def is_agents(token: str) -> bool:
    """Tell whether a token that the store has vouched for is an agent's."""
    return token.startswith(_AGENT_PREFIX)


def holder_of(store: Store, token: str) -> Holder | None:
    """Say whose `token` is, unless it is unknown or revoked. Nothing is cached, so revoking acts at once."""
    if not is_issued(token):
        return None
    rows = store.query("SELECT name, kind FROM tokens WHERE digest = ? AND revoked IS NULL", _hash(token))
    return next((Holder(name, kind == "person") for name, kind in rows), None)


def issue(store: Store, name: str, kind: Kind) -> str:
    """Make a token for `name`, and return it, for the only time."""
    if not _NAME.fullmatch(name):
        raise UnclearRequest("A name has at most 100 letters, digits, inner spaces and any of _ . @ + ' -")
    token = f"swc_{kind}_{secrets.token_urlsafe(32)}"
    with store.transaction(_LOCK):
        for earlier in _named(store, name):
            if earlier.revoked is None:
                raise RunError(f"`{earlier.name}` has a token. To replace it, run `swc token revoke` first.")
            if earlier.kind != kind:
                # The log and MCP sessions know a holder by name alone.
                raise RunError(f"`{earlier.name}` was the name of a token of another kind. Choose a new one.")
        store.insert("tokens", (_hash(token), name, kind, time.time(), None))
    return token


def revoke(store: Store, name: str) -> None:
    with store.transaction(_LOCK):
        valid = next((each for each in _named(store, name) if each.revoked is None), None)
        if valid is None:
            raise UnclearRequest(f"`{name}` has no token to revoke. `swc token list` shows who has.")
        sql = "UPDATE tokens SET revoked = ? WHERE name = ? AND revoked IS NULL"
        store.query(sql, time.time(), valid.name)


def issued(store: Store) -> list[Issued]:
    """List every token ever made, oldest first."""
    rows = store.query("SELECT name, kind, created, revoked FROM tokens ORDER BY created")
    return [Issued(*row) for row in rows]


def _named(store: Store, name: str) -> list[Issued]:
    return [each for each in issued(store) if each.name.casefold() == name.casefold()]


def _hash(token: str) -> str:
    # A token is 256 random bits, so a salt or a slow hash would add nothing.
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
