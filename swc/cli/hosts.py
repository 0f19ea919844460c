"""What the commands that name a host share."""

from collections.abc import Iterable

from swc.cli.output import fail

_SPELLINGS = {"claude": "claude-code", "oh-my-codex": "omx"}


def known_hosts(names: Iterable[str]) -> list[str]:
    """Return each host once, under its own name, or exit if one is unknown."""
    from swc_runtime.hosts.catalogue import HOSTS

    hosts = list(dict.fromkeys(_SPELLINGS.get(name.lower(), name.lower()) for name in names))
    for name in hosts:
        if name not in HOSTS:
            fail(f"there is no host `{name}`; the hosts are {', '.join(HOSTS)}")
    return hosts
