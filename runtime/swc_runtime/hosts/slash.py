"""`/swc start NAME` and `/swc status`, typed at a host's prompt.

A host can also send prompts of its own, so these have only the agent's rights: they replace no live run.
"""

import os

from swc_runtime.hosts.setup.files import Draft, SettingsError
from swc_runtime.hosts.setup.scaffold import scaffold
from swc_runtime.runs.service import Runs
from swc_runtime.runs.types import Caller, RunError


def obey(runs: Runs, caller: Caller, prompt: str) -> str | None:
    """Carry out the command that `prompt` begins with, and return what came of it."""
    command, *words = prompt.split()
    if command not in ("/swc", "/swc:swc"):
        return None
    if words[:1] == ["start"] and words[1:]:
        try:
            return _start(runs, caller, words[1])
        except (RunError, SettingsError) as error:
            return f"swc started nothing. {error}"
    if words[:1] == ["status"]:
        state = runs.get_state(caller)
        return f"swc: `{state['workflow']}` is in `{state['state']}`." if state else "swc: no run is live."
    return "swc: type `/swc start NAME [TASK]` or `/swc status`. Use a terminal for the other commands."


def _start(runs: Runs, caller: Caller, name: str) -> str:
    done = f"swc started `{name}`."
    if not os.path.isdir(os.path.join(runs.project.root, ".swc")):
        draft = Draft(runs.project.root)
        tests = scaffold(draft)
        draft.save()
        runs.trust_project()
        done += f" It first wrote the ready workflows to .swc/, with `{tests.command}` as the test command."
    if (held := runs.find(caller)) and held.is_final:
        runs.stop(caller, reason="a person prompted")
    try:
        runs.start(name, session=caller.session, by_person=False)
    except RunError:
        # The plugin's hook and the project's may both be acting on this prompt.
        held = runs.find(caller)
        if held is None or held.flow.name != name or held.transitions:
            raise
    return done
