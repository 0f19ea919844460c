"""What `swc check --host` says, and the manual's tables of hosts."""

from collections.abc import Iterable, Sequence

from swc.program import Program, with_callees
from swc_runtime.engine.permissions import offers
from swc_runtime.engine.wording import some_of
from swc_runtime.hosts.catalogue import FEATURES, HOSTS, Support, support
from swc_runtime.terminal import one_line

_STATES_NAMED = 6


def host_record(program: Program, name: str) -> dict[str, object]:
    """Say which of a workflow's rules a host enforces, which it only advises, and what can get past it."""
    return {
        "host": name,
        "workflow": program.workflow.name,
        "tested": HOSTS[name].tested,
        "rules": [
            {"rule": feature, "level": found.level, "how": found.how, "states": states}
            for feature, found, states in _rules(program, name)
        ],
        "holes": _holes(program, name),
    }


def host_text(program: Program, name: str) -> str:
    host = HOSTS[name]
    lines = [f"  on {host.title} (tested: {host.tested}):"]
    for feature, found, states in sorted(_rules(program, name), key=lambda rule: rule[1].level != "enforced"):
        how = f" ({found.how})" if found.how else ""
        lines.append(
            f"    {found.level}: {FEATURES[feature].title}{how}, in {some_of(states, _STATES_NAMED)}"
        )
    lines += [f"    hole: {hole}" for hole in _holes(program, name)]
    return "".join(f"{one_line(line)}\n" for line in lines)


def manual_tables() -> str:
    """Return the Markdown that docs/hosts.md holds."""
    hosts = HOSTS.values()
    rows = [
        ["", *(host.title for host in hosts)],
        ["---"] * (len(hosts) + 1),
        ["Name", *(f"`{name}`" for name in HOSTS)],
        ["Tested", *(host.tested for host in hosts)],
        *(
            [feature.title, *(_cell(support(host, key)) for host in hosts)]
            for key, feature in FEATURES.items()
        ),
        ["Refused tools are hidden", *("yes" if host.hides_tools else "no" for host in hosts)],
        ["A broken gate", *(host.when_broken for host in hosts)],
    ]
    holes = dict.fromkeys(hole for host in hosts for hole in host.holes)
    known = [[", ".join(host.title for host in hosts if hole in host.holes), hole.text] for hole in holes]
    return f"{_table(rows)}\n{_table([['Host', 'Known hole'], ['---', '---'], *known])}"


def _rules(program: Program, name: str) -> list[tuple[str, Support, list[str]]]:
    flows = [each.workflow for each in with_callees(program)]
    working = [(flow, state) for flow in flows for state in flow.states.values() if state.kind == "working"]
    used = {
        key: [state.name for flow, state in working if feature.is_used(flow, state)]
        for key, feature in FEATURES.items()
    }
    return [(key, support(HOSTS[name], key), states) for key, states in used.items() if states]


def _holes(program: Program, name: str) -> list[str]:
    states = [state for each in with_callees(program) for state in each.workflow.states.values()]
    working = [state for state in states if state.kind == "working"]
    return [
        hole.text
        for hole in HOSTS[name].holes
        if hole.tool is None or not all(offers(state, hole.tool) for state in working)
    ]


def _cell(found: Support) -> str:
    return f"{found.level}: {found.how}" if found.how else found.level


def _table(rows: Iterable[Sequence[str]]) -> str:
    return "".join(f"| {' | '.join(row)} |\n" for row in rows)
