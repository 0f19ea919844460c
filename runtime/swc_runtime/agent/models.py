"""Which model works a state, on which server, and with what settings."""

from collections.abc import Callable, Mapping
from typing import Any, Literal, NamedTuple, TypeAlias

from swc_runtime.engine.automaton import EMPTY
from swc_runtime.engine.situation import Worker
from swc_runtime.engine.values import is_number
from swc_runtime.hosts.routing import NoRoute, bare_model, healthy, routes
from swc_runtime.project import Project, ProjectError, read_json
from swc_runtime.runs.types import Record

ToolMode: TypeAlias = Literal["auto", "native", "schema"]

_SMALLEST_CONTEXT = 256
_TEXT = ("text", lambda value: isinstance(value, str) and bool(value))
_SETTINGS: dict[str, tuple[str, Callable[[Any], bool]]] = {
    "model": _TEXT,
    "ollama_url": _TEXT,
    "temperature": ("a number from 0 up", lambda value: is_number(value) and value >= 0),
    "num_predict": ("a whole number from 1 up", lambda value: type(value) is int and value > 0),
    "num_ctx": (
        f"a whole number from {_SMALLEST_CONTEXT} up",
        lambda value: type(value) is int and value >= _SMALLEST_CONTEXT,
    ),
}


class Choice(NamedTuple):
    """A model and how to sample it. With no `ollama_url`, it is `OLLAMA_HOST` or Ollama's own default."""

    model: str = ""
    ollama_url: str | None = None
    temperature: float = 0.3
    num_predict: int = 4096
    num_ctx: int = 16384
    thinking: str | None = None
    seed: int | None = None


class Models(NamedTuple):
    """`routing` holds settings by state. With `pinned`, the workflow's `model` and `thinking` are ignored."""

    usual: Choice
    routing: Mapping[str, Record] = EMPTY
    pinned: bool = False

    def choose(self, worker: Worker) -> Choice:
        """Prefer the state's routing, then its own model, then the usual one, then the workflow's."""
        state = worker.state
        routed = self.routing.get(state.name, {})
        is_particular = bool(state.model or state.extra.get("model_ladder"))
        choice = self.usual._replace(thinking=None if self.pinned else state.thinking)
        # A model that names a hosted provider is meant for another host.
        local = [each for each in routes(worker) if each.model and bare_model(each.model) == each.model]
        if local and "model" not in routed and not self.pinned and (is_particular or not choice.model):
            model, thinking, _ = healthy(local)[0]
            choice = choice._replace(model=str(model).removeprefix("ollama/"), thinking=thinking)
        choice = choice._replace(**routed)
        if not choice.model:
            raise NoRoute(
                f"No Ollama model is named for `{state.name}`. Give one with --model, in a `model` line, "
                "or as `model` under [agent] in .swc/config.toml."
            )
        return choice


def usual_choice(project: Project, model: str | None, url: str | None) -> Choice:
    """Take `[agent]` from the project's settings, under what was asked for."""
    settings = _checked(project.config().table.get("agent", {}), f"{project.config_file}: [agent]")
    asked = {name: value for name, value in (("model", model), ("ollama_url", url)) if value}
    settings.update(asked)
    return Choice(**settings)


def read_routing(path: str) -> dict[str, Record]:
    """Read the `model_routing` block of a JSON file."""
    document = read_json(path)
    routing = document.get("model_routing") if isinstance(document, dict) else None
    if not isinstance(routing, dict):
        raise ProjectError(f'{path} must hold an object such as {{"model_routing": {{"STATE": {{...}}}}}}.')
    return {state: _checked(entry, f"{path}: model_routing.{state}") for state, entry in routing.items()}


def _checked(entry: object, where: str) -> Record:
    if not isinstance(entry, dict):
        raise ProjectError(f"{where} must hold settings, such as `model`.")
    settings = {name: entry[name] for name in _SETTINGS if entry.get(name) is not None}
    for name, value in settings.items():
        kind, fits = _SETTINGS[name]
        if not fits(value):
            raise ProjectError(f"{where}: `{name}` must be {kind}.")
    return settings
