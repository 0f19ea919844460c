"""Workflow JSON to the same tree as a .sw file, so that every later phase serves both."""

from collections.abc import Iterator

from swc.canonical import nodes, riders, shape
from swc.canonical.exact import Object
from swc.canonical.keys import restricts
from swc.canonical.located import Place, locate
from swc.canonical.sharing import Sharing
from swc.canonical.state_nodes import ALIASES, routing, state_node
from swc.canonical.twins import disagreements
from swc.canonical.validation import cleaned, validated
from swc.diagnostics import Diagnostic, Label
from swc.syntax import tree
from swc_runtime.engine import loading
from swc_runtime.engine.conditions import Compare, Condition, Named
from swc_runtime.engine.loading import EXTENSION
from swc_runtime.engine.values import Json

_EXCUSE = "# swc: ignore[missing-tool]"
_ENVELOPE_KEYS = ("definition", "name", "description", "$schema")
_KEYS_OF_AN_END = ("type", "instructions", "model", "thinking_level", EXTENSION)


def read_json(text: str, file: str) -> tuple[tree.File, list[Diagnostic]]:
    """Read a workflow, bare or inside `{"definition": ...}`. After an error, do not resolve the tree."""
    value, place, problems = locate(text, file)
    nothing = tree.File((), span=place.value)
    if problems:
        return nothing, problems
    if isinstance(value, dict) and "definition" in value and "states" not in value:
        problems = [
            _beside(key, held, place) for key, held in value.items() if held and key not in _ENVELOPE_KEYS
        ]
        value, place = value["definition"], place.at("definition")
    workflow = validated(value, place)
    if isinstance(workflow, list):
        return nothing, workflow
    return _Reader(workflow, place, problems).file(), problems


def _beside(key: str, value: Json, place: Place) -> Diagnostic:
    code = "ignored-restriction" if restricts(key, value) else "unknown-key"
    advice = (
        "name servers in .swc/config.toml" if key == "upstream_servers" else "move it inside, or remove it"
    )
    return Diagnostic(code, place.at(key).key, f"`{key}` is outside `definition` and is not read", advice)


def _excuses(sharing: Sharing, excused: set[str]) -> tuple[tree.Comment, ...]:
    """Put back the comments that silenced a `missing-tool`, each at the instructions that it covered."""
    rules = [rule for name, state in sharing.states.items() if name in excused for rule in state.rules]
    if all(name in excused for name, state in sharing.states.items() if state.kind == "state"):
        rules += sharing.rules
    return tuple(tree.Comment(_EXCUSE, True, x.span) for x in rules if isinstance(x, tree.Instructions))


