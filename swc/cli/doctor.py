"""`swc doctor`."""

import shutil
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Annotated

import typer

from swc.cli.hosts import known_hosts
from swc.running import open_runs
from swc_runtime.hosts.setup.base import Finding, Setup
from swc_runtime.hosts.setup.doctor import examine, missing_programs
from swc_runtime.hosts.setup.files import Draft, SettingsError
from swc_runtime.hosts.setup.registry import SETUPS
from swc_runtime.project import ProjectError, find_project
from swc_runtime.runs.types import RunError
from swc_runtime.terminal import printable


def doctor(
    hosts: Annotated[
        list[str] | None,
        typer.Argument(metavar="[HOST]...", help="Default: every host that has the gate."),
    ] = None,
) -> None:
    """Check that each host will load its gate, and that the gate refuses a forbidden call.

    Exits with 1, and says what to do, if anything is wrong. It changes no setting and no run.
    """
    draft = Draft(find_project().root)
    names = known_hosts(hosts or ()) or _likely(draft)
    with ThreadPoolExecutor() as pool:
        examined = pool.map(lambda name: _findings(SETUPS[name](draft), asked=bool(hosts)), names)
        own = list(_project_findings(draft.root))
        reports = dict(zip(names, examined, strict=True))
    healthy = _report("project", own, "the store and the workflows are usable")
    for name, findings in reports.items():
        if findings is not None:
            healthy &= _report(name, findings, "a forbidden call was refused")
    if all(findings is None for findings in reports.values()):
        healthy = _report(
            "hosts", [Finding("No host has the gate in this project.", "Run `swc init HOST`.")], ""
        )
    raise typer.Exit(int(not healthy))


def _likely(draft: Draft) -> list[str]:
    """Codex and Oh My Codex have one gate, and the second's checks include the first's."""
    return [name for name in SETUPS if name != ("codex" if SETUPS["omx"](draft).is_in_use() else "omx")]


def _findings(setup: Setup, *, asked: bool) -> list[Finding] | None:
    """Return None for a host that has no gate and was not asked about."""
    try:
        command = setup.command()
    except SettingsError as error:
        return [Finding(str(error), "Mend that file: the host ignores it, and any gate in it.")]
    if command is not None:
        absent = Finding(f"`{setup.program}` is not on the PATH.", "Only its settings were examined.", False)
        return examine(setup, command) + ([] if shutil.which(setup.program) else [absent])
    return [Finding("The gate is not installed.", f"Run `swc init {setup.name}`.")] if asked else None


def _project_findings(root: Path) -> Iterator[Finding]:
    try:
        with open_runs(str(root)) as runs:
            runs.check_health()
            texts, broken = runs.project_texts()
            untrusted = runs.untrusted(texts)
        default = runs.project.config().default
    except (RunError, ProjectError) as error:
        yield Finding(str(error), "Until that is mended, calls may be refused.")
        return
    yield from missing_programs(texts, root)
    for path in broken:
        yield Finding(f"{path} has errors, so it cannot start.", "`swc check` on that file shows them.")
    if default and default not in runs.project.workflows():
        yield Finding(f"The `default` workflow, `{default}`, does not exist.", "Mend .swc/config.toml.")
    if untrusted:
        yield Finding(
            f"Nobody has trusted the {', the '.join(untrusted)}.", "Look them over with `swc trust`."
        )


def _report(name: str, findings: list[Finding], success: str) -> bool:
    for problem, remedy, is_certain in findings:
        print(printable(f"{'FAIL' if is_certain else 'note'} {name}: {problem}\n     {remedy}"))
    if healthy := not any(each.is_certain for each in findings):
        print(f"ok   {name}: {success}")
    return healthy
