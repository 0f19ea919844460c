"""The runtime's `NamedTuple` behaves as `typing`'s does."""

import copy
import json
import pickle
import typing

import pytest

from swc_runtime.engine import records
from swc_runtime.engine.automaton import Return, Rule


def define(base):
    class Point(base):
        """A place."""

        x: int
        y: "int | None" = None
        count: tuple = ()

        @property
        def twice(self):
            return 2 * self.x

    return Point


def matched(point):
    match point(1, 2):
        case point(x, y=2):
            return x


USES = {
    "defaults": lambda point: point(1),
    "keywords": lambda point: point(y=2, x=1),
    "too few": lambda point: point(),
    "too many": lambda point: point(1, 2, 3, 4),
    "unknown keyword": lambda point: point(1, z=2),
    "attributes": lambda point: (point(3).x, point(3).count, point(3).twice, point.__doc__),
    "frozen": lambda point: setattr(point(1), "x", 2),
    "no new attribute": lambda point: setattr(point(1), "z", 2),
    "replace": lambda point: point(1)._replace(y=5),
    "replace unknown": lambda point: point(1)._replace(z=5),
    "make": lambda point: point._make([1, 2, 3]),
    "introspection": lambda point: (point._fields, point._field_defaults, point(1)._asdict()),
    "tuple": lambda point: (point(1) == (1, None, ()), hash(point(1, 2)), json.dumps(point(1))),
    "copy": lambda point: copy.deepcopy(point(1, 2)),
    "match": matched,
}


@pytest.mark.parametrize("use", USES)
def test_both_kinds_agree(use):
    def outcome(base):
        try:
            return repr(USES[use](define(base)))
        except (TypeError, ValueError, AttributeError):
            return "refused"

    assert outcome(records.NamedTuple) == outcome(typing.NamedTuple)


@pytest.mark.parametrize("record", [Rule("Bash", ("ls",)), Return()])
def test_a_record_survives_pickling(record):
    assert repr(pickle.loads(pickle.dumps(record))) == repr(record)
