"""`swc rule`."""

from typing import Annotated

import typer

from swc.checks.catalogue import explanation, manual
from swc.cli.output import fail
from swc.diagnostics import ERRORS, WARNINGS
from swc.mistakes.undefined_name import nearest


def rule(
    code: Annotated[str | None, typer.Argument(metavar="[CODE]", help="Such as `dead-state`.")] = None,
    everything: Annotated[bool, typer.Option("--all", help="Print every explanation, as Markdown.")] = False,
) -> None:
    """Explain a diagnostic, with an example. With no code, list them."""
    severities = dict.fromkeys(ERRORS, "error") | dict.fromkeys(WARNINGS, "warning")
    if everything:
        print(manual(), end="")
    elif code is None:
        for each, severity in severities.items():
            print(f"{each:20} {severity:8} {explanation(each).summary}")
    elif code in severities:
        explained = explanation(code)
        print(f"{severities[code]}[{code}]: {explained.summary}\n\n{explained.body}")
    else:
        meant = nearest(code, severities)
        fail(
            f"no diagnostic is named `{code}`. "
            + (f"Did you mean `{meant}`?" if meant else "`swc rule` lists them.")
        )