class _Reader:
    """Makes the tree of one workflow, and adds to `problems` what only its JSON form can have wrong."""

    def __init__(self, workflow: shape.Workflow, place: Place, problems: list[Diagnostic]) -> None:
        self._document, unknown = cleaned(workflow)
        self._own = self._document.get(EXTENSION, {})
        self._place, self._problems = place, problems
        self._undefined: set[str] = set()
        self._extras: dict[str | None, list[tree.Extra]] = {}
        for path, value in unknown.items():
            in_state = len(path) > 2 and path[0] == "states"
            self._carry(str(path[1]) if in_state else None, path[2:] if in_state else path, value)

    def file(self) -> tree.File:
        document, place = self._document, self._place
        sharing, excused = Sharing(list(self._states())), set(self._own.get("excused", ()))
        sharing.share_instructions(place.at("states"), excused)
        sharing.share_lines(self._own.get("shared", {}))
        states = list(sharing.states.values())
        statements = (
            tree.Header(nodes.name(document["id"], place.at("id")), place.at("id").whole),
            tree.Start(nodes.name(document["initial"], place.at("initial")), place.at("initial").whole),
            *self._meta(),
            *self._extras.get(None, ()),
            *self._data(),
            *self._guards(),
            *self._interrupts(),
            *sharing.rules,
            *states,
            *self._riders(states),
        )
        self._check_guard_names(statements)
        self._check_twins()
        callees = {
            name: _Reader(callee, place.at(EXTENSION, "callees", name), self._problems).file()
            for name, callee in self._own.get("callees", {}).items()
        }
        return tree.File(statements, _excuses(sharing, excused), callees, place.value)

    def _carry(self, state: str | None, path: tuple[str | int, ...], value: Json) -> None:
        """Keep an unknown key as an `extra`. One that lies deeper is named by its path."""
        at = self._place.at(*(() if state is None else ("states", state)), *path)
        key = tree.Name(".".join(map(str, path)), at.key)
        self._extras.setdefault(state, []).append(tree.Extra(key, tree.Value(value, at.value), at.whole))

    def _use(self, name: str) -> Condition:
        """Stand in for a guard without following it. Resolving finds those that are undefined or circular."""
        plain = self._document["guards"].get(name)
        if plain is not None:
            return loading.guard_use(name, plain)
        self._undefined.add(name)
        return Named(name, Compare(name, "exists"))

    def _meta(self) -> Iterator[tree.Statement]:
        for key, value in self._document.get("meta", {}).items():
            at = self._place.at("meta", key)
            if key == "default_model" and isinstance(value, str):
                yield routing("model", value, at)
            elif key != "default_model":
                yield tree.Meta(tree.Name(key, at.key), tree.Value(value, at.value), at.whole)
            elif value is not None:
                self._problems.append(Diagnostic("type-mismatch", at.value, f"`{key}` must be a string"))

    def _data(self) -> Iterator[tree.Statement]:
        context, declared = self._document.get("context", {}), self._own.get("data")
        places = {name: self._place.at(EXTENSION, "data", name) for name in declared or ()}
        for name in context:
            places.setdefault(name, self._place.at("context", name))
        if declared is None:
            for name, guard in self._document["guards"].items():
                places.setdefault(guard["field"], self._place.at("guards", name, "field"))
        else:
            self._own["data"] = declared = {name: declared.get(name, {}) for name in places}
        for name, at in places.items():
            datum = loading.load_datum(name, (declared or {}).get(name, {}), context)
            yield nodes.declaration(name, datum, at, self._place.at("context", name))

    def _guards(self) -> Iterator[tree.Guard]:
        for name in self._document["guards"]:
            at, used = self._place.at("guards", name), self._use(name)
            if isinstance(used, Named):
                yield tree.Guard(tree.Name(name, at.key), nodes.condition(used.inner, at), at.whole)
        for name, raw in self._own.get("guards", {}).items():
            at = self._place.at(EXTENSION, "guards", name)
            condition = nodes.condition(loading.exact_condition(raw, self._use), at)
            yield tree.Guard(tree.Name(name, at.key), condition, at.whole)

    def _interrupts(self) -> Iterator[tree.Interrupt]:
        for index, (name, patterns, target) in enumerate(loading.load_interrupts(self._document)):
            exact = "interrupts" in self._own
            at = (
                self._place.at(EXTENSION, "interrupts", index)
                if exact
                else self._place.at("interrupts", name)
            )
            listed = at.at("patterns") if exact else at.at("trigger", "file_pattern")
            texts = tuple(tree.Text(text, listed.at(number).value) for number, text in enumerate(patterns))
            declared = tree.Name(name, at.at("name").value if exact else at.key)
            yield tree.Interrupt(declared, texts, nodes.name(target, at.at("target")), at.whole)

    def _states(self) -> Iterator[tree.State]:
        stand_ins = set(self._own.get("stand_ins", ()))
        for name, raw in self._document["states"].items():
            at = self._place.at("states", name)
            if name not in stand_ins:
                self._tidy(name, raw, at)
                state = loading.load_state(name, raw, self._use)
                yield state_node(state, raw, at, self._extras.get(name, []))

    def _tidy(self, name: str, raw: Object, place: Place) -> None:
        """Bring a state to the form that the loader takes, and account for each key left out."""
        for alias, key in ALIASES.items():
            if alias in raw and key in raw:
                message, first = (
                    f"`{alias}` is another name for `{key}`",
                    Label(place.at(key).key, "also here"),
                )
                self._report("duplicate-name", place.at(alias), message, "merge the two", name, first)
            elif alias in raw:
                raw[key] = raw.pop(alias)
        if EXTENSION in raw and not self._own:
            message = f"there is no top-level `{EXTENSION}` to give the version of this one"
            self._report("syntax", place.at(EXTENSION), message, "build the workflow again", name)
        if raw.get("type") == "parallel":
            self._carry(name, ("type",), "parallel")
        elif raw.get("type") == "final":
            for key in [key for key, value in raw.items() if value and key not in _KEYS_OF_AN_END]:
                message = f"`{key}` has no effect in a final state"
                self._report("unknown-key", place.at(key), message, "remove it", name)
            raw["on"] = {}
            raw.pop("safe_next", None)
            raw.get(EXTENSION, {}).pop("on", None)
        for event, transition in raw["on"].items():
            move = transition if isinstance(transition, dict) else {}
            if move.get("approval_message") and not move.get("requires_approval"):
                at = place.at("on", event, "approval_message")
                message = "nobody is asked this, since `requires_approval` is not true"
                self._report("unknown-key", at, message, "set it, or remove the message", name)

    def _riders(self, states: list[tree.State]) -> Iterator[tree.Statement]:
        proofs, at = self._own.get("proofs", []), self._place.at(EXTENSION, "proofs")
        self._problems += riders.malformed_proofs(proofs, at)
        yield from riders.proof_nodes(proofs, at, self._use, states)
        for index, test in enumerate(self._own.get("tests", ())):
            yield riders.scenario_node(test, self._place.at(EXTENSION, "tests", index))

    def _check_guard_names(self, statements: tuple[tree.Statement, ...]) -> None:
        """Report the undefined guards that resolving would take for booleans, as they are named like data."""
        data = {each.name.text for each in statements if isinstance(each, tree.Variable | tree.Evidence)}
        suspects = (self._undefined & data) - self._own.get("guards", {}).keys()
        for node in tree.walk(tree.File(statements)) if suspects else ():
            for use in nodes.guards_named(node):
                if use.text in suspects:
                    message = f"no guard is named `{use.text}`"
                    advice = 'that is a key of the context; define a guard on it under "guards"'
                    self._problems.append(Diagnostic("undefined-name", use.span, message, advice))

    def _check_twins(self) -> None:
        if not self._own:
            return
        try:
            self._problems += list(disagreements(loading.load(self._document), self._document, self._place))
        except (KeyError, RecursionError):
            return  # A name is undefined or a guard is circular, which resolving reports.

    def _report(self, code: str, place: Place, message: str, advice: str, state: str, *labels: Label) -> None:
        self._problems.append(Diagnostic(code, place.key, message, advice, state, labels=labels))
