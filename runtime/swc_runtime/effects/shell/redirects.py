"""The redirects of one command: what they read and write, and what they give it as input."""

from swc_runtime.effects.shell.expansion import Expander
from swc_runtime.effects.shell.touches import Place
from swc_runtime.effects.shell.tree import Redirect
from swc_runtime.effects.shell.values import WILD, Value, joined
from swc_runtime.engine.programs.usage import UNKNOWN


class Redirects:
    """Notes the reads at once. The writes wait for `write`, since their size depends on the command."""

    def __init__(self, redirects: tuple[Redirect, ...], expander: Expander, portion: str) -> None:
        self.stdin: Value | None = None
        self._targets: list[tuple[Redirect, str, Place]] = []
        for redirect in redirects:
            if redirect.operator.startswith("<<"):
                body = expander.whole(redirect.target)
                self.stdin = body if redirect.descriptor in ("", "0") else WILD
            else:
                self._open(redirect, expander, portion)

    def _open(self, redirect: Redirect, expander: Expander, portion: str) -> None:
        operator, start = redirect.operator, len(expander.sources)
        paths = expander.fields(redirect.target)
        place = Place(
            expander.files, expander.folder, joined(UNKNOWN, expander.sources[start:]), None, portion
        )
        for path in paths:
            copies_descriptor = operator.endswith("&") and (path == "-" or path.removesuffix("-").isdecimal())
            if operator.startswith("<") and path != "/dev/null":
                self.stdin = (
                    expander.piped if path == "/dev/fd/63" else Value(wild=True, file=place.absolute(path))
                )
                self.stdin = self.stdin if redirect.descriptor in ("", "0") else WILD
            if operator.startswith("<") and not copies_descriptor:
                place.touch("read", path)
            if ">" in operator and not copies_descriptor:
                self._targets.append((redirect, path, place))

    def write(self, output: Value) -> None:
        for redirect, path, place in self._targets:
            replaces = redirect.operator in (">", ">|") and redirect.descriptor in ("", "1")
            if replaces and UNKNOWN not in output.text + place.absolute(path):
                place.files.write(place.absolute(path), output.text, "redirect")
            else:
                place.touch("redirect", path)
