"""gh, docker, kubectl, other clients of services, and swc itself."""

from swc_runtime.engine.programs.program import CHECKS, DESTROYS, FIXER, OTHER, READS, Program, alias, fixer

_VIEW = Program("reads", "-w|--web:runs -q|--jq=query -R|--repo= --json= -t|--template= -s= -S= -L= -b= -l=")
_KUBE = "-n|--namespace= --context= --cluster= --kubeconfig=runs -s|--server= --user= --request-timeout="
_COMPOSE = "-f|--file= -p|--project-name= --profile= --env-file= --project-directory="

PERSON_COMMANDS = (
    "approve, reject, start, stop, send, trust, pause, resume, init, hook, launch, run, serve, studio, "
    "watch, eval, token, team"
)

HOST_PROGRAMS = ("claude", "codex", "opencode")
HOST_SETTINGS = {
    "mcp": ("add", "add-json", "remove", "reset-project-choices"),
    "plugin": ("install", "uninstall", "remove", "enable", "disable"),
    "config": ("set", "add", "remove"),
}
"""The subcommands with which a host's own program changes its hook or MCP settings."""

ROWS = {
    "swc": OTHER,
    "swc-lang": alias("swc"),
    "swc-hook": alias("swc hook"),
    f"swc: {PERSON_COMMANDS}": Program("person"),
    "swc: status, log, explain, check, test, diff, rule": READS,
    "swc: runs": Program("reads", "--limit="),
    "swc runs: import, attach": Program("person"),
    "swc runs: export": Program("reads", "-o|--output=output"),
    "swc: build, import, graph, schema": Program("reads", "-o|--output=output"),
    "swc: fmt": fixer("--check:dry", "fixed"),
    "gh": Program("other", "-R|--repo="),
    "gh pr, gh issue, gh run, gh release, gh repo, gh workflow, gh gist, gh label, gh cache, gh project, "
    "gh ruleset: list, ls, view, status, diff, checks, watch": _VIEW,
    "gh search: code, commits, issues, prs, repos": _VIEW,
    "gh: status, version, help": READS,
    "gh secret, gh variable, gh extension: list": READS,
    "gh auth: status": Program("reads", "-t|--show-token:runs"),
    "gh pr: checkout": FIXER,
    "gh repo, gh release, gh issue: delete": DESTROYS,
    "gh: api": Program(
        "reads",
        "-X|--method=method -f|--raw-field=field -F|--field=field --input=body -H|--header= -q|--jq=query "
        "-t|--template=",
        reader="queries.gh_api",
    ),
    "docker, podman": Program("other", "-H|--host= -c|--context= --config=runs -l|--log-level="),
    "docker: buildx, manifest": OTHER,
    "docker buildx, docker manifest: ls, inspect, version": READS,
    "docker, podman: ps, images, logs, inspect, version, info, stats, top, port, diff, history": READS,
    "docker container, docker image, docker volume, docker network, docker context: "
    "ls, list, inspect, logs, history, show": READS,
    "docker system: df, info": READS,
    "docker system, docker volume, docker image, docker container, docker builder: prune": DESTROYS,
    **{f"docker image: {name}": alias(f"docker {name}") for name in ("push", "pull", "build", "tag")},
    **{
        f"docker container: {name}": alias(f"docker {name}") for name in ("run", "exec", "rm", "stop", "kill")
    },
    "docker volume: rm": DESTROYS,
    "docker: compose": Program("other", _COMPOSE),
    "docker-compose": alias("docker compose"),
    "docker compose: ps, logs, ls, images, top, version, port": READS,
    "docker compose: config": Program("reads", "-o|--output=output --environment:environment"),
    "docker compose: down": Program("other", "-v|--volumes:destroys"),
    "docker, docker compose: build": OTHER,
    "kubectl, oc": Program("other", _KUBE),
    "kubectl, oc: get, describe, logs, top, explain, "
    "version, api-resources, api-versions, events, diff": Program("reads", _KUBE),
    "kubectl: cluster-info": Program("reads", "--output-directory=output"),
    "kubectl config: view, current-context, get-contexts, get-clusters": READS,
    "kubectl rollout: status, history": READS,
    "kubectl auth: can-i, whoami": READS,
    "kubectl, oc: delete, drain": DESTROYS,
    "helm: list, ls, status, get, history, show, version": READS,
    "helm: lint": CHECKS,
    "helm: uninstall": DESTROYS,
    "terraform, tofu: validate": CHECKS,
    "terraform, tofu: show, version": READS,
    "terraform, tofu: fmt": fixer("-check:check", clusters=False),
    "terraform, tofu: destroy": DESTROYS,
    "systemctl: status, is-active, list-units": READS,
    "journalctl": Program(
        "reads",
        "--vacuum-size|--vacuum-time|--vacuum-files=destroys --cursor-file=output "
        "--rotate|--flush|--sync|--setup-keys|--update-catalog|--relinquish-var:runs",
    ),
    "apt, apt-cache, brew: list, search, show, info, policy": READS,
}
