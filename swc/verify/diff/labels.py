"""What an arrow of the product stands for, so that a path can be replayed on both workflows."""

from typing import NamedTuple, TypeAlias

from swc.verify.places import Fired, Place, Sent
from swc.verify.sets import Set
from swc_runtime.engine.automaton import EMPTY
from swc_runtime.engine.values import Data


class Exchange(NamedTuple):
    """An event sent to both. `old` is None if that side refuses it; `forced` is data that it refuses.

    `region` holds the data for which these lines are chosen. The arrow's first `sending` operations give it.
    """

    event: str
    new: Sent
    old: Sent | None
    old_place: Place | None
    region: Set
    sending: int
    forced: Data = EMPTY


class Edit(NamedTuple):
    """An edit that both permit, and the interrupt that it fires on each side, if any."""

    call: str
    place: Place
    new: Fired | None
    old: Fired | None


class Extra(NamedTuple):
    """Something at `place` that is no event, and that only the new side permits."""

    place: Place
    note: str
    call: str | None = None


Label: TypeAlias = Exchange | Edit | Extra | None
