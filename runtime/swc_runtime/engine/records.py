"""`NamedTuple`, but cheap to define.

The hook is a new process on every tool call and defines some seventy of these. `typing` checks each
annotation and compiles a constructor for each class; this compiles one for each number of fields. Type
checkers see `typing.NamedTuple`, and the tests hold the two against each other.
"""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from typing import NamedTuple as NamedTuple
else:
    from collections import namedtuple
    from functools import cache
    from types import FunctionType

    @cache
    def _template(size):
        return namedtuple("Template", [f"f{index}" for index in range(size)])

    class _Record(tuple):
        __slots__ = ()

        @classmethod
        def _make(cls, values):
            return cls(*values)

        def _replace(self, /, **changes):
            changed = tuple.__new__(type(self), map(changes.pop, self._fields, self))
            if changes:
                raise ValueError(f"Got unexpected field names: {list(changes)!r}")
            return changed

        def _asdict(self):
            return dict(zip(self._fields, self, strict=True))

        def __repr__(self):
            return f"{type(self).__name__}({', '.join(f'{k}={v!r}' for k, v in self._asdict().items())})"

        def __getnewargs__(self):
            return tuple(self)

    class _Definer(type):
        def __new__(cls, name, bases, body):
            record = type(name, (_Record,), {**body, "__slots__": ()})
            fields = record._fields = record.__match_args__ = tuple(record.__annotations__)
            record._field_defaults = {field: body[field] for field in fields if field in body}
            template = _template(len(fields))
            for field, getter in zip(fields, template._fields, strict=True):
                setattr(record, field, getattr(template, getter))
            new = template.__new__
            code = new.__code__.replace(co_varnames=("_cls", *fields))
            record.__new__ = FunctionType(code, new.__globals__, name, tuple(record._field_defaults.values()))
            return record

    NamedTuple = type.__new__(_Definer, "NamedTuple", (), {})
