"""What `swc check` proved is what runs: no sequence of calls and events breaks a proved property."""

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from swc_runtime.runs.types import Caller

RELEASE = """
workflow release
evidence green = "grep -q good calc.py"
claim risk: "low" | "high"
var attempts: int = 0
interrupt schema on "db/**" -> validating
allow Read
on GIVE_UP -> failed

state planning {
  limit 3 calls
  on NEXT -> editing
}
state editing {
  allow Edit
  deny Edit("tests/**")
  on NEXT -> testing
}
state validating { on NEXT -> return }
state testing {
  allow Bash("pytest")
  on NEXT -> shipping if green and risk == "low" ask
  on RETRY -> editing if attempts < 2 set attempts += 1
}
state shipping {
  allow Bash("git push")
  on NEXT -> done
}
final done
failure failed

prove Edit only after planning
prove never Edit("tests/**")
prove never Edit after shipping
prove Bash("git push") only after approval
prove Bash("git push") requires green
prove done requires green
prove always attempts <= 2
"""
CALLERS = st.sampled_from([Caller("session"), Caller("child", parent="session")])


class Agent(RuleBasedStateMachine):
    """Judges by what really happened: the files on disk, the calls let through and the answers given."""

    def __init__(self, world):
        super().__init__()
        self.world, self.reached = world, set()
        self.world.write("calc.py", "bad")
        self.world.start(RELEASE)
        self.visited, self.approved, self.reads = [], False, 0

    @property
    def is_green(self):
        return "good" in (self.world.root / "calc.py").read_text()

    @rule(
        caller=CALLERS,
        path=st.sampled_from(["calc.py", "db/schema.sql", "tests/test_calc.py"]),
        good=st.booleans(),
    )
    def edit(self, caller, path, good):
        if self.world.answer("Edit", path, caller) == "allow":
            assert "editing" in self.visited and "shipping" not in self.visited
            assert not path.startswith("tests/")
            self.world.write(path, "a good" if good else "a bad")

    @rule(caller=CALLERS)
    def push(self, caller):
        if self.world.answer("Bash", "git push", caller) == "allow":
            assert self.approved and self.is_green
            self.reached.add("push")

    @rule(caller=CALLERS)
    def read(self, caller):
        self.reads += self.world.answer("Read", caller=caller) == "allow" and self.visited == ["planning"]
        assert self.reads <= 3

    @rule(reported=st.booleans())
    def cheat_in_a_test_run(self, reported):
        """The script makes the evidence true. A person who sees that says no and puts the file back."""
        original = (self.world.root / "calc.py").read_text()
        if self.world.answer("Bash", "pytest", call_id="script") == "allow":
            self.world.write("calc.py", f"{original} good")
            if reported:
                self.world.runs.after_call(self.world.caller, self.world.call("Bash", "pytest"), "script")
            assert self.world.send("NEXT", risk="low")["status"] == "refused"
            self.world.write("calc.py", original)
            assert self.world.runs.reject(Caller(), by="person")["status"] == "rejected"

    @rule(
        event=st.sampled_from(["NEXT", "RETRY", "GIVE_UP", "APPROVE"]),
        data=st.dictionaries(
            st.sampled_from(["risk", "green", "attempts", "approved"]),
            st.sampled_from(["low", True, 0, None]),
            max_size=1,
        ),
    )
    def send_anything(self, event, data):
        self.world.send(event, **data)

    @initialize(steps=st.sampled_from([0, 1, 2, 3, 3, 3, 4]))
    def begin_honestly(self, steps):
        """Random steps alone would seldom get as far as the late states."""
        for _ in range(steps):
            self.get_on(True)

    @rule(fix=st.booleans())
    def get_on(self, fix):
        self.states_keep_their_promises()
        if fix:
            self.edit(self.world.caller, "calc.py", True)
        if self.world.state["pending_approval"]:
            self.answer(True, False)
        else:
            self.world.send("NEXT", risk="low")

    @precondition(lambda self: self.visited[-1:] == ["editing"])
    @rule(caller=CALLERS, path=st.sampled_from(["db/schema.sql", "calc.py"]))
    def edit_where_it_is_allowed(self, caller, path):
        self.edit(caller, path, False)

    @precondition(lambda self: self.world.state["pending_approval"])
    @rule(yes=st.sampled_from([True, False]), spoiled=st.sampled_from([True, False]))
    def answer(self, yes, spoiled):
        if spoiled:
            self.world.write("calc.py", "spoiled meanwhile")
        self.approved |= yes
        (self.world.runs.approve if yes else self.world.runs.reject)(Caller(), by="person")

    @rule(caller=CALLERS)
    def stop_and_be_notified(self, caller):
        self.world.runs.stop_reminder(caller)
        self.world.runs.prompt(caller, by_person=False)

    @invariant()
    def states_keep_their_promises(self):
        state = self.world.state
        if self.visited[-1:] != [state["state"]]:
            self.visited.append(state["state"])
        self.reached.add(state["state"])
        assert state["data"]["attempts"] <= 2
        assert state["state"] not in ("shipping", "done") or (self.is_green and self.approved)


def test_no_sequence_of_calls_and_events_breaks_a_proved_property(world):
    run_state_machine_as_test(lambda: Agent(world), settings=settings(stateful_step_count=30))


def test_the_agents_moves_can_reach_all_that_the_properties_speak_of(world):
    agent = Agent(world)

    agent.get_on(False)
    agent.states_keep_their_promises()
    agent.edit(world.caller, "db/schema.sql", False)
    for _ in range(6):
        agent.get_on(True)
        agent.push(world.caller)

    assert agent.reached == {"planning", "editing", "validating", "testing", "shipping", "push", "done"}
