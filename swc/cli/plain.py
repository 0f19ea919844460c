"""Reading a plain command line straight from a command's Typer signature.

Typer loads pydantic to build any parameter, and that takes longer than most commands do. So a well-formed
line of strings and flags is read here. All else, help and every mistake included, is left to Typer.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, Literal, get_args, get_origin

import typer
from typer.models import ArgumentInfo, OptionInfo, ParamMeta
from typer.utils import get_params_from_function

_TEXTS = (str, str | None)
_LISTS = (list[str], list[str] | None)
_HARMLESS = ("default", "param_decls", "metavar", "help", "show_default")
_UNCONFIGURED = {OptionInfo: vars(typer.Option()), ArgumentInfo: vars(typer.Argument())}


def plain_arguments(command: Callable[..., object], words: Sequence[str]) -> dict[str, Any] | None:
    """Return what Typer would call `command` with, or None if only Typer can tell."""
    parameters = get_params_from_function(command).values()
    if not all(map(_is_plain, parameters)):
        return None
    options = {name: each for each in parameters for name in _option_names(each)}
    values = {each.name: each.default.default for each in parameters}
    rest, positional = iter(words), []
    for word in rest:
        if not word.startswith("-"):
            positional.append(word)
        elif word not in options or (value := _option_value(options[word], rest)) is None:
            return None
        else:
            values[options[word].name] = value
    for each in parameters:
        if isinstance(each.default, ArgumentInfo) and positional:
            taken = len(positional) if each.annotation in _LISTS else 1
            values[each.name] = positional[:] if each.annotation in _LISTS else positional[0]
            del positional[:taken]
    return None if positional or ... in values.values() else values


def _is_plain(parameter: ParamMeta) -> bool:
    usual, kind = _UNCONFIGURED.get(type(parameter.default)), parameter.annotation
    if usual is None or parameter.metadata:
        return False
    if any(value != usual[key] for key, value in vars(parameter.default).items() if key not in _HARMLESS):
        return False
    if isinstance(parameter.default, ArgumentInfo):
        return kind in _TEXTS or kind in _LISTS
    return (
        kind in _TEXTS or get_origin(kind) is Literal or (kind is bool and parameter.default.default is False)
    )


def _option_names(parameter: ParamMeta) -> Sequence[str]:
    if not isinstance(parameter.default, OptionInfo):
        return ()
    return parameter.default.param_decls or [f"--{parameter.name.replace('_', '-')}"]


def _option_value(option: ParamMeta, rest: Iterator[str]) -> str | bool | None:
    if option.annotation is bool:
        return True
    value = next(rest, None)
    return value if option.annotation in _TEXTS or value in get_args(option.annotation) else None
