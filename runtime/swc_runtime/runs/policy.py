"""The project's policy, for calls that no run governs. It is compiled whenever its files change."""

import os

from swc_runtime.engine.automaton import Rule, State
from swc_runtime.project import Project
from swc_runtime.runs.digests import file_stamp
from swc_runtime.runs.store import Store
from swc_runtime.runs.types import Compiler

_RULES = ("allow", "ask", "deny")


def project_policy(project: Project, compiler: Compiler, store: Store) -> State | None:
    """Return the policy's rules, or None if it has no `deny` or `ask`."""
    settings = _stamp(project.config_file)
    if not settings:
        return None
    kept = store.policy(project.root)
    if kept is None or any(_stamp(path) != stamp for path, stamp in kept["files"].items()):
        state, files = compiler.policy(project.root) if project.config().policy else (State(""), ())
        kept = {
            "name": state.name,
            "files": {**{path: _stamp(path) for path in files}, project.config_file: settings},
            **{kind: getattr(state, kind) for kind in _RULES},
        }
        with store.transaction(project.root, flush=False):
            store.put_policy(project.root, kept)
    allow, ask, deny = (tuple(Rule(tool, tuple(scopes)) for tool, scopes in kept[kind]) for kind in _RULES)
    return State(kept["name"], allow=allow, ask=ask, deny=deny) if ask or deny else None


def _stamp(path: str) -> str:
    try:
        return file_stamp(os.stat(path))
    except (FileNotFoundError, NotADirectoryError):
        return ""
