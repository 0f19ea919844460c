"""Which model a state wants."""

import json
import os
import time

from swc_runtime.engine.records import NamedTuple
from swc_runtime.engine.situation import Worker
from swc_runtime.engine.values import Json, filled_text

HEALTH_SECONDS = 0.8

DRIVER = "SWC_DRIVER"
"""The variable that names the file in which `swc launch` notes the routes that it has last acted on."""

_DRIVER_SECONDS = 20


class Route(NamedTuple):
    """A model and a level of thinking. None leaves either to the host."""

    model: str | None = None
    thinking: str | None = None
    health_url: str | None = None


class NoRoute(Exception):
    """No model of a state's ladder can be used."""


def routes(worker: Worker | None) -> list[Route]:
    """List the routes of a state, best first: its `model_ladder` if it has one, else its own model."""
    if worker is None:
        return [Route()]
    state = worker.state
    ladder = state.extra.get("model_ladder")
    rungs = [_rung(entry, state.thinking) for entry in ladder] if isinstance(ladder, list) else []
    own = Route(filled_text(worker.workflow.model_of(state)), state.thinking)
    return [rung for rung in rungs if rung.model] or [own]


def healthy(candidates: list[Route]) -> list[Route]:
    """Keep the routes that have no `health_url`, or one that answers in time."""
    if not any(route.health_url for route in candidates):
        return candidates
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor() as pool:
        answers = list(pool.map(_answers, candidates))
    if not any(answers):
        names = ", ".join(str(route.model) for route in candidates)
        raise NoRoute(f"No model of this state's `model_ladder` answers its health check: {names}.")
    return [route for route, answered in zip(candidates, answers, strict=True) if answered]


def advice(worker: Worker | None, current: str) -> str | None:
    """Tell a person which model to choose, unless `current` is one that the state is content with."""
    candidates = routes(worker)
    wanted = [bare_model(route.model) for route in candidates if route.model]
    if worker is None or worker.state.kind != "working" or any(name in current for name in wanted):
        return None
    parts = [f"the model {', or else '.join(wanted)}"] if wanted else []
    parts += [f"{candidates[0].thinking} thinking"] if candidates[0].thinking else []
    if not parts:
        return None
    wish = " with ".join(parts)
    return f"swc: `{worker.state.name}` wants {wish}. Choose it with /model, or use `swc launch`."


def await_driver(worker: Worker | None) -> bool:
    """Hold the host until `swc launch` has changed its model, and tell whether its turn must end for that."""
    deadline = time.monotonic() + _DRIVER_SECONDS
    while worker is not None and time.monotonic() < deadline:
        with open(os.environ[DRIVER], encoding="utf-8") as file:
            noted = json.load(file)
        if [Route(*route) for route in noted["routes"]] == routes(worker):
            return bool(noted["end_turn"])
        time.sleep(0.01)
    return False


def bare_model(model: str) -> str:
    """Drop the provider that Claude Code or Codex is tied to from `provider/model`."""
    return model.removeprefix("anthropic/").removeprefix("openai/").removeprefix("openai-codex/")


def _rung(entry: Json, thinking: str | None) -> Route:
    if not isinstance(entry, dict):
        return Route(filled_text(entry), thinking)
    level = filled_text(entry.get("thinking_level")) or filled_text(entry.get("effort")) or thinking
    return Route(filled_text(entry.get("model")), level, filled_text(entry.get("health_url")))


def _answers(route: Route) -> bool:
    from http.client import HTTPException
    from urllib.request import urlopen

    if route.health_url is None:
        return True
    if not route.health_url.startswith(("http://", "https://")):
        return False
    try:
        with urlopen(route.health_url, timeout=HEALTH_SECONDS):
            return True
    except (OSError, ValueError, HTTPException):
        return False
