"""What each host enforces of a workflow and what it only advises, for `swc check --host` and the manual."""

from collections.abc import Callable, Mapping
from typing import Literal, NamedTuple

from swc_runtime.engine.automaton import State, Workflow


class Support(NamedTuple):
    level: Literal["enforced", "advised"]
    how: str = ""


class Feature(NamedTuple):
    """A kind of rule, and whether a state of a workflow has one."""

    title: str
    is_used: Callable[[Workflow, State], object]


class Hole(NamedTuple):
    """A way past the gate. With a `tool`, it matters only to a state that refuses that tool."""

    text: str
    tool: str | None = None


class Host(NamedTuple):
    """`support` holds the features that are not simply enforced."""

    title: str
    tested: str
    hides_tools: bool
    when_broken: str
    support: Mapping[str, Support]
    holes: tuple[Hole, ...]


FEATURES = {
    "tools": Feature("`allow` and `deny`", lambda _, state: True),
    "ask": Feature("`ask` for a tool", lambda _, state: state.ask),
    "limits": Feature("`limit`", lambda _, state: any(each is not None for each in state.limits)),
    "events": Feature("Events, guards and evidence", lambda _, state: state.events),
    "approvals": Feature(
        "`ask` on an event", lambda _, state: any(x.ask is not None for *_, x in state.lines())
    ),
    "interrupts": Feature("`interrupt`", lambda flow, _: flow.interrupts),
    "hide": Feature("`hide`", lambda _, state: state.hide),
    "env": Feature("`env`", lambda _, state: state.env),
    "model": Feature(
        "`model` and `thinking`",
        lambda flow, state: (
            state.model or state.thinking or state.extra.get("model_ladder") or flow.meta.get("default_model")
        ),
    ),
    "instructions": Feature("Instructions", lambda _, state: state.instructions),
}

_PLAIN = {
    "ask": Support("enforced", "by `swc approve`"),
    "approvals": Support("enforced", "by MCP elicitation or `swc approve`"),
    "hide": Support("enforced", "in commands, not in what they run"),
    "env": Support("advised", "the agent is told"),
    "model": Support("advised", "the person is told; `swc launch` switches"),
    "instructions": Support("advised"),
}
_IN_HOST = Support("enforced", "asks in the host")
_REAL_SHELL = {"hide": Support("enforced", "also unset in the shell"), "env": Support("enforced")}
_SWITCHED = Support("enforced", "switched live")
_CODEX_HOLES = (
    Hole("`write_stdin` fires no hook, so input to a process that is already running is not judged."),
    Hole('Hosted web search never reaches hooks. Set `web_search = "disabled"` in Codex.', "WebSearch"),
    Hole("Codex silently skips a hook that is untrusted or has changed. `swc doctor` finds this."),
)

HOSTS = {
    "claude-code": Host(
        "Claude Code",
        "2.1.358",
        False,
        "blocks",
        {**_PLAIN, **_REAL_SHELL, "ask": _IN_HOST},
        (
            Hole("`--bare`, `--safe-mode`, `--restricted` and `disableAllHooks` switch every hook off."),
            Hole(
                "In a subfolder, only the plugin gates it, unless `swc init` ran in the main checkout's root."
            ),
        ),
    ),
    "codex": Host("Codex", "0.177.4", False, "blocks", _PLAIN, _CODEX_HOLES),
    "opencode": Host(
        "opencode",
        "1.19.5",
        True,
        "blocks; no tools if the plugin does not load",
        {**_PLAIN, **_REAL_SHELL, "approvals": _PLAIN["ask"], "model": _SWITCHED},
        (
            Hole(
                "If the plugin does not load, an agent defined outside `opencode.json` keeps what it allows."
            ),
        ),
    ),
    "pi": Host(
        "Pi",
        "1.11.0",
        True,
        "blocks; exits if the extension does not load",
        {**_PLAIN, "ask": _IN_HOST, "approvals": _IN_HOST, "model": _SWITCHED},
        (Hole("Pi skips the gate in an untrusted project, in a subfolder, and with `--no-extensions`."),),
    ),
    "cursor": Host(
        "Cursor",
        "documented payloads only",
        False,
        "blocks",
        {**_PLAIN, "model": Support("advised", "in `swc status`")},
        (
            Hole(
                "The CLI gives a subagent a conversation with no link to its parent. Leave `Agent` refused."
            ),
            Hole("Tab completions are not judged, and an untrusted workspace runs no hook."),
        ),
    ),
    "omx": Host(
        "Oh My Codex",
        "documented settings only (0.21.6)",
        False,
        "blocks",
        {**_PLAIN, "model": Support("advised", "the person is told")},
        (*_CODEX_HOLES, Hole("A worktree has the gate only if `.codex/` is committed.")),
    ),
}


def support(host: Host, feature: str) -> Support:
    return host.support.get(feature, Support("enforced"))
