"""One retry pipeline, as a workflow and as the same model in Promela.

Each stage edits and then checks. A failed check spends one of the shared counters, to redo the stage or to go
three stages back, so there are about 2 * stages * (bound + 1) ** counters situations. `claimed` is the bound
that both models assert: one below `bound` makes both find a violation.
"""

from typing import NamedTuple


class Pipeline(NamedTuple):
    stages: int
    counters: int
    bound: int

    def workflow(self, claimed: int) -> str:
        text = 'workflow pipeline\nevidence ok = "pytest -q"\nfinal done\nfailure failed\n'
        text += "prove done requires ok\n"
        for counter in range(self.counters):
            text += f"var spent{counter}: int = 0\nprove always spent{counter} <= {claimed}\n"
        for stage in range(self.stages):
            text += f"state work{stage} {{\n  allow Read, Edit\n  on DONE -> check{stage}\n}}\n"
            text += f'state check{stage} {{\n  allow Read, Bash("pytest")\n'
            text += f"  on OK -> {self._after(stage)} if ok\n"
            for event, (target, counter) in self._retries(stage).items():
                text += f"  on {event} -> {target} if {counter} < {self.bound} set {counter} += 1\n"
            text += "  on GIVE_UP -> failed\n}\n"
        return text

    def promela(self, claimed: int) -> str:
        counters = ", ".join(f"spent{counter}" for counter in range(self.counters))
        text = f"{'byte' if self.bound < 255 else 'int'} {counters};\nbool ok;\nactive proctype agent() {{\n"
        for stage in range(self.stages):
            text += f"work{stage}: ok = false;\ncheck{stage}: if\n  :: ok = true; goto {self._after(stage)}\n"
            for target, counter in self._retries(stage).values():
                spend = f"{counter} < {self.bound}; {counter}++; assert({counter} <= {claimed})"
                text += f"  :: d_step {{ {spend} }}; goto {target}\n"
            text += "  :: goto failed\n  fi;\n"
        return text + "done: assert(ok);\nfailed: skip\n}\n"

    def _after(self, stage: int) -> str:
        return "done" if stage == self.stages - 1 else f"work{stage + 1}"

    def _retries(self, stage: int) -> dict[str, tuple[str, str]]:
        return {
            "RETRY": (f"work{stage}", f"spent{stage % self.counters}"),
            "BACK": (f"work{max(0, stage - 3)}", f"spent{(stage + 1) % self.counters}"),
        }
