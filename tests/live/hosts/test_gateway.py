"""The gateway on each real host: a server's tools appear, and each call counts once, in its own run."""

import json
import re

from tests.gateway.rig import BACKEND
from tests.live.hosts.rig import ClaudeCode, Codex, Opencode
from tests.live.hosts.scripted import Use, tool_names

WORKFLOW = """\
workflow relay
state waiting {
  allow Read
  on GO -> working
}
state working {
  allow mcp__b__echo
  limit 2 calls
  on DONE -> done
}
final done
"""


def echo(host, word):
    if isinstance(host, Codex):
        return Use("b__echo", {"word": word}, "mcp__swc")
    return Use("swc_b__echo" if isinstance(host, Opencode) else "mcp__swc__b__echo", {"word": word})


def test_a_servers_tools_follow_the_state(host, model):
    entry = "".join(f"{key} = {json.dumps(value)}\n" for key, value in BACKEND.items())
    host.write(".swc/config.toml", f"[servers.b]\n{entry}")
    if isinstance(host, Codex):
        approved = '\n[mcp_servers.swc.tools.b__echo]\napproval_mode = "approve"\n'
        host.write(".codex/config.toml", host.read(".codex/config.toml") + approved)
    host.write("relay.sw", WORKFLOW)
    host.swc("trust")
    host.swc("start", "relay.sw", "--session", "another")
    run = re.search(r"Run +(\w+)", host.swc("start", "relay.sw"))[1]
    go, calls = host.send("GO"), [echo(host, word) for word in ("first", "second", "third")]

    host.prompt(model.play("relay", go, *calls))

    assert "first" in model.result_of(calls[0])
    assert "second" in model.result_of(calls[1])
    log = [json.loads(line) for line in host.swc("log", run, "--json").splitlines()]
    assert sum(each["event"] == "tool_call" and "echo" in each["tool"] for each in log) == 2
    if isinstance(host, ClaudeCode):
        assert calls[0].tool not in tool_names(model.request_for(go))
        assert calls[0].tool in tool_names(model.request_for(calls[0]))
