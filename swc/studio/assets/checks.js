// What the verifier says: problems, proofs and tests, and a counterexample to step through.

import { h } from "./dom.js";
import { button, count, icon, iconButton, prose } from "./widgets.js";

const PROOF_LOOKS = { proved: ["good", "tick"], refuted: ["bad", "cross"], undecided: ["warn", "alert"] };

export function statusView(draft) {
  const { failure, errors, warnings, proofs, tests, is_library } = draft.checks ?? {};
  const pill = (tone, text) => h("span.pill.status", { class: tone, role: "status" }, text);
  if (!draft.isChecked) return pill("", "Checking…");
  if (failure) return pill("bad", "Not checked");
  if (errors) return pill("bad", count(errors, "error"));
  if (is_library) return pill("", "A library");
  const failing = tests.filter((test) => test.failure).length;
  const counts = { proof: proofs.length, warning: warnings, "failing test": failing };
  const facts = Object.keys(counts).flatMap((noun) => (counts[noun] ? count(counts[noun], noun) : []));
  return pill(warnings || failing ? "warn" : "good", ["Verified", ...facts].join(" · "));
}

/** `actions` are `visit(line)`, `trace(problem)` and `fix(fix)`. */
export function checksView(draft, actions) {
  const { failure, errors, problems = [], proofs = [], tests = [], bounds } = draft.checks ?? {};
  const place = ({ file, line }) => {
    return line
      ? button(`line ${line}`, () => actions.visit(line), { class: "plain small faint" })
      : h("span.faint", file);
  };
  const row = (tone, mark, words, ...rest) => {
    return h("li", h("span.mark", { class: tone }, icon(mark)), h("div.words", words), rest);
  };
  const problem = (each) => {
    const small = { class: "small", disabled: !draft.isChecked };
    const offers = [
      each.trace.length > 0 && button([icon("play"), "Step through"], () => actions.trace(each), small),
      each.fixes.map((fix) => button(prose(fix.title), () => actions.fix(fix), small)),
    ];
    const words = [
      h("p", prose(each.message), " ", h("span.faint", `[${each.code}]`)),
      each.help && h("p.faint", prose(each.help)),
      h("div.chips", offers),
    ];
    return row(...(each.severity === "error" ? ["bad", "cross"] : ["warn", "alert"]), words, place(each));
  };
  const proof = (each) => {
    const [tone, mark] = PROOF_LOOKS[each.status];
    return row(
      tone,
      mark,
      [h("span.mono", each.text), " ", h("span.verdict", { class: tone }, each.status)],
      place(each),
    );
  };
  const test = (each) => {
    const words = [
      h("p", h("span.faint", "test "), each.text),
      each.failure && h("p.faint", prose(each.failure)),
    ];
    return row(...(each.failure ? ["bad", "cross"] : ["good", "tick"]), words, place(each));
  };
  const most =
    bounds &&
    `At most ${count(bounds.transitions, "transition")} and ${count(bounds.calls, "call")} in a run.`;
  const unproved = errors ? "None checked." : "None yet. Add one under Workflow settings.";
  return h(
    "section.checks",
    { class: !draft.isChecked && "stale" },
    h(
      "div",
      { role: "region", "aria-label": "Problems", tabindex: 0 },
      h("h3", "Problems"),
      h("ul", failure ? row("bad", "alert", failure) : problems.map(problem)),
      draft.checks && !failure && !problems.length && h("p.faint", "None."),
    ),
    h(
      "div",
      { role: "region", "aria-label": "Proofs", tabindex: 0 },
      h("h3", "Proofs"),
      h("ul", proofs.map(proof), tests.map(test), most && row("", "gauge", most)),
      draft.checks && !proofs.length && !tests.length && h("p.faint", unproved),
    ),
  );
}

/** `go` is told the step to show, or null to close. */
export function stepperView({ problem, at }, go) {
  const { trace } = problem;
  const step = (by) => go(Math.min(Math.max(at + by, 0), trace.length - 1));
  function onkeydown(event) {
    if (event.key === "Escape") go(null);
    else if (event.key === "ArrowLeft") step(-1);
    else if (event.key === "ArrowRight") step(1);
  }
  const times = trace[at].times > 1 ? `, in a stretch that comes ${count(trace[at].times, "time")}` : "";
  return h(
    "div.stepper",
    { role: "group", "aria-label": "Counterexample", onkeydown },
    h(
      "div.words",
      { "aria-live": "polite" },
      h("h3", `Counterexample · step ${at + 1} of ${trace.length}${times}`),
      h("p.mono", prose(trace[at].text)),
    ),
    iconButton("left", "Previous step", () => step(-1), { "aria-disabled": String(at === 0) }),
    iconButton("right", "Next step", () => step(1), {
      "aria-disabled": String(at === trace.length - 1),
      created: (node) => node.focus(),
    }),
    iconButton("cross", "Close the counterexample", () => go(null)),
  );
}
