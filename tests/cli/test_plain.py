"""The quick reading of a command line agrees with Typer's, whenever it gives one."""

import functools
from importlib import import_module

import pytest
import typer
from hypothesis import given
from hypothesis import strategies as st

from swc.cli.app import COMMANDS
from swc.cli.plain import plain_arguments

WORDS = ["a.sw", "PASS", "", "json", "statewright", "{}", "-", "--", "--help", "--run=x", "-x", "--no-strict"]


@pytest.mark.parametrize(
    "name", ["check", "build", "start", "status", "send", "approve", "reject", "trust", "log"]
)
def test_a_plain_reading_is_typers(name):
    module, attribute = COMMANDS[name][0].split(":")
    function = getattr(import_module(f"swc.cli.{module}"), attribute)
    app = typer.Typer(add_completion=False)
    app.command()(functools.wraps(function)(lambda **arguments: arguments))
    command = typer.main.get_command(app)
    options = [each for parameter in command.params for each in parameter.opts if each.startswith("-")]
    read = []

    @given(
        st.lists(st.sampled_from(options) | st.sampled_from(WORDS[:6]) | st.sampled_from(WORDS), max_size=4)
    )
    def agree(words):
        if (arguments := plain_arguments(function, words)) is not None:
            read.append(words)
            assert arguments == command.main(list(words), standalone_mode=False)

    agree()

    assert read
