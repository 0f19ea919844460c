"""From a counterexample to a `test` block."""

from collections.abc import Iterator, Sequence

from swc.diagnostics import Step
from swc.syntax import tree
from swc.syntax.parser import parse


def replaying(title: str, trace: Sequence[Step]) -> tree.Scenario:
    """Tell the run as it goes today."""
    return tree.Scenario(tree.Text(title), tuple(action for step in trace for action in _actions(step)))


def forbidding(title: str, trace: Sequence[Step]) -> tree.Scenario:
    """Tell the run with its last step refused: a test that fails until the workflow is mended."""
    actions = list(replaying(title, trace).actions)
    if actions and isinstance(actions[-1], tree.Answer):
        actions.pop()
    match actions.pop() if actions else None:
        case tree.Send() as send:
            actions.append(send._replace(to=None, refused=True))
        case tree.Attempt(call=call):
            actions.append(tree.Attempt(False, call))
    return tree.Scenario(tree.Text(title), tuple(actions))


def _actions(step: Step) -> Iterator[tree.Action]:
    # A step into a fork ends in several states, of which a test names one.
    to = None if step.to is None else tree.Name(step.to.split(", ")[0])
    now = None if step.approved else to
    for name, value in step.evidence.items():
        yield tree.Given(tree.Name(name), tree.Value(value))
    if step.event is not None:
        yield tree.Send(tree.Name(step.event), tree.Value(dict(step.data)) if step.data else None, now)
    elif step.call is not None and (call := _call(step.call)):
        yield tree.Attempt(True, call, now)
    else:
        return
    if step.approved:
        yield tree.Answer(True, to)


def _call(words: str) -> tree.Tool | None:
    """Read a step's call, which may be followed by the file that it changes."""
    for text in (words, words.rpartition(" changing ")[0]):
        match parse(f"allow {text}", "")[0].statements:
            case (tree.Permission(tools=(tool,)),):
                return tool
    return None
