"""`swc init`."""

import shutil
from typing import Annotated

import typer

from swc.cli.hosts import known_hosts
from swc.cli.output import fail
from swc.running import open_runs
from swc_runtime.hosts.setup.base import Setup
from swc_runtime.hosts.setup.doctor import missing_programs
from swc_runtime.hosts.setup.files import Draft, SettingsError
from swc_runtime.hosts.setup.registry import SETUPS
from swc_runtime.hosts.setup.scaffold import PROJECT_FILE, scaffold
from swc_runtime.hosts.setup.suites import Suite
from swc_runtime.project import find_project
from swc_runtime.runs.types import RunError
from swc_runtime.terminal import one_line, printable


def init(
    hosts: Annotated[
        list[str] | None,
        typer.Argument(metavar="[HOST]...", help=f"Any of {', '.join(SETUPS)}. Default: those in use."),
    ] = None,
    test: Annotated[
        str | None, typer.Option(metavar="COMMAND", help="The test command, in place of the one found.")
    ] = None,
    remove: Annotated[
        bool, typer.Option("--remove", help="Take swc out of the hosts' settings. .swc/ stays.")
    ] = False,
) -> None:
    """Write .swc/ with the ready workflows, and add swc's hooks and MCP server to each host's settings.

    Other settings are kept, and nothing is written unless every file can be read. It is safe to repeat.
    """
    draft = Draft(find_project().root)
    setups = [SETUPS[name](draft) for name in known_hosts(hosts or SETUPS)]
    try:
        if remove:
            _remove(draft, setups)
        else:
            _install(draft, [each for each in setups if hosts or each.is_in_use()], test)
    except (SettingsError, RunError) as error:
        fail(str(error))


def _remove(draft: Draft, setups: list[Setup]) -> None:
    for setup in setups:
        setup.remove()
    _save(draft)
    print("Your workflows in .swc/ are kept." if draft.changes else "There was nothing to remove.")


def _install(draft: Draft, setups: list[Setup], test: str | None) -> None:
    suite = scaffold(draft, test)
    for setup in setups:
        setup.install()
    _save(draft)
    if not draft.changes:
        print("The files are up to date.")
    if PROJECT_FILE in draft.changes:
        print(_told(suite))
    with open_runs(str(draft.root)) as runs:
        if trusted := runs.trust_project():
            print("swc may now run these itself:", *(f"  {one_line(text)}" for text in trusted), sep="\n")
    for missing in missing_programs(trusted, draft.root):
        print(missing.problem, missing.remedy)
    if not setups:
        print(f"No agent host was found. Name one to set it up: {', '.join(SETUPS)}.")
    if not shutil.which("swc"):
        print("`swc` is not on the PATH. Hosts refuse every call until it is.")
    for step in dict.fromkeys(setup.next_step for setup in setups if setup.next_step):
        print(step)
    print("Next: `swc doctor` checks the gate, and `swc start bugfix` starts a run.")


def _save(draft: Draft) -> None:
    verbs = {name: "Updated" if (draft.root / name).exists() else "Wrote" for name in draft.changes}
    draft.save()
    for name, text in draft.changes.items():
        print(f"{'Deleted' if text is None else verbs[name]} {name}")


def _told(suite: Suite) -> str:
    if suite.source is None:
        return f"No tests were found, so `{suite.command}` is assumed. `swc init --test COMMAND` changes it."
    return printable(f"The test command is `{suite.command}`, going by {suite.source}.")
