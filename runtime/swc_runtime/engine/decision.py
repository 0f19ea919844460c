"""The one decision: may this call run? Hooks, the gateway, the agent loop, tests and proofs all ask here."""

from collections.abc import Iterable, Sequence
from typing import Literal

from swc_runtime.engine.automaton import Interrupt, Limits, Rule, State, Workflow
from swc_runtime.engine.effects import SOMEWHERE, Change, Command, Effects, Reading, Site
from swc_runtime.engine.permissions import Permissions, Verdict, path_set, permissions_of, policy_permissions
from swc_runtime.engine.protected import CACHES, is_protected
from swc_runtime.engine.records import NamedTuple
from swc_runtime.engine.refusals import events_text, refusal_text, verdict_text
from swc_runtime.engine.rulings import Ruling, is_scratch, quoted, rule_on, rule_on_change, too_many
from swc_runtime.engine.spending import UNUSED, Cost, Overrun, Usage, spend
from swc_runtime.engine.tools import READERS, always_passes

_ONE_CALL = Cost()


class Decision(NamedTuple):
    """`reason` is the whole text for the agent, and `rule` the line that decided, if one did.

    If the call is admitted, `usage` is the visit's new total, and the interrupt `fires` once it has run.
    `watch` says that it runs a command which may change files unseen, so the work tree must be compared.
    """

    verdict: Verdict
    reason: str = ""
    rule: str = ""
    usage: Usage = UNUSED
    fires: str | None = None
    watch: bool = False


class Found(NamedTuple):
    """A file that differs after a command. A new, removed or renamed one is a `write`."""

    path: str
    how: Literal["edit", "write"]
    lines: int | None = None
    tracked: bool = True


def decide(
    state: State,
    effects: Effects,
    usage: Usage = UNUSED,
    *,
    flow: Workflow | None = None,
    interrupt: str | None = None,
) -> Decision:
    """Judge a call. `flow` gives the interrupts and the way on; `interrupt` is the one under way, if any."""
    if always_passes(effects.tool):
        return Decision("allow", usage=usage)
    if state.kind != "working":
        return _decide_after_end(state, effects, usage, flow)
    permissions = permissions_of(state, effects.site)
    ruling = rule_on(permissions, effects)
    if ruling.verdict == "deny":
        return _refuse(ruling, state, effects, usage, flow)
    interrupts = () if flow is None else flow.interrupts
    cost = _cost(permissions, state.limits, interrupts, effects) if effects.parts else _ONE_CALL
    if isinstance(cost, Ruling):
        return _refuse(cost, state, effects, usage, flow)
    watch = any(map(_is_watched, effects.parts))
    return _admit(state, ruling, cost, usage, effects.site, flow, interrupt, watch)


def decide_by_policy(policy: State, effects: Effects) -> Decision:
    """Judge a call with no run, by the `deny` and `ask` lines of the project's policy alone."""
    if always_passes(effects.tool):
        return Decision("allow")
    ruling = rule_on(policy_permissions(policy, effects.site), effects)
    if ruling.verdict == "allow":
        return Decision("allow")
    return Decision(ruling.verdict, verdict_text(ruling, "in this project"), ruling.rule)


def decide_found(
    state: State,
    found: Iterable[Found],
    usage: Usage = UNUSED,
    *,
    flow: Workflow | None = None,
    interrupt: str | None = None,
    site: Site = SOMEWHERE,
    approved: bool = False,
) -> tuple[Decision, list[str]]:
    """Judge what a command turned out to change, and list the files that a person must look at.

    The verdict is `allow` or `deny`. With `approved`, a person said yes to the command, which meets an `ask`.
    """
    permissions = permissions_of(state, site)
    interrupts = () if flow is None else flow.interrupts
    edits = [each for each in found if each.tracked or _matters(permissions, interrupts, each.path)]
    usable = [*permissions.entries("allow"), *(permissions.entries("ask") if approved else ())]
    listed = any(entry in usable for entry in permissions.rewriting_entries)
    offences = {
        each.path: ruling
        for each in edits
        for ruling in rule_on_change(permissions, "Bash", Change(each.path, each.how), listed)
        if ruling.verdict == "deny" or (ruling.verdict == "ask" and not approved)
    }
    for ruling in offences.values():
        return Decision("deny", verdict_text(ruling, f"in `{state.name}`"), ruling.rule, usage), [*offences]
    paths = [each.path for each in edits]
    cost = Cost(0, paths, sum(each.lines or 0 for each in edits))
    decision = _admit(state, Ruling("allow"), cost, usage, site, flow, interrupt)
    return decision, paths if decision.verdict == "deny" else []


def reading_after(first: State, last: State) -> State:
    """Return what may be read once a run has ended from `last`. Ending lifts no restriction on reading.

    The `first` state has all of the workflow's top-level rules, which a callee's state lacks.
    """
    reader = last if permissions_of(last).about("Read").grants() else first
    return _reading_only(reader._replace(deny=tuple(dict.fromkeys((*first.deny, *last.deny)))))


