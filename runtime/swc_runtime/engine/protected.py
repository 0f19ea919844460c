"""The files that no agent may change, because they hold or switch on the gate."""

from functools import cache

from swc_runtime.engine.effects import Site
from swc_runtime.engine.patterns import PathSet, is_beneath, is_outside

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

CACHES = frozenset(
    {"__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".hypothesis", ".tox", ".nox", ".venv"}
    | {"node_modules", ".cache", ".parcel-cache", ".turbo", ".next", ".nyc_output", ".gradle", "htmlcov"}
    | {".coverage", ".eslintcache", ".DS_Store"}
)
"""What test runners and build tools leave behind."""

_MARKS = (*_SETTINGS, ".swc", ".mcp.json", "opencode", "/etc/")


def is_protected(path: str, site: Site) -> bool:
    """Tell whether `path` is protected, in any case of letters: many file systems ignore it."""
    if site.guarded and is_beneath(path if path[:1] == "/" else f"{site.root}/{path}", site.guarded):
        return True
    lowered = path.lower()
    if not any(map(lowered.__contains__, _MARKS)):
        return False
    # Replacing a settings folder replaces the settings.
    return lowered.rpartition("/")[2] in _SETTINGS or protected_paths().matches(lowered)


def is_disposable(folder: str, site: Site) -> bool:
    """Tell whether tools fill this folder of the project, so that any settings in it are a package's own."""
    whole = f"{site.root}/{folder}"
    if is_outside(folder) or any(is_beneath(each, (whole,)) for each in (site.home, *site.guarded)):
        return False
    return folder.rpartition("/")[2] == "target" or not CACHES.isdisjoint(folder.split("/"))


@cache
def protected_paths() -> PathSet:
    return PathSet(PROTECTED, wide=True)
