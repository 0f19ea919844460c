"""Some run breaks this `prove` line.

The diagnostic shows a shortest such run, which has been replayed on the engine. A common cause is an edit
after the tests: evidence and approvals lapse in every state that can change files.

```sw error
workflow fix

evidence tests_pass = "pytest -q"
on GIVE_UP -> failed
state testing { on PASS -> polishing if tests_pass }
state polishing {
  allow Edit
  on DONE -> done
}
final done
failure failed
prove done requires tests_pass
```

Measure after the last edit:

```sw
workflow fix

evidence tests_pass = "pytest -q"
on GIVE_UP -> failed
state testing { on PASS -> polishing if tests_pass }
state polishing {
  allow Edit
  on DONE -> done if tests_pass
}
final done
failure failed
prove done requires tests_pass
```
"""

from swc.diagnostics import Diagnostic, Label
from swc.program import APPROVED, Program, Proof
from swc.verify.analysis import Analysis
from swc.verify.ending import read_after_end
from swc.verify.handover import bad_handover, started_with
from swc.verify.proofs import find_violation
from swc.verify.refutation import Refutation, refute
from swc.verify.replay import UNCONFIRMED, Replay
from swc.verify.report import Undecided
from swc.verify.termination import find_lasso
from swc_runtime.engine.conditions import comparisons
from swc_runtime.engine.wording import value_text


def check(analysis: Analysis, proof: Proof) -> Diagnostic | None:
    """Return the refutation of `proof`. None means that it is proved."""
    if proof.form == "terminates":
        return _endless(analysis, proof)
    violation = find_violation(analysis.model, proof)
    if violation is None:
        return _unlocked(analysis, proof)
    refuted = refute(analysis.program, proof, violation)
    cause, help = _explain(proof, refuted)
    message = f"`{proof.text}` does not hold: {cause}"
    return Diagnostic("property-violated", proof.span, message, help, refuted.state, refuted.trace)


def check_call(caller: Program, name: str, proof: Proof) -> Diagnostic | None:
    """Return a run in which `caller` starts its callee `name` with claims that break the callee's `proof`."""
    handover = bad_handover(caller, name, proof)
    if handover is None:
        return None
    callee = caller.callees[name]
    started = check(Analysis(started_with(callee, handover.claims)._replace(proofs=(proof,))), proof)
    if started is None:
        raise Undecided(UNCONFIRMED)
    if check(Analysis(callee._replace(proofs=(proof,))), proof):
        return None  # It fails whoever calls it, which the callee's own check reports.
    call = handover.trace[-1]
    inside = (step._replace(workflow=callee.workflow.name, branch=call.branch) for step in started.trace)
    return Diagnostic(
        "property-violated",
        call.span or caller.spans.name,
        f"this call can start `{name}` with {value_text(dict(handover.claims))}, and then {started.message}",
        f"guard this line, pass other values in `with`, or begin `{name}` with a state that checks them",
        call.state,
        (*handover.trace, *(step._replace(span=None) for step in inside)),
        labels=(Label(proof.span, f"`{name}` promises this"),),
    )


def _unlocked(analysis: Analysis, proof: Proof) -> Diagnostic | None:
    if proof.form != "never" or proof.subject is None:
        return None
    trace = read_after_end(analysis.model, analysis.program, proof.subject)
    if trace is None:
        return None
    end = trace[-1]
    ended = f"the branch `{end.branch}` has ended" if end.branch else f"the run has ended in `{end.state}`"
    message = f"`{proof.text}` does not hold: once {ended}, it admits {end.call}"
    help = "the agent may still read after the end, so deny these files at top level"
    return Diagnostic("property-violated", proof.span, message, help, end.state, trace)


def _endless(analysis: Analysis, proof: Proof) -> Diagnostic | None:
    lasso = find_lasso(analysis.model)
    if lasso is None:
        return None
    replay = Replay(lasso.model, analysis.program).follow(lasso.lead)
    begins = len(replay.trace)
    trace = list(replay.follow(lasso.loop).trace)
    # The engine must take the turn a second time from where the first one left it.
    replay.follow(lasso.loop)
    turn = len(trace) - begins
    steps = "this step" if turn == 1 else f"the last {turn} steps"
    trace[-1] = trace[-1]._replace(note=f"{steps} can be repeated for ever")
    state = trace[begins].state
    return Diagnostic(
        "property-violated",
        proof.span,
        f"`terminates` does not hold: a run can come back to `{state}` for ever",
        "bound the loop with a var, as in `if tries < 3 set tries += 1`",
        state,
        tuple(trace),
    )


def _explain(proof: Proof, refuted: Refutation) -> tuple[str, str]:
    """Say what goes wrong, and how it might be mended."""
    subject, other, state = proof.subject, proof.other, refuted.state
    is_tool = subject is not None and subject.kind == "tool"
    if is_tool:
        what = f"`{state}` admits {refuted.trace[-1].call}"
    elif subject is not None and subject.kind == "approval":
        what = f"a person can say yes in `{state}`"
    else:
        what = f"a run can enter `{state}`"
    if proof.condition is not None:
        return f"{what} while {_facts(proof, refuted)}", _mend_condition(refuted)
    close = f"deny it in `{state}`, or close this run off" if is_tool else "close this run off"
    if other is None:
        return what, close
    if proof.form == "never-after":
        return f"{what} after `{other.text}`", close
    if other.kind == "approval":
        return f"{what} before anyone has said yes", "add `ask` to a line that every such run must take"
    return f"{what} before it has been through `{other.text}`", f"lead this run through `{other.text}`"


def _facts(proof: Proof, refuted: Refutation) -> str:
    def fact(name: str) -> str:
        if name in refuted.unknown:
            return f"{name} is not known"
        return f"{name} is {value_text(refuted.facts[name]) if name in refuted.facts else 'unset'}"

    return " and ".join(map(fact, dict.fromkeys(each.name for each in comparisons(proof.condition))))


def _mend_condition(refuted: Refutation) -> str:
    unapproved = refuted.facts.get(APPROVED) is False
    if refuted.lapsed_in is not None and (refuted.unknown or unapproved):
        again = f"check `{refuted.unknown[0]}`" if refuted.unknown else "`ask`"
        return f"files can change in {refuted.lapsed_in}, so {again} again on a line after it"
    if refuted.unknown:
        return f"guard the way there with `{refuted.unknown[0]}`, so that it is measured"
    return "add `ask` to the way there" if unapproved else "guard the way there with this condition"
