"""`swc test`."""

import sys
from typing import Annotated

import typer

from swc.cli.compiling import collector_paused, files_or_exit, show
from swc.cli.options import PathsArgument
from swc.cli.output import complain, fail, say
from swc.compiler import Compilation
from swc.resolve.loader import Unreadable
from swc.scenarios import failure_diagnostic, play
from swc.sources import Sources, compile_file
from swc_runtime.terminal import one_line


def test(
    paths: PathsArgument = None,
    match: Annotated[
        str, typer.Option("--match", "-k", metavar="TEXT", help="Run only the tests whose name holds this.")
    ] = "",
) -> None:
    """Run the `test` blocks of workflows. No file is changed and no command is run.

    Exits with 1 if a test fails or a workflow has an error of syntax, names or types, and with 2 if a file
    cannot be read.
    """
    sources = Sources()
    results: list[bool] = []
    broken = unread = 0
    for file in files_or_exit(paths):
        try:
            with collector_paused():
                compilation = compile_file(file, sources, verify=False)
        except Unreadable as error:
            complain(str(error))
            unread += 1
            continue
        if compilation.ok:
            results += _run(compilation, match)
        else:
            show(compilation.errors, compilation.texts, sys.stdout)
            broken += 1

    failed = results.count(False)
    summary = f"{len(results) - failed} passed, {failed} failed" if results else "No tests ran"
    say(f"{summary}{f', {broken} not compiled' if broken else ''}.")
    if match and not (results or broken):
        fail(f"no test's name holds `{match}`")
    raise typer.Exit(2 if unread else int(bool(failed or broken)))


def _run(compilation: Compilation, match: str) -> list[bool]:
    program, results = compilation.program, []
    if program is None:
        return []
    for scenario in program.scenarios:
        if match not in scenario.name:
            continue
        failure = play(program.workflow, scenario)
        say(one_line(f"{'FAILED' if failure else 'ok':6} {compilation.file}: {scenario.name}"))
        if failure:
            show([failure_diagnostic(scenario, failure)], compilation.texts, sys.stdout)
        results.append(failure is None)
    return results