def _reading_only(state: State) -> State:
    """Return what is left of a state once its run has ended: reading, and no more of it than before."""
    permissions = permissions_of(state)
    grants = [(tool, permissions.about(tool)) for tool in READERS]
    allow = [Rule(tool, rule.scopes) for tool, about in grants for rule in about.allow]
    allow += [Rule(tool) for tool, about in grants if not about.grants()]
    ask = [Rule(tool, rule.scopes) for tool, about in grants for rule in about.ask]
    return State(state.name, allow=tuple(allow), ask=tuple(ask), deny=state.deny, hide=state.hide)


def fired_by(path: str, interrupts: Sequence[Interrupt], site: Site) -> str | None:
    """Name the first interrupt that a change of `path` fires."""
    return next(
        (each.name for each in interrupts if path_set(each.patterns, site, False).matches(path)), None
    )


def is_cache(path: str) -> bool:
    """Tell whether `path` is what test runners and build tools leave behind."""
    return not CACHES.isdisjoint(path.split("/")) or path.endswith((".pyc", ".tsbuildinfo"))


def _decide_after_end(final: State, effects: Effects, usage: Usage, flow: Workflow | None) -> Decision:
    # Only a run knows which state it came from, and it puts those rules in the final and gives no `flow`.
    permissions = permissions_of(
        _reading_only(final if flow is None else flow.states[flow.start]), effects.site
    )
    ruling = rule_on(permissions, effects)
    if ruling.verdict == "allow":
        return Decision("allow", usage=usage)
    reason = verdict_text(ruling, f"now that the run has ended in `{final.name}`")
    return Decision(
        ruling.verdict, f"{reason} Until a person's next prompt, you can only read.", ruling.rule, usage
    )


def _refuse(ruling: Ruling, state: State, effects: Effects, usage: Usage, flow: Workflow | None) -> Decision:
    return Decision("deny", refusal_text(ruling, state, effects, flow), ruling.rule, usage)


def _admit(
    state: State,
    ruling: Ruling,
    cost: Cost,
    usage: Usage,
    site: Site,
    flow: Workflow | None,
    during: str | None,
    watch: bool = False,
) -> Decision:
    """Hold a call that the rules admit against the limits and the interrupts."""
    total = spend(state.limits, usage, cost)
    if isinstance(total, Overrun):
        reason = f"`{state.name}` has `{total.rule}`: {quoted(total.how)}.{events_text(state)}"
        return Decision("deny", reason, total.rule, usage)
    fires = None
    if cost.files and flow is not None and flow.interrupts:
        fired = {name: path for path in cost.files if (name := fired_by(path, flow.interrupts, site))}
        fired.pop(during or "", None)
        if len(fired) > (during is None):
            name, path = fired.popitem()
            other = f"`{during}` is not over" if during else f"this also fires `{next(iter(fired))}`"
            reason = f"Changing {quoted(path, True)} fires the interrupt `{name}`, but {other}."
            return Decision("deny", f"{reason} Make that change later.", f"interrupt {name}", usage)
        fires = next(iter(fired), None)
    reason = verdict_text(ruling, f"in `{state.name}`") if ruling.verdict == "ask" else ""
    return Decision(ruling.verdict, reason, ruling.rule, total, fires, watch)


def _cost(
    permissions: Permissions, limits: Limits, interrupts: Sequence[Interrupt], effects: Effects
) -> Cost | Ruling:
    """Add up what a call would use, or refuse it if that depends on more files than can be listed."""
    files: list[str] = []
    reads: list[str] = []
    lines = 0
    for part in effects.parts:
        if isinstance(part, Change) and not is_scratch(permissions, part.path):
            for path in _counted(part, limits, interrupts, permissions.site):
                if path is None:
                    return too_many("Changing", part.path)
                files.append(path)
            lines += part.lines or 0
        elif limits.rereads is not None and isinstance(part, Reading) and part.version:
            reads += [] if is_scratch(permissions, part.path) else [f"{part.path}\n{part.version}"]
    return Cost(1, files, lines, reads)


def _counted(
    change: Change, limits: Limits, interrupts: Sequence[Interrupt], site: Site
) -> Iterable[str | None]:
    """Return the files of a change that a limit or an interrupt may bear on."""
    if change.contents is None:
        return (change.path,)
    watched = (path_set(each.patterns, site, False) for each in interrupts)
    may_fire = any(not change.disposable or each.leads_into(change.path) for each in watched)
    return change.contents() if may_fire or limits.files is not None else ()


def _is_watched(part: object) -> bool:
    return isinstance(part, Command) and (part.kind != "reads" or bool(part.objection or part.dangers))


def _matters(permissions: Permissions, interrupts: Sequence[Interrupt], path: str) -> bool:
    """Tell whether a file that git does not track counts as an edit: some line must name it."""
    if is_cache(path):
        return False
    if is_protected(path, permissions.site) or fired_by(path, interrupts, permissions.site) is not None:
        return True
    denies = (rule for tool in ("Edit", "Write") for rule in permissions.about(tool).deny if rule.scopes)
    return any(path_set(rule.scopes, permissions.site, True).matches(path) for rule in denies)
