"""Where a run stands: as text for the agent, and as JSON for `swc_get_state` and `swc status`."""

from collections.abc import Iterator
from itertools import pairwise

from swc_runtime.engine.automaton import Line
from swc_runtime.engine.permissions import allowed_text
from swc_runtime.engine.situation import Worker, workers
from swc_runtime.engine.spending import left
from swc_runtime.engine.step import evidence_for
from swc_runtime.engine.wording import condition_text, rule_text, some_of, target_text, type_text, value_text
from swc_runtime.runs.run import Run
from swc_runtime.runs.types import Record
from swc_runtime.terminal import one_line

_FILES_SHOWN = 20


def state_record(run: Run, worker: Worker) -> Record:
    state, flow = worker.state, worker.workflow
    return {
        "run_id": run.id,
        "workflow": run.flow.name,
        "state": state.name,
        "status": run.status,
        "is_final": run.is_final,
        "enforced": run.is_enforced,
        "instructions": state.instructions,
        "allowed_tools": allowed_text(state),
        "denied_tools": list(map(rule_text, state.deny)),
        "transitions": [
            _transition(worker, event, line) for event, _, line in state.lines() if event is not None
        ],
        "limits_left": left(state.limits, run.visit(worker).usage),
        "claims": {name: type_text(datum) for name, datum in flow.data.items() if datum.kind == "claim"},
        "data": dict(worker.data),
        "notes": run.notes,
        "model": flow.model_of(state),
        "thinking": state.thinking,
        "env": dict(state.env),
        "hide": list(state.hide),
        "interrupt": worker.interrupt,
        "callee": None if flow is run.flow else flow.name,
        "branch": worker.branch,
        "branches": {
            each.branch: each.state.name for each in workers(run.flow, run.situation) if each.branch
        },
        "pending_approval": run.pending and pending_record(run.pending),
        "last_answer": run.answer,
        "transition_count": run.transitions,
        "session": run.session,
        "workdir": run.workdir,
    }


def pending_record(pending: Record) -> Record:
    """Return what a person is shown of something that waits for them."""
    return {key: value for key, value in pending.items() if key not in ("snapshot", "branch")}


def briefing_text(run: Run, worker: Worker) -> str:
    record = state_record(run, worker)
    if run.is_final:
        lock = " Only reading is allowed until a person's next prompt." if run.live else ""
        ending = f"The swc workflow `{run.flow.name}` has {run.status}, in `{record['state']}`.{lock}"
        return f"{ending}\n{record['instructions']}".rstrip()
    within = "".join(f", {key} `{record[key]}`" for key in ("branch", "callee", "interrupt") if record[key])
    lines = [f"The swc workflow `{run.flow.name}` is in `{record['state']}`{within}.", record["instructions"]]
    lines += [f"{label}: {text}." for label, text in facts(record).items()]
    lines += ["Send an event with swc_transition to move on:", *map(transition_text, record["transitions"])]
    if run.pending:
        lines.append(waiting_text(run.pending))
    elif run.answer and not run.answer["approved"]:
        lines.append(run.answer["message"])
    return "\n".join(filter(None, lines))


def facts(record: Record) -> dict[str, str]:
    """Word the rules and data of a `state_record`, by label, leaving out what is empty."""
    parts = {
        "Tools": record["allowed_tools"] or ["none"],
        "Denied": list(_unrepeated(record["denied_tools"])),
        "Limits left": [f"{count} {unit}" for unit, count in record["limits_left"].items()],
        "Data you may send": [f"{name} ({kind})" for name, kind in record["claims"].items()],
        "Data": [f"{name} = {value_text(value)[:200]}" for name, value in record["data"].items()],
        "Commands need": [f"{name}={value_text(value)}" for name, value in record["env"].items()],
    }
    return {label: ", ".join(items) for label, items in parts.items() if items}


def _unrepeated(rules: list[str]) -> Iterator[str]:
    """Give a list of scopes once where rules in a row share it, as `Edit` and `Write` often do."""
    for before, rule in pairwise(["", *rules]):
        tool, _, scopes = rule.partition("(")
        yield f"{tool}(the same)" if '", "' in scopes and scopes == before.partition("(")[2] else rule


def transition_text(transition: Record) -> str:
    text = f"  {transition['event']} -> {transition['target']}"
    if "needs" in transition:
        text += f" if {transition['needs']}"
    if "evidence" in transition:
        text += f" (swc runs {', '.join(f'`{command}`' for command in transition['evidence'].values())})"
    return text + (", once a person approves" if "approval" in transition else "")


def waiting_text(pending: Record) -> str:
    """Tell the agent why nothing can go on."""
    if pending["kind"] == "transition":
        what = f"{pending['event']} is waiting for a person's approval"
    else:
        what = f"The run is held. {pending['question']} A person must look at this"
    advice = "Every tool is refused until then, so tell them and stop."
    return f"{what}; they answer with `swc approve` or `swc reject`. {advice}"


def question_text(asked: Record) -> str:
    """Word one of `Runs.waiting`, with all that a person needs in order to answer."""
    lines = [f"[{asked['id']}] {one_line(asked['question'])}"]
    if asked["kind"] == "transition":
        lines.append(one_line(f"  {asked['event']}: {asked['from']} -> {asked['to']}"))
        for key, label in (("evidence", "measured"), ("data", "the agent says")):
            lines += [
                one_line(f"  {label}: {name} = {value_text(value)}") for name, value in asked[key].items()
            ]
        lines += [f"  | {line}" for output in asked["output"].values() for line in output.splitlines()]
    lines += [f"  {one_line(path)}" for path in asked.get("files", ())]
    return "\n".join(lines)


def files_text(paths: list[str]) -> str:
    return some_of(paths, _FILES_SHOWN)


def _transition(worker: Worker, event: str, line: Line) -> Record:
    record: Record = {"event": event, "target": target_text(line.target)}
    if line.condition is not None:
        record["needs"] = condition_text(line.condition)
    if evidence := evidence_for(worker.workflow, (line,)):
        record["evidence"] = {name: datum.command for name, datum in evidence.items()}
    if line.ask is not None:
        record["approval"] = True
    return record
