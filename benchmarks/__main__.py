"""Run the named benchmarks, or all, inside a fresh install of the wheel."""

import os
import pkgutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).parent.parent


def install(folder: Path) -> Path:
    """Install the project as users do: an editable install slows every start."""
    subprocess.run([sys.executable, "-m", "venv", folder], check=True)
    python = folder / "bin" / "python"
    pins = ["--constraint", ROOT / "constraints.txt", "--requirement", ROOT / "benchmarks" / "peers.txt"]
    subprocess.run([python, "-m", "pip", "install", "--quiet", *pins, f"{ROOT}[postgres]"], check=True)
    return python


def main() -> None:
    found = [module.name for module in pkgutil.iter_modules([str(ROOT / "benchmarks")]) if not module.ispkg]
    python = install(ROOT / ".live" / "bench")
    with tempfile.TemporaryDirectory() as scratch:
        # Only the benchmarks are put on the path, so that `swc` is the installed one.
        for name in ("benchmarks", "tests", ".live"):
            (Path(scratch) / name).symlink_to(ROOT / name)
        path = f"{python.parent}{os.pathsep}{os.environ['PATH']}"
        environment = {**os.environ, "PATH": path, "SWC_HOME": f"{scratch}/home"}
        environment.pop("PYTHONDONTWRITEBYTECODE", None)
        for name in sys.argv[1:] or sorted(set(found) - {"__main__", "harness"}):
            print(f"\n## {name}", flush=True)
            code = f"from benchmarks.{name} import main; main()"
            subprocess.run([python, "-c", code], cwd=scratch, env=environment, check=True)


main()
