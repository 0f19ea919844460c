"""One model at work, turn by turn: on the run's main line, or on one branch of a fork."""

import threading
import time
from collections import Counter
from collections.abc import Callable
from functools import partial

from swc_runtime.agent.client import Reply
from swc_runtime.agent.conversation import Conversation, Exchange
from swc_runtime.agent.crew import POLL_SECONDS, Crew, Halt
from swc_runtime.agent.menu import TRANSITION, menu_text, offered
from swc_runtime.agent.replies import calls_in, tool_named
from swc_runtime.agent.speaker import Speaker
from swc_runtime.agent.tools.catalogue import TOOLS, Tool, as_type
from swc_runtime.agent.tools.use import Result, fail, judged, use_builtin
from swc_runtime.engine.effects import ToolCall
from swc_runtime.engine.situation import Worker, workers
from swc_runtime.engine.tools import READERS
from swc_runtime.runs.briefing import briefing_text
from swc_runtime.runs.run import Run
from swc_runtime.runs.types import Caller, Record, UnclearRequest

_MOST_MISSES = 3
_MOST_CALLS = 16
_MOST_REPEATS = 2
_AGAIN = "You have already made this call, and its result has not changed. Do something else."
_NUDGES = {
    "cut off": "Your reply was cut off at the length limit, so nothing was done. Make a shorter call.",
    "empty": "Your reply was empty, or called a tool that is not offered.",
    "without a tool call": "Your reply held no tool call, so nothing was done.",
}


