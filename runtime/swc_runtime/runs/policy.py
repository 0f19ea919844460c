"""The project's policy, for calls that no run governs. It is compiled whenever its files change."""

import os

from swc_runtime.engine.automaton import State
from swc_runtime.project import Project
from swc_runtime.runs.digests import path_stamp
from swc_runtime.runs.run import rules_of, with_rules
from swc_runtime.runs.store import Store
from swc_runtime.runs.types import Compiler


def project_policy(project: Project, compiler: Compiler, store: Store) -> State | None:
    """Return the policy's rules, or None if it has no `deny` or `ask`."""
    settings = path_stamp(project.config_file)
    if not settings and not os.path.islink(project.config_file):
        return None
    kept = store.policy(project.root)
    if kept is None or any(path_stamp(path) != stamp for path, stamp in kept["files"].items()):
        state, files = compiler.policy(project.root) if project.config().policy else (State(""), ())
        kept = {
            "name": state.name,
            "files": {**{path: path_stamp(path) for path in files}, project.config_file: settings},
            **rules_of(state),
        }
        with store.transaction(project.root, flush=False):
            store.put_policy(project.root, kept)
    return with_rules(State(kept["name"]), kept) if kept["ask"] or kept["deny"] else None
