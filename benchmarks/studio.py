"""The studio in Chromium: opening a long history, and redrawing a large graph. Each time ends on a paint."""

import os
import tempfile
from pathlib import Path

from benchmarks.harness import percentile, table
from swc.running import open_runs
from swc_runtime.runs.types import Caller
from tests.studio.rig import chromium, serving

RUNS = 10_000
ROWS = 1_000_000
ROUNDS = 11

# Runs `action`, and gives the milliseconds until the first frame in which `done` is on the page.
_TIMER = """async ([action, done]) => {
  const frame = () => new Promise((next) => requestAnimationFrame(() => setTimeout(next)));
  const began = action ? performance.now() : 0;
  if (action.click) document.querySelector(action.click).click();
  if (action.hash) location.hash = action.hash;
  if (action.text) {
    const input = document.querySelector(".code textarea");
    input.value = action.text;
    input.dispatchEvent(new Event("input"));
  }
  while (!done.every((selector) => document.querySelector(selector))) await frame();
  await frame();
  return performance.now() - began;
}"""
_HISTORY = [".list a", ".timeline li", ".node.current"]
_IDLE = ".status.good, .status.warn, .status.bad"


def main():
    with tempfile.TemporaryDirectory() as scratch, chromium() as browser:
        os.environ["SWC_HOME"] = f"{scratch}/home"
        root = Path(scratch, "project")
        folder = root / ".swc/workflows"
        folder.mkdir(parents=True)
        for size in (5, 100):
            (folder / f"states-{size}.sw").write_text(_workflow(size))
        _fill(root)
        with serving(root) as address:
            page = browser.new_page(viewport={"width": 1440, "height": 900})
            rows = [*_history(page, address), *(row for size in (5, 100) for row in _graph(page, size))]
    table(
        ["Until painted", "Median, ms", "Slowest, ms"],
        [[what, percentile(times[1:], 0.5), max(times[1:])] for what, times in rows],
    )


def _workflow(size):
    lines = ["workflow measured", 'evidence green = "true"', "allow Read", "on GIVE_UP -> failed"]
    for number in range(size):
        lines += [f"state s{number} {{", f'  allow Edit("part{number}/**")', "  limit 20 calls"]
        lines += [f"  on NEXT -> s{number + 1} if green"]
        lines += [f"  on BACK_{number} -> s{number - 3}"] * (number % 5 == 4)
        lines += [f"  on SKIP_{number} -> s{min(number + 4, size)} if green"] * (number % 7 == 0)
        lines += ["}"]
    return "\n".join([*lines, f"final s{size}", "failure failed", f"prove s{size} requires green", ""])


def _fill(root):
    """Write the runs through the store itself, a tenth of each log as refusals."""
    with open_runs(str(root)) as runs:
        run = runs.find(Caller(run=runs.start(str(root / ".swc/workflows/states-5.sw"))))
        run.live, run.status = False, "stopped"
        for number in range(ROWS // RUNS):
            kind = "tool_call" if number % 10 else "guard_blocked"
            run.log(kind, tool="Edit", state="s0", subject="a.py", decision="allow", rule=f"rule {number}")
        entries = list(run.unsaved)
        with runs.store.transaction(run.project):
            for number in range(RUNS):
                run.id, run.started, run.unsaved = f"{number:012x}", run.started + 1, list(entries)
                runs.store.add_run(run)


def _history(page, address):
    fresh, reloaded, switched, refusals = [], [], [], []
    for _ in range(ROUNDS + 1):
        page.goto("about:blank")
        page.goto(f"{address}#runs", wait_until="commit")
        fresh.append(page.evaluate(_TIMER, ["", _HISTORY]))
        page.reload(wait_until="commit")
        reloaded.append(page.evaluate(_TIMER, ["", _HISTORY]))
        page.goto("about:blank")
        page.goto(f"{address}#approvals")
        switched.append(page.evaluate(_TIMER, [{"hash": "runs"}, _HISTORY]))
        refusals.append(page.evaluate(_TIMER, [{"hash": "refusals"}, ["tbody tr"]]))
    page.get_by_role("link", name="Editor").click()
    among = f"{RUNS:,} runs and {ROWS:,} log rows"
    return [
        (f"Open the Runs tab, {among}", switched),
        ("The same, reloading the whole page", reloaded),
        ("The same, coming from another site", fresh),
        ("Open the Refusals tab", refusals),
    ]


def _graph(page, size):
    page.get_by_label("Workflow file").select_option(f"states-{size}.sw")
    page.locator(f'[data-state="s{size}"]').wait_for()
    page.wait_for_selector(_IDLE)
    clicked, typed, proved = [], [], []
    toggle = ".inspector .toggle:last-child"
    for number in range(ROUNDS + 1):
        pressed = f'{toggle}[aria-pressed="{"false" if number % 2 else "true"}"]'
        clicked.append(page.evaluate(_TIMER, [{"click": toggle}, [pressed]]))
        page.wait_for_selector(_IDLE)
    for number in range(ROUNDS + 1):
        text = _workflow(size).replace("s2", f"r{number}_2")
        typed.append(page.evaluate(_TIMER, [{"text": text}, [f'[data-state="r{number}_2"]']]))
        page.wait_for_selector(_IDLE)
        proved.append(page.evaluate(_TIMER, [{"click": toggle}, [f'{toggle}[aria-pressed="true"]', _IDLE]]))
    return [
        (f"{size} states: from a click in the form to the new graph", clicked),
        (f"{size} states: from a keystroke to the new graph", typed),
        (f"{size} states: from a click to the proofs", proved),
    ]