class Hand:
    """With `one_state`, the work ends when the run leaves the state that it is first found in."""

    def __init__(
        self, crew: Crew, conversation: Conversation, branch: str | None, one_state: bool = False
    ) -> None:
        self._conversation = conversation
        self.is_dismissed = False
        self._report = ""
        self._sending = threading.Lock()
        self._crew, self._runs, self._one_state = crew, crew.runs, one_state
        self._caller = Caller(run=crew.run_id, branch=branch)
        self._visit: int | None = None
        self._speaker: Speaker
        self._others: list[Tool] = []
        self._briefed: tuple[int, str] | None = None
        self._repeats = Counter[str]()
        self._heard: Record | None = None
        self._misses = 0
        self._looked = 0.0

    def work(self) -> None:
        """Take turns until there is no work here: the run or the branch has ended, or a fork has begun."""
        while (worker := self._place(run := self._crew.run())) and not self._crew.is_halted():
            if run.status == "paused":
                self._crew.await_person(None, lambda: self._crew.run().status != "paused")
            elif run.pending:
                self._await_answer(run.pending)
            elif run.answer and run.answer != self._heard:
                self._heard = run.answer
                self._conversation.add(Exchange(run.answer["message"]))
            else:
                self._turn(run, worker)

    def dismiss(self) -> str:
        """Call the work off, and return the last event that was taken, with its data."""
        self.is_dismissed = True
        with self._sending:
            return self._report

    def _await_answer(self, pending: Record) -> None:
        self._crew.await_person(pending["id"], lambda: self._crew.run().pending != pending)

    def _place(self, run: Run) -> Worker | None:
        if self.is_dismissed or not run.is_unfinished:
            return None
        here = next(
            (each for each in workers(run.flow, run.situation) if each.branch == self._caller.branch), None
        )
        is_past = here and self._one_state and self._visit not in (None, run.visit(here).number)
        return None if is_past else here

    def _is_called_off(self) -> bool:
        """Tell whether to drop what is under way. An interrupt's state is no reason: its edit must land."""
        run = self._crew.run()
        branches = [each.branch for each in workers(run.flow, run.situation)]
        is_halted = self.is_dismissed or self._crew.is_halted()
        return is_halted or run.status != "active" or self._caller.branch not in branches

    def _is_called_off_by_now(self) -> bool:
        """Do as `_is_called_off` does, but seldom enough to be asked for every token."""
        if time.monotonic() < self._looked + POLL_SECONDS:
            return False
        self._looked = time.monotonic()
        return self._is_called_off()

    def _turn(self, run: Run, worker: Worker) -> None:
        step = self._crew.take_step()
        tools = self._prepare(run, worker)
        speaker, where = self._speaker, {"step": step, "state": worker.state.name, "branch": worker.branch}
        asked = {"model": speaker.choice.model, "mode": speaker.mode, "tools": [tool.name for tool in tools]}
        self._crew.note(run, "step_started", **where, **asked)
        self._looked = time.monotonic()
        reply = speaker.ask(self._conversation, tools, self._is_called_off_by_now)
        if reply is None:
            return
        self._crew.count(reply.prompt_tokens + reply.reply_tokens)
        cost = {"prompt_tokens": reply.prompt_tokens, "reply_tokens": reply.reply_tokens}
        times = {"prompt_seconds": round(reply.prompt_seconds, 3), "seconds": round(speaker.seconds, 3)}
        self._crew.note(run, "llm_response", **where, **cost, **times)
        known = [*TOOLS, TRANSITION, *(tool.name for tool in self._others)]
        calls = reply.calls or calls_in(reply.text, known)
        said = reply.text.strip() if reply.calls else ""
        self._crew.last_words = said or (not calls and reply.text.strip()) or self._crew.last_words
        self._misses = 0 if calls else self._misses + 1
        if not calls:
            self._miss(run, reply, tools, where)
        for name, arguments in calls[:_MOST_CALLS]:
            run = self._crew.run()
            if self._place(run) is None or run.status != "active" or run.pending:
                break
            self._call(run, Exchange("", said, tool_named(name, known), arguments))
            said = ""

    def _prepare(self, run: Run, worker: Worker) -> list[Tool]:
        """Take up the state if it is new, and return the tools to offer."""
        visit = run.visit(worker)
        if visit.number != self._visit:
            self._visit = visit.number
            self._speaker = Speaker(self._crew, self._crew.settings.models.choose(worker))
            self._others, problems = self._crew.servers.tools(run, worker)
            for problem in problems:
                self._crew.note(run, "server_failed", branch=worker.branch, error=problem)
            self._repeats.clear()
        tools = offered(worker, visit.usage, self._others)
        if self._briefed != (now := (visit.number, self._speaker.mode)):
            self._briefed = now
            self._conversation.brief(
                briefing_text(run, worker) + menu_text(worker, tools, self._speaker.mode)
            )
        # A tool that the model is stuck on is kept from it for a turn.
        stuck = {name for name, count in self._repeats.items() if count >= _MOST_REPEATS} - {TRANSITION}
        self._repeats.subtract(stuck)
        return [tool for tool in tools if tool.name not in stuck]

    def _miss(self, run: Run, reply: Reply, tools: list[Tool], where: Record) -> None:
        why = "cut off" if reply.cut_off else "without a tool call" if reply.text.strip() else "empty"
        self._crew.note(run, "parse_fail", **where, reason=why)
        if self._misses >= _MOST_MISSES:
            if not self._speaker.fall_back():
                advice = "Try --tool-mode schema." if self._speaker.mode == "native" else "Try another model."
                advice = "Raise `num_predict`." if reply.cut_off else advice
                model = self._speaker.choice.model
                raise Halt(
                    "stuck", f"`{model}` made no call in {_MOST_MISSES} replies; the last was {why}. {advice}"
                )
            self._misses = 0
        nudge = f"{_NUDGES[why]} Call one of {', '.join(tool.name for tool in tools)}."
        self._conversation.add(Exchange(nudge, "" if reply.cut_off else reply.text.strip()))

    def _call(self, run: Run, call: Exchange) -> None:
        arguments = call.arguments or {}
        result = self._send(arguments) if call.tool == TRANSITION else self._use(run, call.tool, arguments)
        after, told = self._crew.run(), result.text
        if has_run := call.tool != TRANSITION and not result.refused:
            facts = {"tool": call.tool, "branch": self._caller.branch, "bytes": len(told.encode())}
            self._crew.note(after, "tool_result", **facts, failed=result.failed or None)
        worker = after.place(self._caller.branch)
        if after.transitions != run.transitions:
            # The next turn begins with the briefing.
            told = told.replace(briefing_text(after, worker), "").strip()
        elif self._conversation.repeats(call._replace(told=told)):
            self._repeats[call.tool] += 1
            told = _AGAIN if call.tool in READERS and not result.failed else f"{told}\n{_AGAIN}"
        elif not result.failed:
            self._repeats.clear()
        if has_run and len(offered(worker, after.visit(worker).usage, self._others)) == 1:
            told += f"\nOnly {TRANSITION} is left in this state."
        self._conversation.add(call._replace(told=told))

    def _use(self, run: Run, name: str, arguments: Record) -> Result:
        result = self._try(run, name, arguments)
        if (approval := result.approval) is None:
            return result

        def approvers() -> list[str | None]:
            return [ask.approver for ask in self._runs.store.asks(run.id) if ask.id == approval]

        self._crew.note(
            run, "approval_gate", kind="call", id=approval, trigger=name, message="may it be called?"
        )
        self._crew.await_person(approval, lambda: approvers() != [None] or self._is_called_off())
        if any(approvers()):
            return self._try(run, name, arguments)
        entries = (
            each.fields for each in self._runs.store.log(run.id, run.logged) if each.event == "rejected"
        )
        answer = next((each for each in entries if each.get("id") == approval), None)
        text = f"A person rejected this call: {answer.get('reason', 'no reason given')}." if answer else ""
        return Result(text or "Nobody answered for this call, so it was not made.", failed=True, refused=True)

    def _try(self, run: Run, name: str, arguments: Record) -> Result:
        runs, caller, called_off = self._runs, self._caller, self._is_called_off
        room = self._speaker.room_for_result
        if name in TOOLS:
            return use_builtin(
                runs, caller, name, arguments, seen_by="agent", cancelled=called_off, room=room
            )
        call = ToolCall(name, arguments, run.workdir)
        action: Callable[[], str] = partial(fail, f"There is no tool {name}.")
        if any(tool.name == name for tool in self._others):
            call, action = self._crew.servers.prepare(run, caller.branch, call, room, called_off)
        return judged(runs, caller, call, action, called_off, seen_by="agent")

    def _send(self, arguments: Record) -> Result:
        event, data = arguments.get("event"), as_type(arguments.get("data") or {}, "object")
        if not isinstance(event, str) or not isinstance(data, dict):
            return Result(f"The call is {TRANSITION}(event, data?: object).", failed=True)
        # Small models often put the data beside the event.
        data = {name: value for name, value in arguments.items() if name not in ("event", "data")} | data
        with self._sending:
            try:
                sent = self._runs.send(self._caller, event, data, cancelled=self._is_called_off)
            except UnclearRequest as error:
                return Result(str(error), failed=True)
            if sent["status"] != "refused":
                self._report = f"{event} {data or ''}".strip()
                self._crew.last_words = str(data.get("rationale") or self._crew.last_words)
        is_waiting = sent["status"] == "pending_approval"
        text = f"{event} is waiting for a person's approval." if is_waiting else sent["message"]
        return Result(text, failed=sent["status"] == "refused")
