"""The files that no agent may change, because they hold or switch on the gate."""

from functools import cache

from swc_runtime.engine.effects import Site
from swc_runtime.engine.patterns import PathSet, is_beneath

_SETTINGS = {
    ".git": ("hooks", "config"),
    ".claude": ("settings*.json", "hooks", "plugins"),
    ".codex": ("hooks.json", "config.toml", "*.config.toml"),
    ".cursor": ("hooks.json", "mcp.json"),
    ".opencode": ("plugin", "plugins", "tool", "tools", "agent", "agents", "package.json"),
    ".pi": ("extensions", "mcp.json", "settings.json", "agent"),
    ".omx": ("hooks",),
}

PROTECTED = (
    ".swc",
    ".mcp.json",
    ".claude.json",
    "opencode.json",
    "opencode.jsonc",
    "**/.config/opencode",
    "//etc/claude-code",
    "//etc/codex",
    "//etc/cursor",
    *(f"**/{folder}/{name}" for folder, names in _SETTINGS.items() for name in names),
)
"""In any folder, since hosts and swc also read these from the user's home and from nested projects."""

_MARKS = (*_SETTINGS, ".swc", ".mcp.json", "opencode", "/etc/")


def is_protected(path: str, site: Site) -> bool:
    """Tell whether `path` is protected, in any case of letters: many file systems ignore it."""
    if site.guarded and is_beneath(path if path[:1] == "/" else f"{site.root}/{path}", site.guarded):
        return True
    lowered = path.lower()
    if not any(mark in lowered for mark in _MARKS):
        return False
    # Replacing a settings folder replaces the settings.
    return lowered.rpartition("/")[2] in _SETTINGS or protected_paths().matches(lowered)


@cache
def protected_paths() -> PathSet:
    return PathSet(PROTECTED, wide=True)
