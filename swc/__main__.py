"""The `swc` command."""

import gc
import sys


def main() -> None:
    # A hook is a new process on every tool call, so it must not pay for the command-line library.
    if sys.argv[1:2] == ["hook"]:
        from swc.hook import main as run
    else:
        # Imports make many objects and no garbage. `run` turns the collector on again after them.
        gc.disable()
        from swc.cli.app import main as run
    run()


if __name__ == "__main__":
    main()
