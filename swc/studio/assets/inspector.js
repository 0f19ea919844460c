// The form for the selected state, or with none, for the workflow. Each field makes one edit of the text.

import { h } from "./dom.js";
import { adder, blank, field, section } from "./fields.js";
import { toolSections } from "./tool-form.js";
import { transitionSection } from "./transition-form.js";
import { button, iconButton, labelled, report, select } from "./widgets.js";

export const KINDS = { state: "Working state", final: "Good end", failure: "Bad end" };
const UNITS = ["calls", "lines", "files", "bytes", "rereads"];

/** Of the `actions`, `edit` is for the block being shown and `declare` for the file. */
export function inspectorView(forms, state, actions) {
  const sections = state ? stateSections(forms, state, actions) : workflowSections(forms, actions);
  return h("aside.inspector", { key: actions.key, "aria-label": "Form" }, sections);
}

function stateSections(forms, state, actions) {
  const isWorking = state.kind === "state";
  const startHere = () => actions.edit("start_in", {}).catch(report);
  const heading = h(
    "section",
    h(
      "header",
      h("h2", KINDS[state.kind]),
      forms.start === state.name
        ? h("span.pill", "start")
        : isWorking && button("Start here", startHere, { class: "plain small" }),
      button("Delete", actions.remove, { class: "plain small danger", "aria-label": "Delete state" }),
    ),
    field("input.name", state.name, actions.rename, { "aria-label": "State name" }),
    instructions(state, actions),
  );
  return [heading, isWorking && ruleSections(forms, state, actions)];
}

function workflowSections(forms, actions) {
  const evidence = adder(
    "Add evidence",
    ({ name, command }) => actions.declare("add_evidence", { name: name.trim(), command }),
    blank("name", "Evidence name", "tests_pass", { class: "short" }),
    blank("command", "Evidence command", "pytest -q"),
  );
  return [
    section("Proofs", declarations(forms, actions, "proof", "done requires tests_pass")),
    section(
      "Evidence, data and libraries",
      declarations(forms, actions, "declaration", "var attempts: int = 0"),
      evidence,
    ),
    h("section.divider", h("h2", "In every state"), instructions(forms.shared, actions)),
    ruleSections(forms, forms.shared, actions),
  ];
}

/** The one-line declarations of one sort, each as its source. A proof is shown without its keyword. */
function declarations(forms, actions, sort, example) {
  const keyword = sort === "proof" ? "prove " : "";
  const bare = (source) => (source.startsWith(keyword) ? source.slice(keyword.length) : source);
  const declare = (index, source) =>
    actions.declare("declare", { index, source: source && keyword + bare(source) });
  const row = ({ source, is_proof }, index) => {
    if (is_proof !== (sort === "proof")) return null;
    const input = field("input", bare(source), (value) => declare(index, value), { "aria-label": sort });
    return h(
      "div.row",
      input,
      iconButton("cross", `Remove ${source}`, () => declare(index, "").catch(report)),
    );
  };
  return [
    h("div.stack", forms.declarations.map(row)),
    adder(
      `Add ${sort}`,
      ({ source }) => declare(null, source.trim()),
      blank("source", `New ${sort}`, example),
    ),
  ];
}

function instructions(block, { edit }) {
  const props = { rows: 2, placeholder: "What the agent is told", "aria-label": "Instructions" };
  return field(
    "textarea",
    block.instructions,
    (value) => edit("set_rule", { rule: "instructions", value }),
    props,
  );
}

/** An empty field shows what the state inherits. */
function ruleSections(forms, block, actions) {
  const { edit } = actions;
  const effect = block.in_effect;
  const limit = (unit) => {
    const set = (value) => edit("set_limit", { unit, number: value || null });
    const props = { inputmode: "numeric", placeholder: effect?.limits[unit] ?? "none" };
    return labelled(unit, field("input", block.limits[unit] ?? "", set, props));
  };
  const setting = (label, rule, fallback) => {
    const set = (value) => edit("set_rule", { rule, value });
    return labelled(label, field("input", block[rule], set, { placeholder: effect?.[rule] || fallback }));
  };
  const unset = !block.otherwise && effect?.otherwise ? `${effect.otherwise} (inherited)` : "is refused";
  const otherwise = select([["", unset], ...forms.states.map((state) => state.name)], block.otherwise, {
    onchange: (event) => edit("set_rule", { rule: "otherwise", value: event.target.value }).catch(report),
  });
  return [
    transitionSection(forms, block, actions),
    toolSections(forms, block, edit),
    section("Limits for each visit", h("div.limits", UNITS.map(limit))),
    section(
      "Model and environment",
      h("div.row", setting("Model", "model", "default"), setting("Thinking", "thinking", "default")),
      h("div.row", setting("Hidden variables", "hide", "none"), labelled("An unknown event", otherwise)),
    ),
  ];
}
