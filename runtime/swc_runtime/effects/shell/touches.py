"""The files that one simple command names, turned into effects."""

import os

from swc_runtime.effects.effort import FILE, WORD
from swc_runtime.effects.files import Files
from swc_runtime.effects.paths import is_sink
from swc_runtime.effects.shell.values import Value
from swc_runtime.engine.effects import Manner, Search, Unparseable, Variable
from swc_runtime.engine.patterns import is_beneath
from swc_runtime.engine.programs.usage import UNKNOWN, Setting, Usage, Walk
from swc_runtime.project import git_root

_READING = ("read", "top", "mention")


class Place(Setting):
    """Where a command runs, and what is known of the unknown parts of its words."""

    def __init__(self, files: Files, folder: str, unknown: Value, stdin: Value | None, portion: str) -> None:
        self.files, self.folder, self.unknown, self.portion = files, folder, unknown, portion
        self.wild = unknown.wild
        self._recursive = False
        self.stdin = stdin.text if stdin else None
        self._stdin_file = stdin.file if stdin else ""

    def charge(self, words: int) -> None:
        self.files.effort.spend(WORD * words)

    def absolute(self, path: str) -> str:
        return os.path.join(self.folder, path)

    def is_scratch(self, path: str) -> bool:
        if UNKNOWN in path and (self.wild or self.unknown.walks or path.startswith(UNKNOWN) or ".." in path):
            return False
        known = self.absolute(path.replace(UNKNOWN, "_"))
        return UNKNOWN not in known and (is_sink(known) or self.files.paths.is_scratch(known))

    def exists(self, path: str) -> bool:
        return UNKNOWN not in self.absolute(path) and os.path.lexists(self.absolute(path))

    def local(self, path: str) -> str:
        site, written = self.files.paths.site, os.path.normpath(self.absolute(path)).replace(os.sep, "/")
        name = self.files.paths.name(written)
        return "~" + name[len(site.home) :] if is_beneath(name, (site.home,)) else name

    def is_inside(self, path: str = ".") -> bool:
        return UNKNOWN not in self.absolute(path) and self.files.paths.is_inside(self.absolute(path))

    def named_files(self, usage: Usage) -> Value:
        """Return the value that stands for the files that the command prints or hands on."""
        walks = [walk._replace(path=self.absolute(walk.path)) for role, walk in usage.walks if role == "name"]
        if any(UNKNOWN in walk.path for walk in walks):
            return self.unknown._replace(text=UNKNOWN)
        return Value(walks=tuple(walks))

    def note(self, usage: Usage) -> None:
        """Note a command that runs here, and all that it names."""
        for folder in usage.directories:
            self.folder = self.absolute(folder)
        homes = [".", *(path for role, path in usage.paths if role == "manifest")]
        if usage.kind != "reads" and not all(map(self.is_inside, homes)):
            verb = "may run" if UNKNOWN in self.folder else "runs"
            usage.objection = usage.objection or f"it {verb} outside the project"
            usage.raise_to("other" if usage.kind == "checks" else usage.kind)
        self.files.add(Unparseable(usage.opaque) if usage.opaque else usage.command)
        for name in usage.variables:
            self.files.add(Variable(name))
        self._recursive = usage.kind == "destroys" or bool(usage.transfers)
        self._note_files(usage)

    def _note_files(self, usage: Usage) -> None:
        for role, path in usage.paths:
            if role in ("patch", "patch-text"):
                self._patch(role, path, usage)
            elif role != "manifest" and path not in ("", "-"):
                self.touch(role, path)
        for role, walk in usage.walks:
            if UNKNOWN in self.absolute(walk.path) and role != "name":
                self._touch_unknown(role, walk.path, walk)
            elif role == "read" and walk.path != "-":
                self.files.search(walk._replace(path=self.absolute(walk.path)), self.portion)
            elif role == "delete":
                self.files.change_under(walk._replace(path=self.absolute(walk.path)), "write")
        for how, source, target in usage.transfers:
            self._transfer(how, source, target)

    def touch(self, role: str, path: str) -> None:
        """Note one path in one of the roles of the table of programs, or as the target of a `redirect`."""
        self.files.effort.spend(WORD * 2)
        if UNKNOWN in path and self.is_scratch(path):
            path = path.replace(UNKNOWN, "_")
        if UNKNOWN in self.absolute(path):
            self._touch_unknown(role, path, Walk(""))
        elif role == "top":
            self.files.read(os.path.join(git_root(self.files.paths.real(self.folder)) or self.folder, path))
        elif role == "list":
            self.files.list_names(self.absolute(path))
        elif role in _READING:
            if role == "read" or os.path.isfile(self.absolute(path)):
                self.files.read(self.absolute(path), self.portion if role == "read" else None)
        else:
            self._change(role, path)

    def _change(self, role: str, written: str) -> None:
        files, path = self.files, self.absolute(written)
        if role == "delete":
            files.delete(path)
        elif role == "folder":
            files.make_folder(path)
        elif role == "touch":
            files.change(path, "write", 0)
        elif role == "database":
            self.touch(
                "write" if is_beneath(files.paths.real(path), files.paths.site.guarded) else "read", path
            )
        elif role == "restore" and (os.path.isdir(path) or "*" in written):
            changed = Walk(self.folder, git=("diff", "--name-only", "--relative", "HEAD", "--", written))
            files.change_folder(
                self.folder if "*" in written else path, "write", None, files.listing(changed)
            )
        elif role in ("fix", "unpack"):
            # Which of a folder's files really change is left to the work-tree comparison.
            if not files.paths.locate(path)[0]:
                return
            if role == "unpack" or os.path.isdir(path):
                files.change_folder(path, _how(role), None)
            elif os.path.exists(path):
                files.write(path, None, "edit")
        else:
            files.write(path, None, _how(role))

    def _touch_unknown(self, role: str, path: str, shape: Walk) -> None:
        """Note every file that a path with unknown parts could be."""
        if role in ("list", "fix") or (role == "mention" and not self.unknown.walks):
            return
        if "proc" in path and path.endswith(("environ", UNKNOWN)):
            self.files.add(Variable(None))
        for walk, pattern in self._candidates(path, shape, reading=role in _READING):
            self.files.effort.spend(FILE)
            listing = self.files.listing(walk, pattern, follow=role != "delete" or not pattern)
            if role in _READING:
                self.files.add(Search(self.files.paths.locate(walk.path)[0], listing))
            elif pattern or os.path.isdir(walk.path):
                self.files.change_folder(walk.path, _how(role), None, listing)
            else:
                self.files.write(walk.path, None, _how(role))
            if role == "redirect" or (pattern and role not in (*_READING, "delete", "edit", "restore")):
                new = os.path.basename(path).replace(UNKNOWN, "…")
                self.files.change(os.path.join(walk.path, new), _how(role), None)

    def _candidates(self, path: str, shape: Walk, *, reading: bool) -> list[tuple[Walk, str]]:
        """Return the walks that cover a path, each with the pattern that its files must match, if any."""
        if path in (UNKNOWN, f"./{UNKNOWN}") and self.unknown.walks:
            deep = self._recursive or (bool(shape.path) and shape.depth is None)
            return [
                (walk._replace(depth=None, whole_folders=True) if deep else walk, "")
                for walk in self.unknown.walks
            ]
        pattern = path if path.startswith(UNKNOWN) else os.path.normpath(self.absolute(path))
        folder = os.path.dirname(pattern.partition(UNKNOWN)[0]) or self.files.paths.site.root
        hidden = shape.hidden and (reading or self.wild or "/." in path)
        return [(Walk(folder, hidden, shape.ignored, shape.globs), pattern)]

    def _transfer(self, how: str, source: str, target: str) -> None:
        if UNKNOWN in self.absolute(source) + self.absolute(target):
            self._transfer_unknown(how, source, target)
            return
        files, origin, end = self.files, self.absolute(source), self.absolute(target)
        if not source.endswith("/.") and (target.endswith("/") or self.is_folder(end)):
            end = os.path.join(end, os.path.basename(source.rstrip("/")))
        if how == "symlink":
            files.change(end, "write", 0, follow=False)
            files.paths.links[files.paths.real(end, follow=False)] = os.path.join(
                os.path.dirname(end), source
            )
        else:
            files.copy(origin, end, move=how == "move")
        if how == "link":
            files.change(origin, "write", 0)  # A hard link is a second way to change the file.

    def is_folder(self, path: str) -> bool:
        return os.path.isdir(path) or self.files.paths.real(path) in self.files.folders

    def _transfer_unknown(self, how: str, source: str, target: str) -> None:
        self.touch("read", source)
        if how in ("move", "link"):
            self.touch("delete", source)
        into = UNKNOWN not in self.absolute(target) and self.is_folder(self.absolute(target))
        if into and self._holds_only_scratch(target):
            self.touch("write", os.path.join(target, "_"))
        else:
            self.touch("write", os.path.join(target, UNKNOWN) if into else target)

    def _holds_only_scratch(self, folder: str) -> bool:
        site, real = self.files.paths.site, self.files.paths.real(self.absolute(folder))
        kept = (site.root, site.home, *site.guarded)
        return self.is_scratch(folder) and not any(is_beneath(each, (real,)) for each in kept)

    def _patch(self, role: str, given: str, usage: Usage) -> None:
        from swc_runtime.effects.patches import apply_patch

        given = self._stdin_file or given if given == "-" else given
        text = given if role == "patch-text" else self.stdin if given == "-" else None
        if role == "patch" and given != "-" and self.exists_now(given):
            text = self.files.text(self.absolute(given))
        if text and UNKNOWN not in text + self.folder:
            apply_patch(self.files, text, self.folder, usage.strip)
        elif usage.words[0] == "apply_patch":
            self.files.add(Unparseable("its patch is not known until it runs"))
        else:
            self._touch_unknown("edit", UNKNOWN, Walk("", hidden=False, ignored=False))

    def exists_now(self, path: str) -> bool:
        """Tell whether the file exists, or an earlier part of the line has written it."""
        whole = self.absolute(path)
        return self.exists(path) or (
            UNKNOWN not in whole and self.files.paths.real(whole) in self.files.written
        )


def _how(role: str) -> Manner:
    return "redirect" if role == "redirect" else "edit" if role in ("edit", "fix") else "write"
